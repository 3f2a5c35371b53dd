// JSON Lines: an object on each line. Its values are read as cells, so that numbers keep their digits.

import { JsonTrait } from '../../kernels/native/json.js';
import type { Bytes } from '../bytes.js';
import { Pace } from '../pace.js';
import { ReadError } from '../read-error.js';
import {
  type BatchColumn,
  type ColumnRequest,
  Detail,
  type FileOptions,
  type ReadRequest,
  type Table,
  type TableBatch,
  type TableColumn,
  type TextOptions,
} from '../table.js';
import { type CellReader, cellReader, readsNumbers, seemsOf } from '../text/cell-reader.js';
import { FieldFinder } from './field-finder.js';
import { JsonParser } from './json-parser.js';
import { type JsonRows, jsonRows } from './json-rows.js';

const MOST_COLUMNS = 100_000;
/** How many values of a column show what it holds. */
const SAMPLE_SIZE = 100;
/** How far a stream is searched for fields. It must stay short enough to be read again. */
const STREAM_SAMPLE_BYTES = 1 << 23;

/** What the first rows show of a field. */
interface Sample {
  readonly cells: string[];
  holdsNumbers: boolean;
  holdsOnlyBooleans: boolean;
}

class JsonLines implements Table {
  readonly notes = [];
  columns: TableColumn[] = [];
  mayHaveMoreColumns = false;
  private readonly samples = new Map<string, Sample>();
  /** The names of the objects that have had fields. */
  private readonly parents = new Set<string>();
  private readonly parser = new JsonParser();
  private readonly finder = new FieldFinder();

  constructor(
    private readonly bytes: Bytes,
    private readonly options: FileOptions,
    /** The names of the columns that will be asked for. With none, all will be. */
    private readonly wanted: readonly string[],
  ) {}

  /** A field may first appear on any line, so this reads until it has seen all that are wanted, exactly as spelt. */
  async findColumns(): Promise<void> {
    const unseen = new Set(this.wanted);
    const pace = new Pace(this.options.signal);
    let rowsSeen = 0;
    const isWanted = (name: string): boolean => this.samples.get(name)?.cells.length !== SAMPLE_SIZE;
    const { parser, finder } = this;
    for await (const rows of jsonRows(this.bytes, this.options, { parser, finder, isWanted })) {
      for (const row of rows.tellingRows(isWanted)) {
        for (const [name, value] of rows.fieldsOf(row)) this.sample(name, value, unseen);
      }
      rowsSeen += rows.length;
      await pace.keep();
      const hasEnough = this.wanted.length > 0 && unseen.size === 0 && rowsSeen >= SAMPLE_SIZE;
      this.mayHaveMoreColumns = hasEnough || (this.bytes.isStream === true && rows.bytesRead > STREAM_SAMPLE_BYTES);
      if (this.mayHaveMoreColumns) break;
    }
    this.columns = [...this.samples]
      // An object that is sometimes null is no column beside its fields.
      .filter(([name, { cells }]) => cells.length > 0 || !this.parents.has(name))
      .map(([name, sample]) => ({
        name,
        kind: 'cells',
        type: 'JSON',
        hasEmptyTexts: true,
        seems: sample.holdsNumbers ? 'number' : seemsAsString(sample.cells, this.options),
        seemsBoolean: sample.cells.length > 0 && sample.holdsOnlyBooleans,
      }));
  }

  async *batches({ columns, positions, details }: ReadRequest): AsyncIterable<TableBatch> {
    const names = columns.map(({ index }) => this.columns[index].name);
    const readers = columns.map((request, at) => {
      const options = this.samples.get(names[at])?.holdsNumbers
        ? { ...this.options, decimalMark: '.' as const }
        : this.options;
      return cellReader(names[at], request, options);
    });
    const wanted = new Set(names);
    const reading = {
      parser: this.parser,
      finder: details ? undefined : this.finder,
      isWanted: (name: string) => wanted.has(name),
      columns: columns.length,
    };
    for await (const rows of jsonRows(this.bytes, this.options, reading)) {
      if (this.mayHaveMoreColumns && this.wanted.length === 0) this.checkFields(rows);
      yield {
        length: rows.length,
        columns: readers.map((reader, at) => ({
          ...this.read(reader, rows, names[at], columns[at]),
          details: details ? this.detailsOf(rows, names[at]) : undefined,
        })),
        startsChunk: false,
        progress: rows.progress,
        positions: positions ? { lines: Float64Array.from(rows.map((row) => rows.lineOf(row))) } : undefined,
      };
    }
    for (const reader of readers) reader.end();
  }

