// What every reader gives: a table of named columns, read as batches of the library's own inputs.

import type { KeyInput } from '../input/keys.js';
import type { Input } from '../input/types.js';

/** What a column stores. `cells` are those of a file that stores no types. */
export type Kind = 'float' | 'integer' | 'decimal' | 'boolean' | 'time' | 'text' | 'cells';

export interface TableColumn {
  /** Unlike any other in the table: see `distinctNames`. A struct's field is `order.amount`. */
  readonly name: string;
  readonly kind: Kind;
  /** The stored type in the format's own words, for messages. */
  readonly type: string;
  /** Of `cells`: what most of the first values look like. Absent if there are none. */
  readonly seems?: 'number' | 'date' | 'text';
  /** Of `cells` that seem text: whether all of the first values are true or false. */
  readonly seemsBoolean?: boolean;
  /** Of `cells` that seem numbers: whether any of the first values has leading zeros, as 01067 does. */
  readonly holdsCodes?: boolean;
  /** Set if a `key=value` folder gives the column. */
  readonly isFromPath?: boolean;
  /** Of `cells`: set if the format tells an empty text from a null, and the `stored` reading keeps them apart. */
  readonly hasEmptyTexts?: boolean;
  /** Set if the writer saw only nulls, and stored no type. */
  readonly isUntyped?: boolean;
  /** Of a stored type that is not text: so many nulls of it. */
  readonly nulls?: (length: number) => Values;
}

/** A spread would lose the getters and methods of a column's class. */
export function columnWith(column: TableColumn, changes: Partial<Pick<TableColumn, 'name' | 'type'>>): TableColumn {
  return Object.assign(Object.create(column), changes);
}

/**
 * How to read a column. A reader of stored types gives every column as stored, and `convert.ts` does the rest.
 * A reader of cells gives:
 * - `number`: the nearest doubles, in a Float64Array or a Column of one
 * - `decimal`: the numbers as written, exactly
 * - `date`: a time column
 * - `boolean`: true and false, in any letter case
 * - `key`: text without the spaces around it, and null for an empty cell
 * - `text` or `stored`: the cell as written, without its quotes, and null for an empty cell
 */
export type Reading = 'stored' | 'number' | 'decimal' | 'date' | 'boolean' | 'key' | 'text';

export interface ColumnRequest {
  /** The position in `Table.columns`. A column may be asked for more than once. */
  readonly index: number;
  readonly as: Reading;
  /** For cells as `number`: also give `areIntegers` and `longIntegers`. */
  readonly integers?: boolean;
  /**
   * For cells as `number` or `decimal`: give no values, rather than an error, from the batch on in which most of the
   * column's first 100 values turn out to be words or, as `decimal`, in which one is an infinity or NaN.
   */
  readonly optional?: boolean;
  /** For cells as text, whose numbers the caller will add: refuse a sheet's own totals, as a reading of numbers does. */
  readonly refusesTotals?: boolean;
  /** For stored durations: ISO 8601 `text` as Arrow gives them, or `ticks` as Parquet does. Other types stay as they are. */
  readonly durations?: 'text' | 'ticks' | undefined;
}

export interface ReadRequest {
  /** With none, batches still have their lengths. */
  readonly columns: readonly ColumnRequest[];
  /** The caller is done with a batch when it asks for the next, so its buffers may be used again. */
  readonly transient?: boolean;
  /** The caller does not look at `startsChunk`, so short row groups may share a batch. */
  readonly joinsChunks?: boolean;
  /** Asks a text file for `TableBatch.positions`. */
  readonly positions?: boolean;
  /** Asks for `BatchColumn.details`. */
  readonly details?: boolean;
}

export type Values = Input | KeyInput;

/** How a file has written a column's numbers so far. */
export interface Notation {
  readonly currency?: string;
  readonly mark?: DecimalMark;
  /** Whether a cell such as 1.234 was read by a mark that the user did not give. */
  readonly hasDoubts: boolean;
}

