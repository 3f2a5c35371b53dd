// One of a diff's two tables. The first reading hashes its rows, and later ones fetch the rows that differ.

import type { Dataset, Repeatable } from '../../files/dataset.js';
import { ReadError } from '../../files/read-error.js';
import { Detail, type FileOptions } from '../../files/table.js';
import { allocate } from '../../kernels/allocate.js';
import { CellKind, MOST_HASHED_ROWS, RowFate, type RowSide } from '../../kernels/interface/cells.js';
import { ElementType } from '../../kernels/source.js';
import { type Cell, cellText } from '../tables/cell.js';
import type { StoredColumn } from '../tables/stored-column.js';
import { Tally, type TallyPlan } from '../tables/tally.js';
import { RowEntries } from './row-entries.js';

export interface ShownCell {
  readonly cell: Cell;
  readonly text: string | null;
  readonly detail: Detail;
}

/** Consecutive rows, from `first` up to `end`. */
export interface Stretch {
  readonly first: number;
  readonly end: number;
  readonly columns: readonly StoredColumn[];
}

export class Side implements RowSide {
  fates: Uint32Array = new Uint32Array();
  /** A Buffer, whose `indexOf` is many times quicker than that of a Uint8Array. */
  repeats = Buffer.alloc(0);
  /** Rows to show, which any later reading fills in. */
  private readonly shown = new Map<number, ShownCell[] | undefined>();

  private constructor(
    readonly tally: Tally,
    readonly entries: RowEntries,
    private readonly source: Repeatable,
  ) {}

  /** B is given A. */
  static async read(dataset: Dataset, plan: TallyPlan, options: FileOptions, a?: Side): Promise<Side> {
    const tally = new Tally(dataset, plan, options);
    const side = new Side(
      tally,
      new RowEntries(a?.entries),
      await dataset.repeatable(tally.requests, { details: true }),
    );
    for await (const batch of side.source.batches()) {
      const first = tally.rows;
      if (first + batch.length > MOST_HASHED_ROWS) throw new ReadError(`diff takes up to ${MOST_HASHED_ROWS} rows.`);
      side.entries.add(tally.add(batch), first);
    }
    tally.end();
    side.fates = (allocate(ElementType.Uint32, tally.rows) as Uint32Array).fill(RowFate.Same);
    side.repeats = Buffer.alloc(tally.rows);
    return side;
  }

  want(rows: Iterable<number>): void {
    for (const row of rows) this.shown.set(row, this.shown.get(row));
  }

  /** Reads the table again, as far as the row before `end`. */
  async *stretches(end: number): AsyncIterable<Stretch> {
    if (end === 0) return;
    let first = 0;
    for await (const batch of this.source.batches()) {
      const stretch = { first, end: first + batch.length, columns: this.tally.storedColumns(batch) };
      if (stretch.end > this.tally.rows) break;
      this.keepShown(stretch);
      yield stretch;
      if (stretch.end >= end) return;
      first = stretch.end;
    }
    throw new ReadError('A file changed while it was being compared.');
  }

  /** Fetches the wanted rows that no reading has met. */
  async fetchShown(): Promise<void> {
    const ends = [...this.shown].map(([row, cells]) => (cells ? 0 : row + 1));
    for await (const _ of this.stretches(Math.max(0, ...ends)));
  }

  shownRow(row: number): readonly ShownCell[] {
    return this.shown.get(row) as ShownCell[];
  }

  private keepShown({ first, end, columns }: Stretch): void {
    for (const [row, known] of this.shown) {
      if (known || row < first || row >= end) continue;
      const cells = columns.map((column, at) => {
        const stored = column.at(row - first);
        const { cells: reader } = this.tally.columns[at];
        const cell = reader.cellOf(stored);
        const kind = stored === '' ? CellKind.Empty : cell.kind;
        const detail = reader.comparing.tellsDetails ? reader.detailAt(column, row - first, kind) : Detail.None;
        return { cell, text: typeof stored === 'string' ? stored : cellText(cell), detail };
      });
      this.shown.set(row, cells);
    }
  }
}
