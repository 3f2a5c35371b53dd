// Gives the lines of a file in batches, each line from whichever lane can read it. Both lanes cut the same batches.

import { isUtf8 } from 'node:buffer';
import { JsonTrait, type Lines, listLinesKernel, unescapeCells } from '../../kernels/native/json.js';
import { type PlainCells, TEXT_SLACK } from '../../kernels/native/text.js';
import type { Bytes } from '../bytes.js';
import { ReadError } from '../read-error.js';
import type { TextOptions } from '../table.js';
import { BatchMemory } from '../text/batch-memory.js';
import { UNQUOTED } from '../text/cell-reader.js';
import { TextWindow } from '../text/window.js';
import type { FieldFinder, Found } from './field-finder.js';
import type { Fields, JsonParser } from './json-parser.js';

const LONGEST_LINE = 1 << 25;
const [QUOTE, BRACE, NEWLINE] = Buffer.from('"{\n');

/** The bytes of a batch. */
export const jsonSpans = { least: 1 << 16, most: 1 << 21 };
/** A batch also ends at so many cells, since each row has one for every field that it lacks. */
const BATCH_CELLS = 1 << 20;
const BATCH_LINES = { least: 1 << 8, most: 1 << 15 };

export interface JsonReading {
  readonly parser: JsonParser;
  /** Without one, every line is parsed. */
  readonly finder: FieldFinder | undefined;
  /** It is asked again for each batch. */
  isWanted(name: string): boolean;
  /** Of a reading to the end. Without them, the first batches are short. */
  readonly columns?: number;
}

function isReadable(text: Buffer): boolean {
  return isUtf8(text) && !text.includes('\ufffd');
}

/** Lines that are not blank. They last until the next are asked for. */
export class JsonRows {
  length: number;
  /** That of the line after the last row. */
  readonly fault?: unknown;
  /** Each row's position among the lines, and its fields if it has been parsed, unless all lines are plain. */
  private readonly mixed?: { readonly at: number; readonly fields?: Fields }[];
  private isReadable?: boolean;

  constructor(
    private readonly lines: Lines,
    private readonly firstLine: number,
    private readonly found: Found | undefined,
    private readonly reading: JsonReading,
    private readonly memory: BatchMemory,
    /** Of a stream, up to the end of these lines. */
    readonly bytesRead: number,
    readonly progress: number | undefined,
  ) {
    this.length = lines.count;
    if (found?.oddLines === 0) return;
    this.mixed = [];
    try {
      for (let at = 0; at < lines.count; at++) {
        const text = found?.areOdd[at] === 0 ? undefined : this.textAt(at);
        if (text?.trim() === '') continue;
        const fields = text === undefined ? undefined : reading.parser.fieldsOf(text, firstLine + at);
        if (fields) reading.finder?.learn(fields, reading.parser);
        this.mixed.push({ at, fields });
      }
    } catch (error) {
      this.fault = error;
    }
    this.length = this.mixed.length;
  }

  map<Result>(resultOf: (row: number) => Result): Result[] {
    return Array.from({ length: this.length }, (_, row) => resultOf(row));
  }

  lineOf(row: number): number {
    return this.firstLine + this.positionOf(row);
  }

  fieldsOf(row: number): Fields {
    return (
      this.mixed?.[row].fields ?? this.reading.parser.fieldsOf(this.textAt(this.positionOf(row)), this.lineOf(row))
    );
  }

  /** Of a wanted field. */
  valueAt(row: number, name: string): unknown {
    const fields = this.mixed?.[row].fields;
    if (fields) return fields.get(name);
    const { text } = this.lines;
    const [start, end] = this.boundsOf(row, name);
    if (text[start - 1] !== QUOTE)
      return start < end ? this.reading.parser.valueIn(text.toString('utf8', start, end)) : null;
    const written = text.toString('utf8', start, end);
    return written.includes('\\') ? this.reading.parser.valueIn(`"${written}"`) : written;
  }

  /** The rows that could have a new field, or a value in one that is still wanted when the row's turn comes. */
  *tellingRows(isWanted: (name: string) => boolean): Iterable<number> {
    const columns = [...(this.found?.columns.keys() ?? [])];
    let names = columns.filter((name) => this.hasTrait(name, JsonTrait.Value) && isWanted(name));
    const hasValue = (row: number, name: string): boolean => {
      const [start, end] = this.boundsOf(row, name);
      return this.lines.text[start - 1] === QUOTE || (start < end && this.lines.text[start] !== BRACE);
    };
    for (let row = 0; row < this.length && (this.mixed || names.length > 0); row++) {
      if (!this.mixed?.[row].fields && !names.some((name) => hasValue(row, name))) continue;
      yield row;
      names = names.filter(isWanted);
    }
  }

