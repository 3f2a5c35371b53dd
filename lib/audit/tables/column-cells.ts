// Turns one column's batches into hashes and decimals to total.

import { describe } from '../../errors.js';
import { ReadError } from '../../files/read-error.js';
import { Detail, type TableColumn, type TextOptions } from '../../files/table.js';
import type { BatchMemory } from '../../files/text/batch-memory.js';
import { nullList } from '../../files/text/column-reader.js';
import type { MarkEvidence } from '../../files/text/decimal-mark.js';
import { DecimalRows } from '../../files/text/decimal-rows.js';
import { markEvidenceOf } from '../../files/text/mark-evidence.js';
import { routing } from '../../kernels/backend.js';
import { BLOCK_WORDS, type BlockPlanes, CellForm, CellKind, type Hashing } from '../../kernels/interface/cells.js';
import { digestCell } from '../../kernels/js/cell-digests.js';
import { type CellTargets, readColumnCells } from '../../kernels/native/cells.js';
import { wordList } from '../../kernels/native/text.js';
import { type Cell, isShort, NULL, type NumberCell, spelledCell, textCell, writeBlock } from './cell.js';
import { nullWordDetail } from './details.js';
import type { StoredColumn } from './stored-column.js';

/** `text` takes text as it is. `values` reads it for the numbers, times, booleans and nulls that it spells. */
export type Compared = 'text' | 'values';

/** How a column is compared. Two tables share one for each column that they share. */
export interface Comparing {
  readonly name: string;
  /** If the column's type and first values leave it open, the first cell settles it. */
  as: Compared | undefined;
  /** Whether an empty text differs from a null. */
  readonly tellsEmpty?: boolean;
  /** Whether cells with other details differ. */
  readonly tellsDetails?: boolean;
}

/** Some rows of a column. They last until the next are read. */
export interface Cells extends CellTargets {
  readonly exact?: DecimalRows | undefined;
  /** The numbers whose blocks are hashes, by row. */
  readonly long?: Map<number, NumberCell>;
  /** Absent if no cell has any. */
  details: Uint8Array | undefined;
  nulls: number;
  /** They are not among the nulls. */
  empties: number;
  numbers: number;
}

export interface PickedCells extends Cells {
  readonly blocks: BlockPlanes;
  readonly long: Map<number, NumberCell>;
}

/** What a column's type and first values settle. */
export function comparedAs({ kind, seems }: TableColumn): Compared | undefined {
  if (kind === 'text') return 'text';
  return kind !== 'cells' || seems === 'number' || seems === 'date' ? 'values' : undefined;
}

/** Whether the column's format tells an empty text from a null. */
export function storesText({ kind, hasEmptyTexts }: TableColumn): boolean {
  return kind === 'text' || hasEmptyTexts === true;
}

const block = new Uint32Array(BLOCK_WORDS);

export class ColumnCells {
  readonly currencies = new Set<string>();
  private readonly marks: MarkEvidence;
  private readonly nulls: Record<Compared, Uint8Array>;

  constructor(
    private readonly column: TableColumn,
    readonly comparing: Comparing,
    private readonly options: TextOptions,
    private readonly memory: BatchMemory,
  ) {
    this.marks = markEvidenceOf(column, options);
    this.nulls = { text: wordList(options.null ?? []), values: nullList(options) };
  }

  /** Hashes all the rows. Totals by group need each row's number. */
  digest(stored: StoredColumn, hashing: Hashing, { keepsNumbers = false } = {}): Cells {
    const cells = Object.assign(this.newCells(stored.length, keepsNumbers), { hashing });
    this.read(stored, undefined, cells);
    return cells;
  }

  /** Gives the blocks and the numbers of some rows. */
  pick(stored: StoredColumn, rows: Uint32Array): PickedCells {
    const cells = Object.assign(this.newCells(rows.length, true), {
      blocks: this.memory.take(Uint32Array, BLOCK_WORDS * rows.length),
      long: new Map<number, NumberCell>(),
    });
    this.read(stored, rows, cells);
    return cells;
  }

  detailAt(stored: StoredColumn, row: number, kind: CellKind): Detail {
    const own = stored.details?.[row] ?? Detail.None;
    if (!stored.isText || this.comparing.as !== 'values' || kind === CellKind.Empty) return own;
    if (kind !== CellKind.Null) return this.column.kind === 'cells' ? own : Detail.String;
    const text = stored.at(row);
    if (typeof text !== 'string') return own;
    return this.options.null?.includes(text.trim()) ? Detail.None : nullWordDetail(text);
  }

  cellOf(stored: Cell | string): Cell {
    if (typeof stored !== 'string') return stored;
    const { as, tellsEmpty } = this.comparing;
    if (stored === '') return tellsEmpty ? textCell('') : NULL;
    if (as === 'values') return spelledCell(stored, this.marks, this.options.null);
    return this.options.null?.includes(stored) ? NULL : textCell(stored);
  }

