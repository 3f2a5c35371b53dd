// What the readers of numbers, times and text have in common.

import { describe } from '../../errors.js';
import { type Outcomes, type PlainCells, wordList } from '../../kernels/native/text.js';
import { ReadError } from '../read-error.js';
import type { BatchColumn, ColumnRequest, TextOptions } from '../table.js';
import type { BatchMemory } from './batch-memory.js';
import type { Habits } from './decimal-mark.js';
import { encodingAdvice } from './decode.js';
import type { CellGrid } from './rows.js';
import type { Sample } from './sample.js';
import { USUAL_NULLS } from './spelling.js';
import type { TotalRows } from './total-rows.js';

export interface ColumnReader {
  /** Throws for the first cell that cannot be read. */
  read(cells: CellGrid): BatchColumn;
  /** Throws for what only the whole column shows. */
  end(): void;
}

export interface ColumnSetting {
  readonly name: string;
  readonly request: ColumnRequest;
  readonly options: TextOptions;
  readonly memory: BatchMemory;
  readonly habits: Habits;
  readonly totals?: TotalRows | undefined;
  /** The numbers are read only for `totals` to see, so a cell that is none counts as 0. */
  readonly onlyWatches?: boolean;
  /** The column's first values, trimmed. */
  readonly sample: Sample<string>;
}

export function cellError(
  { name, request }: ColumnSetting,
  cells: CellGrid,
  row: number,
  complaint: string,
): ReadError {
  const text = cells.cell(row, request.index).trim();
  const reason = `${describe(text.toWellFormed())} ${complaint}${encodingAdvice(text) ?? ''}`;
  return new ReadError(reason, { line: cells.lineOf(row), column: name });
}

/** The cells for a kernel, if it can read the column. Rows may lack the columns that have no name. */
export function plainCells({ plain }: CellGrid, { index }: ColumnRequest): PlainCells | undefined {
  return plain && index < plain.width ? plain : undefined;
}

/** The nulls that a kernel knows. It declines the other spellings. */
export function nullList(options: TextOptions): Uint8Array {
  return wordList([...USUAL_NULLS, ...(options.null ?? [])]);
}

/** The first declined row from `start` on, or a row past the end. */
export function nextDeclined({ declined }: Outcomes, start: number): number {
  let row = start;
  while (row >> 3 < declined.length) {
    const bits = declined[row >> 3] >> (row & 7);
    if (bits & 1) break;
    row = bits === 0 ? (row | 7) + 1 : row + 1;
  }
  return row;
}