/** What a format stores of a cell beside its value, and a copy in another kind of format would lose. */
export const enum Detail {
  None,
  /** In a format that has other types too. */
  String,
  /** Each of the usual words for a null has its own, from here on. */
  NullWord,
  /** The number of null structs around the cell is added to it. */
  InNullStructs = 16,
}

export interface BatchColumn {
  /** Absent only if the request was `optional`. */
  readonly values?: Values;
  /** Whether every value in this batch is written as an integer. */
  readonly areIntegers?: boolean;
  /** The cells written as integers of more than 15 digits, by row. */
  readonly longIntegers?: ReadonlyMap<number, bigint>;
  /** Of cells that were read as numbers. */
  readonly notation?: Notation;
  /** For each row, the `Detail` that neither `values` nor the column's kind shows. It may be absent if there are none. */
  readonly details?: Uint8Array;
}

/** Where each row lies in a text file. */
export interface Positions {
  /** The offset of the first row. */
  readonly start: number;
  /** The line on which the row starts, from 1. */
  readonly lines: Float64Array;
  /** The offset of the byte after the row's line end. */
  readonly ends: Float64Array;
}

/** One or more consecutive rows. Reading a batch should take a few milliseconds, since the event loop waits. */
export interface TableBatch {
  readonly length: number;
  /** One for each of the request's columns. */
  readonly columns: readonly BatchColumn[];
  /** Whether a record batch or row group starts here. One may span several batches. */
  readonly startsChunk: boolean;
  /** The share of the file that has been read, if its size is known. */
  readonly progress?: number;
  /** JSON Lines gives only the lines. */
  readonly positions?: Positions | Pick<Positions, 'lines'>;
}

/** A line that was skipped because it could not be a row, such as a title. */
export interface Note {
  /** Absent if the note is about something else that was left out, such as a sheet. */
  readonly line?: number;
  readonly text: string;
}

export interface Table {
  readonly columns: readonly TableColumn[];
  /** Set if rows name their own fields, and not all of them have been looked at. */
  readonly mayHaveMoreColumns?: boolean;
  /** The lengths of the row groups or record batches, if they are known without reading the rows. */
  readonly chunks?: readonly number[];
  /** The chunks that pyarrow reads the file in, if they are not `chunks`. */
  readonly arrowChunks?: readonly number[];
  /** Complete once a read has ended. A second read does not repeat them. */
  readonly notes: readonly Note[];
  /** What to try when a column's name is not found, as a sentence. */
  readonly advice?: string;
  /** The rows of some tables that have these very `columns`, as one. It has no notes. */
  joined?(tables: readonly this[]): Table;
  /** Whether a column would give the same values in such a table. */
  canJoin?(index: number): boolean;
  /** Reads from the first row, and again while `Bytes.canReplay`. A batch is never taken back. */
  batches(request: ReadRequest): AsyncIterable<TableBatch>;
}

export type DecimalMark = '.' | ',';

/** What the user can say about a text file. */
export interface TextOptions {
  /** The character between cells. */
  readonly delimiter?: string;
  /** The character around a cell that holds delimiters, or `''` if cells are never quoted. */
  readonly quote?: string;
  /** The character before a quote inside a quoted cell. */
  readonly escape?: string;
  readonly decimalMark?: DecimalMark;
  /** Such as `windows-1252`, if the text is neither UTF-8 nor UTF-16. */
  readonly encoding?: string;
  /** `false` calls the columns `column 1`, `column 2` and so on. */
  readonly header?: boolean;
  /** The line that names the columns, from 1. */
  readonly headerLine?: number;
  /** How many rows to leave out at the end. */
  readonly skipFooter?: number;
  /** Counts rows that look like totals of other rows. */
  readonly keepTotals?: boolean;
  /** Columns in which `Total` and the like are ordinary values. Other total rows are still refused. */
  readonly namesIn?: readonly string[];
  /** More ways to write a missing value. */
  readonly null?: readonly string[];
}

/** What the user can say about any file. */
export interface FileOptions extends TextOptions {
  /** The name of a workbook's sheet. */
  readonly sheet?: string;
  readonly signal?: AbortSignal;
}
