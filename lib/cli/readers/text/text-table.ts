import type { Numbers } from '../../../audit/numbers.js';
import { describe } from '../../../errors.js';
import { Failure, optional } from '../../failure.js';
import { distinctNames } from '../column-names.js';
import type { Key } from '../keys.js';
import type { Source } from '../source.js';
import { type Batch, ReadAgain, type Selection, type Table, type TableColumn, type TextOptions } from '../table.js';
import { DataRowFilter } from './data-rows.js';
import { encodingAdvice, type TextPiece, textOf, UNREADABLE } from './decode.js';
import { findLayout, type Layout } from './layout.js';
import { type DataRows, NumberColumn } from './number-column.js';
import { cellText, newlineOf, type Papa, RowSplitter, type Rows } from './rows.js';
import { isNullText, isNumberText } from './spelling.js';
import { TotalRowGuard } from './total-rows.js';

/** The layout is found in this many characters, or in more if they hold too few lines. */
const HEAD_LENGTH = 1 << 16;
const HEAD_LINES = 20;
const LONGEST_HEAD = 1 << 22;
/** How many cells decide whether a column is numeric. */
const DECIDING_CELLS = 100;

type ReadText = () => AsyncIterable<TextPiece>;

async function headText(readText: ReadText, lines: number): Promise<string> {
  let head = '';
  let lineEnds = 0;
  for await (const { text } of readText()) {
    head += text;
    lineEnds += text.match(/\r\n?|\n/g)?.length ?? 0;
    if (head.length >= (lineEnds >= lines ? HEAD_LENGTH : LONGEST_HEAD)) return head;
  }
  return head + newlineOf(head);
}

class TextTable implements Table {
  readonly columns: TableColumn[];
  readonly advice: string;
  /** Kept from one reading to the next, since they learn their decimal marks. */
  private readonly readers = new Map<number, NumberColumn>();

  constructor(
    private readonly papa: Papa,
    private readonly source: Source,
    private readonly readText: ReadText,
    private readonly layout: Layout,
    private readonly options: TextOptions,
  ) {
    this.columns = distinctNames(layout.names).map((name) => ({ name, type: 'text', holds: 'cells' }));
    this.advice =
      encodingAdvice(layout.names.join()) ??
      (layout.names.length === 1 ? ' If the file has more, name its separator with --delimiter.' : '');
  }

  async *batches(selection: Selection): AsyncIterable<Batch> {
    const filter = new DataRowFilter(this.layout, this.options.skipFooter);
    const isNumeric = new Map<number, boolean>();
    const guards = this.options.keepTotals ? [] : selection.numbers.map(() => new TotalRowGuard());
    const { size } = this.source;
    for await (const { rows, bytesRead } of this.rowsBelowHeader()) {
      const data = filter.take(rows);
      if (data.rows.length === 0) continue;
      const numbers = selection.numbers.map((index) =>
        selection.ifNumeric && this.holdsWords(data, index, isNumeric) ? undefined : this.numbers(data, index),
      );
      this.checkGuesses();
      for (const [at, column] of numbers.entries()) if (column) guards[at]?.add(data, column.floats);
      const keys = selection.keys.map((index) => this.keys(data, index));
      yield { length: data.rows.length, numbers, keys, startsChunk: false, progress: size && bytesRead / size };
    }
    for (const reader of this.readers.values()) reader.end();
    for (const guard of guards) guard.end();
  }

  private async *rowsBelowHeader(): AsyncIterable<{ rows: Rows; bytesRead: number }> {
    const { delimiter, newline, firstDataLine } = this.layout;
    const splitter = new RowSplitter(this.papa, { delimiter, newline }, firstDataLine);
    let linesToSkip = firstDataLine - 1;
    for await (const { text, bytesRead } of this.readText()) {
      let start = 0;
      for (; linesToSkip > 0 && text.includes(newline, start); linesToSkip--) start = text.indexOf(newline, start) + 1;
      if (linesToSkip === 0) yield { rows: splitter.push(text.slice(start)), bytesRead };
    }
    yield { rows: splitter.end(), bytesRead: this.source.size ?? 0 };
  }

  /**
   * A column holds words if most of its first cells do. A few words among numbers are errors, and so is a currency sign
   * in another encoding.
   */
  private holdsWords({ rows }: DataRows, index: number, isNumeric: Map<number, boolean>): boolean {
    if (!isNumeric.has(index)) {
      const cells = rows
        .map((row) => cellText(row[index].replaceAll(UNREADABLE, '')))
        .filter((cell) => !isNullText(cell, this.options.null))
        .slice(0, DECIDING_CELLS);
      if (cells.length > 0) isNumeric.set(index, 2 * cells.filter(isNumberText).length >= cells.length);
    }
    return isNumeric.get(index) === false;
  }

  private numbers(data: DataRows, index: number): Numbers {
    let reader = this.readers.get(index);
    if (!reader) {
      reader = new NumberColumn(this.columns[index].name, index, this.options, this.layout.pointIsUsual);
      this.readers.set(index, reader);
    }
    return reader.read(data);
  }

  private checkGuesses(): void {
    const misread = [...this.readers].filter(([, reader]) => reader.misread);
    if (misread.length === 0) return;
    if (this.source.canReplay) throw new ReadAgain();
    throw new Failure(
      `Column ${describe(this.columns[misread[0][0]].name)} shows its decimal comma only far down, and a pipe ` +
        'cannot be read again. Pass --decimal-mark comma.',
    );
  }

  private keys(data: DataRows, index: number): Key[] {
    return data.rows.map((row, at) => {
      const key = cellText(row[index]);
      const advice = encodingAdvice(key);
      // Two keys that differ only in unreadable bytes would become one group.
      if (advice === undefined || this.options.encoding !== undefined) return key === '' ? null : key;
      const column = describe(this.columns[index].name);
      throw new Failure(`Line ${data.lineOf(at)}, column ${column}: cannot read ${describe(key)}.${advice}`);
    });
  }
}

/** Opens CSV, TSV and the like. `names` are columns that the header is expected to hold. */
export async function openText(source: Source, options: TextOptions, names: readonly string[]): Promise<Table> {
  const papa = await optional('papaparse', async (): Promise<Papa> => require('papaparse'));
  const readText: ReadText = () => textOf(source, options.encoding);
  const head = await headText(readText, HEAD_LINES + (options.headerLine ?? 0));
  return new TextTable(papa, source, readText, findLayout(papa, head, options, names), options);
}
