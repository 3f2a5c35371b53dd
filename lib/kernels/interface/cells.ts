// What the kernels that hash cells and rows take. docs/record-format.md defines the hashes.

/** Four words: a cell's identity, a hash, or a sum of hashes. */
export type Block = Uint32Array;

export const BLOCK_WORDS = 4;

/** A block for each row. Word w of row r is at w × rows + r. */
export type BlockPlanes = Uint32Array;

/** The first four are also the last word of their cells' blocks. `Empty` is a stored text of no characters. */
export const enum CellKind {
  Null,
  Number,
  Time,
  Boolean,
  Text,
  Empty,
  Declined,
}

/** How cells are stored. `Text` is taken as it is, and a `Spelling` is read for the value that it spells. */
export const enum CellForm {
  Text,
  Spelling,
  Float64,
  Float32,
  Int32,
  Int64,
  Uint64,
  Int128,
  Days,
  Ticks,
  Bits,
}

/** The sums that the hashes of one column's cells are added to. */
export interface Hashing {
  /** The block of the column's name. */
  readonly name: Block;
  /** One or two: of each row's cells, or of those in its key. */
  readonly rowSums: readonly BlockPlanes[];
  readonly values: Block;
  /** Absent if the order of the rows is of no interest. `first` is the position of row 0 in the table. */
  readonly order?: { readonly sum: Block; readonly first: number } | undefined;
}

/** A fate from `Paired` on is `Paired` plus the row of the other table that has the same key. */
export const enum RowFate {
  Same,
  Alone,
  Paired,
}

export const PAGE_ROWS = 1 << 16;
export const MOST_HASHED_ROWS = 2 ** 31 - 1;

/** Two words of a row's key, two of its hash, and its number. */
export const ENTRY_WORDS = 5;

/** Added to the number in an entry of A that also stands for an equal row of B. */
export const SHARED_ENTRY = 2 ** 31;

/** Of one batch. Each has a plane for each of its two words. */
export interface RowWords {
  readonly length: number;
  readonly keys: Uint32Array;
  readonly hashes: Uint32Array;
}

/** So many rows of a batch from `row` on, and the entries of a page from `entry` on. */
export interface EntryRun {
  readonly row: number;
  readonly count: number;
  readonly page: Uint32Array;
  readonly entry: number;
}

/** One table's rows. `fates` and `repeats` start as zeros. */
export interface RowSide {
  /** In the order of their rows. Each page but the last has `PAGE_ROWS`. Pairing may shuffle them. */
  readonly entries: { readonly pages: readonly Uint32Array[]; readonly count: number };
  readonly fates: Uint32Array;
  /** 1 for a row whose key an earlier row has. */
  readonly repeats: Uint8Array;
}

export interface Pairing {
  readonly hasKeys: boolean;
  /** Rising pairs of a row of A and the row of B that shares its entry. Shared rows after them are as far apart. */
  readonly shifts: Uint32Array;
}
