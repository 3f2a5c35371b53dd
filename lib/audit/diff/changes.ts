// Reads the rows that differ again, to total them and to compare the cells of those that share a key.

import { describeInput } from '../../input/source.js';
import { RowFate } from '../../kernels/interface/cells.js';
import type { PickedCells } from '../tables/column-cells.js';
import { CellTotals } from '../tables/totals.js';
import { HeldCells } from './held-cells.js';
import type { Side, Stretch } from './side.js';
import type { Tolerance } from './tolerance.js';

/** More changed cells than this take further rounds of reading. */
export const holding = { mostCells: 12_000_000 };

const NOT_HELD = -1;

/** The rows of one side that have no equal in the other, in order. */
export interface Leftovers {
  readonly side: Side;
  readonly rows: Uint32Array;
  readonly alone: number;
  readonly paired: number;
  /** By column. Their groups are `RowFate.Alone` and `RowFate.Paired`. */
  readonly totals: readonly CellTotals[];
}

export interface Changes {
  /** By column. */
  readonly cells: readonly number[];
  readonly rows: number;
  /** The first of them, as rows of A. */
  readonly firstRows: readonly number[];
}

export function leftoversOf(side: Side): Leftovers {
  const { fates, tally } = side;
  const rows = new Uint32Array(fates.length);
  let [count, alone] = [0, 0];
  for (let row = 0; row < fates.length; row++) {
    if (fates[row] === RowFate.Same) continue;
    if (fates[row] === RowFate.Alone) alone++;
    rows[count++] = row;
  }
  const totals = tally.columns.map(() => new CellTotals());
  return { side, rows: rows.subarray(0, count), alone, paired: count - alone, totals };
}

interface Round {
  /** Only the first round totals the rows. */
  readonly isFirst: boolean;
  /** It is asked for each paired row in turn. */
  slotOf(row: number): number;
  take(column: number, cells: PickedCells, slots: Int32Array): void;
}

/** Takes those of the side's leftover rows that lie in the stretch. */
function takeRows({ side, totals }: Leftovers, own: Uint32Array, stretch: Stretch, round: Round): void {
  const [rows, slots, groups] = [new Uint32Array(own.length), new Int32Array(own.length), new Uint8Array(own.length)];
  let count = 0;
  for (let at = 0; at < own.length; at++) {
    const fate = side.fates[own[at]];
    const slot = fate === RowFate.Alone ? NOT_HELD : round.slotOf(own[at]);
    if (slot === NOT_HELD && !round.isFirst) continue;
    rows[count] = own[at] - stretch.first;
    slots[count] = slot;
    groups[count++] = Math.min(fate, RowFate.Paired);
  }
  if (count === 0) return;
  const byFate = { ids: describeInput(groups.subarray(0, count), 'ids'), size: RowFate.Paired + 1 };
  for (const [at, column] of stretch.columns.entries()) {
    const cells = side.tally.columns[at].cells.pick(column, rows.subarray(0, count));
    if (round.isFirst) totals[at].add(cells, byFate);
    round.take(at, cells, slots);
  }
}

/** The position of the first of some rising rows, from `start` on, that is not before `end`. */
function positionOf(end: number, rows: Uint32Array, start: number): number {
  let at = start;
  while (at < rows.length && rows[at] < end) at++;
  return at;
}

// The loops are in plain functions. V8 takes longer to optimize an async one than they take to run.
async function reread(leftovers: Leftovers, round: Round): Promise<void> {
  const { side, rows } = leftovers;
  let start = 0;
  for await (const stretch of side.stretches((rows.at(-1) ?? -1) + 1)) {
    const end = positionOf(stretch.end, rows, start);
    takeRows(leftovers, rows.subarray(start, end), stretch, round);
    start = end;
  }
}

/** Also fills in both sides' totals. `examples` is how many changed rows to name. */
export async function findChanges(
  a: Leftovers,
  b: Leftovers,
  tolerance: Tolerance | undefined,
  examples: number,
): Promise<Changes> {
  const pairedRows = new Uint32Array(a.paired);
  // From here on, a paired row of B has the rank of its partner among those, in place of its number.
  for (let at = 0, rank = 0; rank < a.paired; at++) {
    const fate = a.side.fates[a.rows[at]];
    if (fate === RowFate.Alone) continue;
    b.side.fates[fate - RowFate.Paired] = RowFate.Paired + rank;
    pairedRows[rank++] = a.rows[at];
  }
  const cells = a.totals.map(() => 0);
  const isChanged = new Uint8Array(a.paired);
  const perRound = Math.min(a.paired, Math.ceil(holding.mostCells / cells.length));
  const held = cells.map(() => new HeldCells(perRound, tolerance));
  let start = 0;
  do {
    const isFirst = start === 0;
    const slotOf = (rank: number): number => (rank >= start && rank < start + perRound ? rank - start : NOT_HELD);
    let rankInA = 0;
    for (const column of held) column.clear();
    await reread(a, {
      isFirst,
      slotOf: () => slotOf(rankInA++),
      take: (at, read, slots) => held[at].hold(read, slots),
    });
    await reread(b, {
      isFirst,
      slotOf: (row) => slotOf(b.side.fates[row] - RowFate.Paired),
      take(at, read, slots) {
        cells[at] += held[at].compare(read, slots, isChanged.subarray(start));
      },
    });
    start += perRound;
  } while (start < a.paired);

  let rows = 0;
  const firstRows: number[] = [];
  for (let rank = 0; rank < a.paired; rank++)
    if (isChanged[rank] && rows++ < examples) firstRows.push(pairedRows[rank]);
  return { cells, rows, firstRows };
}
