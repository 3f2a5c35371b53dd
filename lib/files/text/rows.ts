// Consecutive rows, as either lane gives them.

import type { PlainCells } from '../../kernels/native/text.js';
import type { Positions } from '../table.js';
import type { TextRecord } from './records.js';
import type { FooterFrom } from './row-rules.js';
import { isAmount } from './spelling.js';

/** Cells by row and column, in whatever form they are held. */
export interface CellGrid {
  readonly length: number;
  /** Set if the kernels can read the cells. */
  readonly plain?: PlainCells;
  /** Without its quotes. */
  cell(row: number, column: number): string;
  /** Whether an empty cell is a text, in a format that also has nulls. */
  isEmptyText?(row: number): boolean;
  lineOf(row: number): number | undefined;
}

export interface Rows extends CellGrid {
  readonly footerFrom: FooterFrom;
  cellsOf(row: number): readonly string[];
  lineOf(row: number): number;
  positions(): Positions;
}

export type ParsedRow = Pick<TextRecord, 'cells' | 'line' | 'start' | 'end'>;

export const NO_FOOTER: FooterFrom = () => undefined;

/** So many of a file's last rows are read together, so that a message about one can tell what lies below it. */
export const LONGEST_ADVISED_FOOTER = 12;

/** For a file's last rows, below which `skipped` are left out already. */
export function footerAmong(rows: Rows, skipped: number): FooterFrom {
  return (line) => {
    for (let count = 1; count <= Math.min(rows.length, LONGEST_ADVISED_FOOTER); count++) {
      if (rows.lineOf(rows.length - count) === line) return count + skipped;
      if (rows.cellsOf(rows.length - count).some(isAmount)) break;
    }
    return undefined;
  };
}

export class ParsedRows implements Rows {
  readonly length: number;

  constructor(
    private readonly rows: readonly ParsedRow[],
    readonly footerFrom: FooterFrom,
  ) {
    this.length = rows.length;
  }

  cell(row: number, column: number): string {
    return this.rows[row].cells[column] ?? '';
  }

  cellsOf(row: number): readonly string[] {
    return this.rows[row].cells;
  }

  lineOf(row: number): number {
    return this.rows[row].line;
  }

  positions(): Positions {
    const { rows } = this;
    return {
      start: rows[0].start,
      lines: Float64Array.from(rows, ({ line }) => line),
      ends: Float64Array.from(rows, ({ end }) => end),
    };
  }
}
