import { ENTRY_WORDS, PAGE_ROWS, type Pairing, RowFate, type RowSide, SHARED_ENTRY } from '../interface/cells.js';

const KEY_WORDS = 2;
const KEY_AND_HASH_WORDS = 4;

/** For each side, the key and the hash of each row. */
function wordsByRow(sides: readonly RowSide[], shifts: Uint32Array): Uint32Array[] {
  const words = sides.map(({ fates }) => new Uint32Array(KEY_AND_HASH_WORDS * fates.length));
  let shift = 0;
  for (const [side, { entries }] of sides.entries()) {
    for (let entry = 0; entry < entries.count; entry++) {
      const page = entries.pages[Math.floor(entry / PAGE_ROWS)];
      const at = (entry % PAGE_ROWS) * ENTRY_WORDS;
      const [own, number] = [page.subarray(at, at + KEY_AND_HASH_WORDS), page[at + KEY_AND_HASH_WORDS]];
      const row = number % SHARED_ENTRY;
      words[side].set(own, KEY_AND_HASH_WORDS * row);
      if (number < SHARED_ENTRY) continue;
      if (shifts[shift + 2] === row) shift += 2;
      words[1].set(own, KEY_AND_HASH_WORDS * (row - shifts[shift] + shifts[shift + 1]));
    }
  }
  return words;
}

/** The rows of one side in the order of the first words of their entries, and then in their own. */
class SortedRows {
  readonly rows: Uint32Array;

  constructor(
    readonly side: RowSide,
    private readonly byRow: Uint32Array,
    readonly words: number,
  ) {
    this.rows = Uint32Array.from(side.fates.keys()).sort((a, b) => this.compare(a, this, b) || a - b);
  }

  compare(row: number, other: SortedRows, otherRow: number): number {
    let order = 0;
    for (let w = 0; order === 0 && w < this.words; w++) order = this.word(row, w) - other.word(otherRow, w);
    return order;
  }

  private word(row: number, w: number): number {
    return this.byRow[KEY_AND_HASH_WORDS * row + w];
  }
}

/** Pairs the rows that are still alone and equal, first with first. */
function pairEqual([a, b]: readonly SortedRows[], fateOf: (partner: number) => number): void {
  const [rowsOfA, rowsOfB] = [a, b].map(({ rows, side }) => rows.filter((row) => side.fates[row] === RowFate.Alone));
  for (let i = 0, j = 0; i < rowsOfA.length && j < rowsOfB.length; ) {
    const order = a.compare(rowsOfA[i], b, rowsOfB[j]);
    if (order === 0) {
      a.side.fates[rowsOfA[i]] = fateOf(rowsOfB[j]);
      b.side.fates[rowsOfB[j]] = fateOf(rowsOfA[i]);
    }
    if (order <= 0) i++;
    if (order >= 0) j++;
  }
}

/** Equal rows cancel, first with first. With keys, the rest are then paired by key in the same way. */
export function pairRows(a: RowSide, b: RowSide, { hasKeys, shifts }: Pairing): void {
  const byRow = wordsByRow([a, b], shifts);
  const sortedBy = (words: number): SortedRows[] => [a, b].map((side, at) => new SortedRows(side, byRow[at], words));
  for (const { fates } of [a, b]) fates.fill(RowFate.Alone);
  pairEqual(sortedBy(KEY_AND_HASH_WORDS), () => RowFate.Same);
  if (!hasKeys) return;
  const byKey = sortedBy(KEY_WORDS);
  pairEqual(byKey, (partner) => RowFate.Paired + partner);
  for (const sorted of byKey) {
    const { rows, side } = sorted;
    for (let i = 1; i < rows.length; i++)
      if (sorted.compare(rows[i - 1], sorted, rows[i]) === 0) side.repeats[rows[i]] = 1;
  }
}