  /** Throws if the whole column leaves its numbers in doubt. */
  end(): void {
    if (this.marks.isBorneOut()) return;
    throw new ReadError(
      `Column ${describe(this.column.name)} has cells such as 1.234 or 1,234, which could have decimals or a thousands ` +
        'separator, and too few others show which. Pass --decimal-mark point or --decimal-mark comma.',
    );
  }

  private newCells(length: number, keepsNumbers: boolean): Cells {
    const { memory } = this;
    memory.beginBatch();
    return {
      kinds: memory.take(Uint8Array, length),
      exact: keepsNumbers ? new DecimalRows(memory, length) : undefined,
      totals: [],
      details: undefined,
      nulls: 0,
      empties: 0,
      numbers: 0,
    };
  }

  private read(stored: StoredColumn, rows: Uint32Array | undefined, cells: Cells): void {
    this.settle(stored);
    const { kinds } = cells;
    const leavesSome = this.readPlain(stored, rows, cells);
    for (
      let at = leavesSome ? kinds.indexOf(CellKind.Declined) : -1;
      at >= 0;
      at = kinds.indexOf(CellKind.Declined, at + 1)
    ) {
      this.readCell(stored.at(rows ? rows[at] : at), at, cells);
    }
    if (this.comparing.tellsDetails) cells.details = this.detailsOf(stored, rows, cells);
  }

  private detailsOf(stored: StoredColumn, rows: Uint32Array | undefined, { kinds, nulls }: Cells): Cells['details'] {
    const isSpelled = stored.isText && this.comparing.as === 'values';
    const mayAllHaveSome = stored.details !== undefined || (isSpelled && this.column.kind !== 'cells');
    if (!mayAllHaveSome && !(isSpelled && nulls > 0)) return undefined;
    let details: Uint8Array | undefined;
    for (let at = 0; at < kinds.length; at++) {
      if (!mayAllHaveSome && kinds[at] !== CellKind.Null) continue;
      const detail = this.detailAt(stored, rows ? rows[at] : at, kinds[at]);
      if (detail === Detail.None) continue;
      details ??= new Uint8Array(kinds.length);
      details[at] = detail;
    }
    return details;
  }

  private settle(stored: StoredColumn): void {
    const { comparing, column, options } = this;
    for (let row = 0; comparing.as === undefined && row < stored.length; row++) {
      const text = stored.at(row);
      if (typeof text !== 'string' || text === '') continue;
      const { kind } = spelledCell(text, markEvidenceOf(column, options), options.null);
      const isWordy = column.seems === 'text' && !column.isFromPath;
      comparing.as = kind === CellKind.Text || (isWordy && kind !== CellKind.Boolean) ? 'text' : 'values';
    }
  }

  /** Gives whether it has left any cell declined. */
  private readPlain(stored: StoredColumn, rows: Uint32Array | undefined, cells: Cells): boolean {
    const plain = routing.isNative ? stored.forKernel(rows) : undefined;
    if (!plain) {
      cells.kinds.fill(CellKind.Declined);
      cells.exact?.units.fill(0n);
      cells.exact?.scales.fill(0);
      return true;
    }
    const { as = 'text', tellsEmpty } = this.comparing;
    const isSpelled = stored.isText && as === 'values';
    const spelling = {
      mark: this.marks.mark?.charCodeAt(0) ?? 0,
      nulls: this.nulls[as],
      nullsComeFirst: Boolean(this.options.null?.length),
    };
    const census = readColumnCells(isSpelled ? { ...plain, form: CellForm.Spelling } : plain, spelling, cells);
    this.marks.add(census);
    cells.exact?.widen(census);
    cells.nulls = census.nulls;
    cells.numbers = census.numbers;
    if (!tellsEmpty) cells.empties = census.empties;
    else if (census.empties > 0)
      cells.kinds.set(cells.kinds.map((kind) => (kind === CellKind.Empty ? CellKind.Declined : kind)));
    return census.declined + census.empties > 0;
  }

  private readCell(stored: Cell | string, at: number, cells: Cells): void {
    const { blocks, kinds, exact, totals, hashing } = cells;
    const cell = this.cellOf(stored);
    writeBlock(cell, block);
    if (blocks) for (let w = 0; w < BLOCK_WORDS; w++) blocks[w * kinds.length + at] = block[w];
    if (hashing && cell.kind !== CellKind.Null) digestCell(block, at, hashing);
    kinds[at] = stored === '' ? CellKind.Empty : cell.kind;
    if (stored === '') cells.empties++;
    else if (cell.kind === CellKind.Null) cells.nulls++;
    if (cell.kind !== CellKind.Number) return;
    cells.numbers++;
    const { value } = cell;
    if (exact) exact.set(at, String(value));
    else totals[value.scale] = (totals[value.scale] ?? 0n) + value.units;
    if (!isShort(cell)) cells.long?.set(at, cell);
    if (cell.currency !== undefined) this.currencies.add(cell.currency);
  }
}
