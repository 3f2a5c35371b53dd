import type { Numbers } from '../../audit/numbers.js';
import type { Key } from './keys.js';

export interface TableColumn {
  readonly name: string;
  /** The stored type, for messages. */
  readonly type: string;
  /** Text files store no types, so any of their columns may hold numbers. */
  readonly holds: 'numbers' | 'cells' | 'keys' | 'other';
}

/** The columns to read, by position. */
export interface Selection {
  readonly numbers: readonly number[];
  readonly keys: readonly number[];
  /** Whether a text column in `numbers` may turn out to hold words. It is then left out, rather than an error. */
  readonly ifNumeric?: boolean;
}

/** Consecutive rows of the selected columns. */
export interface Batch {
  readonly length: number;
  /** A column is `undefined` from the batch on in which `ifNumeric` left it out. */
  readonly numbers: readonly (Numbers | undefined)[];
  readonly keys: readonly ArrayLike<Key>[];
  /** Whether a record batch or row group starts here. */
  readonly startsChunk: boolean;
  /** The share of the file that has been read, if its size is known. */
  readonly progress?: number;
}

/** Thrown by `batches` when earlier batches were read on a wrong assumption. A new call reads them correctly. */
export class ReadAgain extends Error {}

export interface Table {
  readonly columns: readonly TableColumn[];
  /** What to try when a column's name is not found. */
  readonly advice?: string;
  batches(selection: Selection): AsyncIterable<Batch>;
}

export type DecimalMark = '.' | ',';

/** What the user can say about a text file. */
export interface TextOptions {
  readonly delimiter?: string;
  readonly decimalMark?: DecimalMark;
  readonly encoding?: string;
  readonly header?: boolean;
  readonly headerLine?: number;
  readonly skipFooter?: number;
  readonly keepTotals?: boolean;
  readonly null?: readonly string[];
}