  /** A wanted field for the kernels, if all lines are plain and its cells lack some traits. It lasts until the next. */
  plainCells(name: string, unfit: readonly JsonTrait[]): PlainCells | undefined {
    const { found, length: rows } = this;
    const { text, size } = this.lines;
    const column = found?.columns.get(name);
    if (!found || column === undefined || this.mixed) return undefined;
    if ([JsonTrait.Nested, ...unfit].some((trait) => this.hasTrait(name, trait))) return undefined;
    const starts = found.bounds.subarray(2 * column * rows);
    const cells = { text, size, rows, starts, width: 2, stride: 2, punctuation: UNQUOTED };
    if (this.hasTrait(name, JsonTrait.Escaped)) return this.unescaped(cells);
    if (!this.hasTrait(name, JsonTrait.BeyondAscii)) return cells;
    this.isReadable ??= isReadable(text.subarray(0, size));
    return this.isReadable ? cells : undefined;
  }

  private unescaped(cells: PlainCells): PlainCells | undefined {
    const text = Buffer.from(this.memory.scratch(cells.size + TEXT_SLACK).buffer);
    const starts = this.memory.take(Uint32Array, 2 * cells.rows + 1);
    const size = unescapeCells(cells, text, starts);
    return size >= 0 && isReadable(text.subarray(0, size)) ? { ...cells, text, size, starts } : undefined;
  }

  private positionOf(row: number): number {
    return this.mixed ? this.mixed[row].at : row;
  }

  private textAt(position: number): string {
    const { text, starts } = this.lines;
    const end = starts[position + 1];
    return text.toString('utf8', starts[position], text[end - 1] === NEWLINE ? end - 1 : end);
  }

  private boundsOf(row: number, name: string): [start: number, end: number] {
    const column = this.found?.columns.get(name);
    if (!this.found || column === undefined) return [0, 0];
    const at = 2 * (column * this.lines.count + this.positionOf(row));
    return [this.found.bounds[at], this.found.bounds[at + 1] - 1];
  }

  private hasTrait(name: string, trait: JsonTrait): boolean {
    const { traits, columns } = this.found as Found;
    return (traits[columns.get(name) as number] & (1 << trait)) !== 0;
  }
}

/** Holds whole lines of about `span` bytes, or more if one line needs them. Gives their size. */
async function holdLines(window: TextWindow, span: number, line: number): Promise<number> {
  for (let size = span; ; size *= 2) {
    await window.fill(size + 1);
    if (window.held <= size) return window.held;
    const end = window.view(size).lastIndexOf(NEWLINE) + 1;
    if (end > 0) return end;
    if (size >= LONGEST_LINE && window.view(size + 1).toString().length > LONGEST_LINE) {
      throw new ReadError(`The line has over ${LONGEST_LINE} characters.`, { line });
    }
  }
}

/** An error comes after all the rows above it. */
export async function* jsonRows(bytes: Bytes, options: TextOptions, reading: JsonReading): AsyncIterable<JsonRows> {
  const { finder, columns } = reading;
  const window = await TextWindow.open(bytes, options.encoding);
  const memory = new BatchMemory('transient');
  const starts = new Uint32Array(BATCH_LINES.most + 1);
  let span = columns === undefined ? jsonSpans.least : jsonSpans.most;
  try {
    for (let line = 1; ; span = Math.min(2 * span, jsonSpans.most)) {
      const held = await holdLines(window, span, line);
      if (held === 0) return;
      const { text, progress } = window;
      const wanted = finder?.names.filter(reading.isWanted) ?? [];
      const fitting = Math.floor(BATCH_CELLS / (columns ?? wanted.length));
      const most = Math.min(Math.max(fitting, BATCH_LINES.least), BATCH_LINES.most);
      const count = listLinesKernel(held)({ text, size: held }, most, starts);
      const lines = { text, size: starts[count], count, starts };
      memory.beginBatch();
      const found = finder?.find(lines, wanted, memory);
      const rows = new JsonRows(lines, line, found, reading, memory, window.streamedBefore(lines.size), progress);
      if (rows.length > 0) yield rows;
      if (rows.fault) throw rows.fault;
      window.consume(lines.size);
      line += count;
    }
  } finally {
    await window.close();
  }
}
