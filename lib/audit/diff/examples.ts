// The first rows of each kind of difference, with their cells.

import { Detail } from '../../files/table.js';
import { RowFate } from '../../kernels/interface/cells.js';
import { cellText } from '../tables/cell.js';
import type { Leftovers } from './changes.js';
import type { ShownCell, Side } from './side.js';
import type { Tolerance } from './tolerance.js';
import type { DiffExample, RowCells } from './types.js';

/** Of each kind. */
export const MOST_EXAMPLES = 10;

type RowKind = Exclude<DiffExample['kind'], 'changed'>;

function firstRepeats({ repeats }: Side): number[] {
  const rows: number[] = [];
  for (let row = repeats.indexOf(1); row >= 0 && rows.length < MOST_EXAMPLES; row = repeats.indexOf(1, row + 1)) {
    rows.push(row);
  }
  return rows;
}

function firstRows({ side, rows }: Leftovers, fate: RowFate.Alone | RowFate.Paired): number[] {
  const first: number[] = [];
  for (let at = 0; at < rows.length && first.length < MOST_EXAMPLES; at++) {
    if (Math.min(side.fates[rows[at]], RowFate.Paired) === fate) first.push(rows[at]);
  }
  return first;
}

/** For a cell that may differ from its partner in nothing else. */
function withDetail({ text, detail }: ShownCell): string | null {
  if (detail > Detail.InNullStructs)
    return `(in ${detail === Detail.InNullStructs + 1 ? 'a null struct' : `${detail - Detail.InNullStructs} null structs`})`;
  return detail === Detail.String ? `${text} (a string)` : text;
}

export class Examples {
  private readonly a: Side;
  private readonly b: Side;
  private readonly lone: readonly [RowKind, Side, number[]][];

  /** Asks for the rows that are likely to be shown, so that the reading for the changes brings them too. */
  constructor(ofA: Leftovers, ofB: Leftovers) {
    const [a, b] = [ofA.side, ofB.side];
    this.a = a;
    this.b = b;
    this.lone = [
      ['only-in-a', a, firstRows(ofA, RowFate.Alone)],
      ['only-in-b', b, firstRows(ofB, RowFate.Alone)],
      ['duplicate-key-in-a', a, firstRepeats(a)],
      ['duplicate-key-in-b', b, firstRepeats(b)],
    ];
    for (const [, side, rows] of this.lone) side.want(rows);
    this.wantPairs(firstRows(ofA, RowFate.Paired));
  }

  /** `changed` are rows of A, and `key` positions of columns. */
  async list(changed: readonly number[], key: readonly number[], tolerance?: Tolerance): Promise<DiffExample[]> {
    const { a, b } = this;
    this.wantPairs(changed);
    for (const side of [a, b]) await side.fetchShown();
    const names = a.tally.columns.map(({ cells }) => cells.comparing.name);
    const cellsOf = (side: Side, row: number, columns: readonly number[] = [...names.keys()]): RowCells =>
      Object.fromEntries(columns.map((at) => [names[at], side.shownRow(row)[at].text]));
    const pairs = changed.map((rowA): DiffExample => {
      const rowB = this.partnerOf(rowA);
      const changes = names.flatMap((column, at) => {
        const [was, is] = [a.shownRow(rowA)[at], b.shownRow(rowB)[at]];
        if (was.detail !== is.detail) return { column, a: withDetail(was), b: withDetail(is) };
        const isEqual = was.cell.kind === is.cell.kind && cellText(was.cell) === cellText(is.cell);
        if (isEqual || tolerance?.allows(was.cell, is.cell)) return [];
        // 1.234 is another number in a table with decimal commas.
        const [shownA, shownB] = [was, is].map(({ cell, text }) => (was.text === is.text ? cellText(cell) : text));
        return { column, a: shownA, b: shownB };
      });
      return { kind: 'changed', rowA, rowB, key: cellsOf(a, rowA, key), changes };
    });
    const others = this.lone.flatMap(([kind, side, rows]) =>
      rows.map((row) => ({ kind, row, cells: cellsOf(side, row) })),
    );
    return [...pairs, ...others];
  }

  private partnerOf(rowA: number): number {
    return this.a.fates[rowA] - RowFate.Paired;
  }

  private wantPairs(rowsOfA: readonly number[]): void {
    this.a.want(rowsOfA);
    this.b.want(rowsOfA.map((row) => this.partnerOf(row)));
  }
}