  private sample(name: string, value: unknown, unseen: Set<string>): void {
    if (this.parser.isObject(value)) {
      if (Object.keys(value).length > 0) this.parents.add(name);
      return;
    }
    let sample = this.samples.get(name);
    if (!sample) {
      if (this.samples.size === MOST_COLUMNS) throw new ReadError(`The objects have over ${MOST_COLUMNS} fields.`);
      sample = { cells: [], holdsNumbers: false, holdsOnlyBooleans: true };
      this.samples.set(name, sample);
      unseen.delete(name);
    }
    if (value === null || sample.cells.length === SAMPLE_SIZE) return;
    sample.cells.push(this.parser.cellText(value) as string);
    sample.holdsNumbers ||= this.parser.isNumber(value);
    sample.holdsOnlyBooleans &&= typeof value === 'boolean';
  }

  private detailsOf(rows: JsonRows, name: string): Uint8Array {
    const outer = [...name.matchAll(/\./g)]
      .map(({ index }) => name.slice(0, index))
      .filter((own) => this.parents.has(own));
    return Uint8Array.from({ length: rows.length }, (_, row) => {
      const cells = rows.fieldsOf(row);
      const value = cells.get(name);
      if (value !== undefined) return typeof value === 'string' ? Detail.String : Detail.None;
      const absent = outer.filter((parent) => !this.parser.isObject(cells.get(parent))).length;
      return absent > 0 ? Detail.InNullStructs + absent : Detail.None;
    });
  }

  private checkFields(rows: JsonRows): void {
    for (const row of rows.tellingRows(() => false)) {
      for (const [column, value] of rows.fieldsOf(row)) {
        if (this.samples.has(column) || this.parser.isObject(value)) continue;
        const line = rows.lineOf(row);
        throw new ReadError('This field first appears far down a stream. Save the stream as a file.', { line, column });
      }
    }
  }

  private read(reader: CellReader, rows: JsonRows, column: string, request: ColumnRequest): BatchColumn {
    const lineOf = (row: number): number => rows.lineOf(row);
    const cellOf = (row: number): string | null => this.cellOf(rows, row, column, request);
    // The kernels cannot tell a number from a string, nor an empty string from a null.
    const numbersDiffer = !this.samples.get(column)?.holdsNumbers || Boolean(this.options.null?.length);
    const plain = rows.plainCells(column, [
      ...(readsNumbers(request) && numbersDiffer ? [JsonTrait.Number] : []),
      ...(request.as === 'stored' ? [JsonTrait.EmptyText] : []),
    ]);
    if (plain) return reader.readGrid({ length: rows.length, plain, cell: (row) => cellOf(row) ?? '', lineOf });
    return reader.read(rows.map(cellOf), lineOf);
  }

  private cellOf(rows: JsonRows, row: number, column: string, request: ColumnRequest): string | null {
    const value = rows.valueAt(row, column);
    const text = this.parser.cellText(value);
    // With an exponent, the number 1.234 cannot pass for thousands among strings that have decimal commas.
    if (text?.at(-4) === '.' && readsNumbers(request) && this.parser.isNumber(value) && /\.\d{3}$/.test(text))
      return `${text}e0`;
    // Two keys that differ only in unreadable bytes would become one group.
    if (!text?.includes('\ufffd') || this.options.encoding !== undefined) return text;
    const reason = 'This holds U+FFFD, the mark of unreadable bytes. Name the encoding, as in --encoding windows-1252.';
    throw new ReadError(reason, { line: rows.lineOf(row), column });
  }
}

/** A string of digits is text unless it is asked for as a number, as in Parquet. */
function seemsAsString(cells: readonly string[], options: TextOptions): TableColumn['seems'] {
  const seems = seemsOf(cells, options);
  return seems === 'number' ? 'text' : seems;
}

export async function openJsonLines(bytes: Bytes, options: FileOptions, names: readonly string[]): Promise<Table> {
  const table = new JsonLines(bytes, options, names);
  await table.findColumns();
  return table;
}
