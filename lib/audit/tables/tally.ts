// One pass over a table: its counts, totals and sums of hashes, by column and by group.

import type { ColumnRequest, Table, TableBatch, TextOptions } from '../../files/table.js';
import { BatchMemory } from '../../files/text/batch-memory.js';
import { BLOCK_WORDS, type Block, type BlockPlanes, CellKind } from '../../kernels/interface/cells.js';
import { blockOfText } from '../../kernels/js/murmur.js';
import { digestRowsKernel } from '../../kernels/native/cells.js';
import { cellText } from './cell.js';
import { ColumnCells, type Comparing } from './column-cells.js';
import { mixDetails } from './details.js';
import { type BatchGroups, GroupDigests, type HashedGroups } from './groups.js';
import { OtherColumns } from './other-columns.js';
import { StoredColumn } from './stored-column.js';
import { CellTotals } from './totals.js';

export interface TalliedColumn extends Pick<ColumnRequest, 'durations'> {
  /** The position in the table. */
  readonly index: number;
  readonly comparing: Comparing;
  /** Whether a sheet's own total of it is an error. */
  readonly refusesTotals?: boolean;
}

/** `by` and `key` are positions in `columns`. */
export interface TallyPlan {
  readonly columns: readonly TalliedColumn[];
  readonly by: readonly number[];
  readonly groups: HashedGroups;
  readonly key?: readonly number[];
  /** A record also sums the cells' positions, and keeps their details out of its rows' hashes. */
  readonly isForRecord?: boolean;
}

/** They last until the next batch. */
export interface BatchHashes {
  readonly rows: BlockPlanes;
  /** Absent without a key. */
  readonly keys: BlockPlanes | undefined;
}

const newBlock = (): Block => new Uint32Array(BLOCK_WORDS);

/** Some rows, and the sum of their hashes, each times its mark. */
export class MarkedRows {
  count = 0;
  readonly sum = newBlock();

  /** A row whose mark is 0 is none of them. */
  add(marks: Uint8Array, hashes: BlockPlanes): void {
    const rows = marks.length;
    for (let row = 0; row < rows; row++) {
      if (marks[row] === 0) continue;
      this.count++;
      for (let w = 0; w < BLOCK_WORDS; w++) this.sum[w] += Math.imul(hashes[w * rows + row], marks[row]);
    }
  }
}

export class ColumnTally {
  readonly nameBlock: Block;
  readonly values = newBlock();
  readonly order = newBlock();
  readonly totals = new CellTotals();
  /** The rows whose cell is an empty text. */
  readonly emptyRows = new MarkedRows();
  readonly detailedRows = new MarkedRows();
  /** The cells that are neither null nor empty. */
  count = 0;
  numbers = 0;

  constructor(readonly cells: ColumnCells) {
    this.nameBlock = blockOfText(cells.comparing.name);
  }
}

/** Whether the same column of some tables is mostly numbers, in one currency at most. */
export function hasTotal(...columns: readonly ColumnTally[]): boolean {
  const currencies = new Set(columns.flatMap(({ cells }) => [...cells.currencies]));
  return currencies.size <= 1 && columns.some(({ numbers, count }) => numbers > 0 && 2 * numbers >= count);
}

export class Tally {
  rows = 0;
  readonly rowsSum = newBlock();
  readonly columns: readonly ColumnTally[];
  readonly groups = new GroupDigests();
  readonly others: OtherColumns;
  /** What to read the batches with. */
  readonly requests: readonly ColumnRequest[];
  private readonly memory = new BatchMemory('transient');
  /** Readers of their own, since a reader counts each cell as evidence of the decimal mark. */
  private readonly byCells: readonly ColumnCells[];

  constructor(
    table: Table,
    private readonly plan: TallyPlan,
    options: TextOptions,
  ) {
    const cellMemory = new BatchMemory('transient');
    const cellsOf = ({ index, comparing }: TalliedColumn): ColumnCells =>
      new ColumnCells(table.columns[index], comparing, options, cellMemory);
    this.columns = plan.columns.map((column) => new ColumnTally(cellsOf(column)));
    this.byCells = plan.by.map((at) => cellsOf(plan.columns[at]));
    const indexes = plan.columns.map(({ index }) => index);
    this.others = new OtherColumns(table, indexes);
    this.requests = [
      ...plan.columns.map(
        ({ index, refusesTotals, durations }): ColumnRequest => ({ index, as: 'stored', refusesTotals, durations }),
      ),
      ...this.others.watched.map((index): ColumnRequest => ({ index, as: 'stored' })),
    ];
  }

  storedColumns({ columns }: TableBatch): StoredColumn[] {
    return this.columns.map((_, at) => new StoredColumn(columns[at]));
  }

  add(batch: TableBatch): BatchHashes {
    const { length } = batch;
    const { plan, memory } = this;
    const stored = this.storedColumns(batch);
    this.others.watch(batch.columns.slice(stored.length), this.rows);
    memory.beginBatch();
    const newPlanes = (): BlockPlanes => memory.take(Uint32Array, BLOCK_WORDS * length).fill(0);
    const rows = newPlanes();
    const keys = plan.key?.length ? newPlanes() : undefined;
    const groups = plan.by.length > 0 ? this.groupsOf(stored, newPlanes()) : undefined;
    const marks = new Map<MarkedRows, Uint8Array>();
    for (const [at, column] of this.columns.entries()) {
      const hashing = {
        name: column.nameBlock,
        rowSums: keys && plan.key?.includes(at) ? [rows, keys] : [rows],
        values: column.values,
        order: plan.isForRecord ? { sum: column.order, first: this.rows } : undefined,
      };
      const cells = column.cells.digest(stored[at], hashing, { keepsNumbers: groups !== undefined });
      column.totals.add(cells, groups);
      column.count += length - cells.nulls - cells.empties;
      column.numbers += cells.numbers;
      if (plan.isForRecord) {
        if (cells.empties > 0)
          marks.set(
            column.emptyRows,
            cells.kinds.map((kind) => Number(kind === CellKind.Empty)),
          );
        if (cells.details) marks.set(column.detailedRows, cells.details);
      } else if (cells.details) mixDetails(rows, column.nameBlock, cells.details);
    }
    digestRowsKernel(length)(rows, this.rowsSum);
    for (const [marked, own] of marks) marked.add(own, rows);
    if (groups) this.groups.add(rows, groups.byRow, groups.size);
    this.rows += length;
    return { rows, keys };
  }

  end(): void {
    for (const { cells } of this.columns) cells.end();
  }

  private groupsOf(stored: readonly StoredColumn[], sums: BlockPlanes): BatchGroups {
    const { by, groups } = this.plan;
    for (const [k, at] of by.entries()) {
      this.byCells[k].digest(stored[at], { name: this.columns[at].nameBlock, rowSums: [sums], values: newBlock() });
    }
    return groups.of(sums, (row) => by.map((at, k) => cellText(this.byCells[k].cellOf(stored[at].at(row)))));
  }
}
