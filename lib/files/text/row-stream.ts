// Gives the rows below the header in order, from whichever lane can read them.

import { ReadError } from '../read-error.js';
import type { Note } from '../table.js';
import type { TextLayout } from './layout.js';
import { PlainSplitter } from './plain-rows.js';
import { type Cursor, RecordParser, type TextRecord } from './records.js';
import { type FooterFrom, LONGEST_ROW, noteOf, RowRules } from './row-rules.js';
import { footerAmong, LONGEST_ADVISED_FOOTER, NO_FOOTER, type ParsedRow, ParsedRows, type Rows } from './rows.js';
import type { TextWindow } from './window.js';

/** The bytes that each lane takes at a time. An odd row shortens the first, and many of them lengthen the second. */
export const stretches = {
  plain: { least: 1 << 14, most: 1 << 22 },
  parsed: { least: 1 << 9, most: 1 << 17 },
};
/** Each column of a batch costs some microseconds, which few rows would not earn back. */
const COLUMNS_OF_A_STRETCH = 512;
const MOST_WIDENING = 8;
const MOST_PARSED_ROWS = 1 << 13;

export class RowStream {
  /** The rows that `skipFooter` left out, once all have been read. */
  footer: Note[] = [];
  private readonly rules: RowRules;
  private readonly parser: RecordParser;
  private readonly splitter: PlainSplitter | undefined;
  private readonly cursor: Cursor;
  private readonly hasOneColumn: boolean;
  private waiting: TextRecord[] = [];

  /** The fast lane leaves a row to the other if it has one of the `watched` cells. */
  constructor(
    private readonly window: TextWindow,
    { dialect, names, firstLine, firstRow, sample }: TextLayout,
    private readonly skipFooter: number,
    watched: readonly string[],
  ) {
    const rules = new RowRules(dialect, names, firstLine.line, sample);
    const { width, leastWidth, mostWidth, namedWidth } = rules;
    this.rules = rules;
    this.parser = new RecordParser(dialect, (count) => rules.fits(count));
    this.hasOneColumn = names.length === 1;
    // The kernels take a blank line for a row of one empty cell.
    if (width > 1 || this.hasOneColumn) {
      this.splitter = PlainSplitter.open(
        dialect,
        { width, leastWidth, mostWidth, namedWidth, words: [...rules.headerCells, ...watched] },
        this.parser,
      );
    }
    this.cursor = { ...firstRow };
  }

  /** An error comes after all the rows above it, so the first in the file is the one that is raised. */
  async *rows(columnsRead: number): AsyncIterable<Rows> {
    const { window, cursor, splitter } = this;
    const { parsed } = stretches;
    const widening = Math.min(Math.ceil((columnsRead + 1) / COLUMNS_OF_A_STRETCH), MOST_WIDENING);
    const plain = { ...stretches.plain, most: stretches.plain.most * widening };
    const waitingRows = this.skipFooter + LONGEST_ADVISED_FOOTER;
    await window.fill(cursor.offset - window.position);
    window.consume(cursor.offset - window.position);
    let plainSpan = plain.most;
    let parsedSpan = splitter ? parsed.least : parsed.most;
    while (window.held > 0 || !window.holdsEnd) {
      const run = await splitter?.split(window, plainSpan, cursor, this.skipFooter);
      const plainBytes = run?.rows?.size ?? 0;
      if (run?.rows) {
        if (this.waiting.length > 0) yield* this.checked(this.waiting.splice(0), NO_FOOTER);
        if (cursor.blanks > 0)
          yield* this.nulls({ blanksBefore: cursor.blanks, line: cursor.line, start: cursor.offset });
        yield run.rows;
        window.consume(plainBytes);
        Object.assign(cursor, { line: cursor.line + run.rows.lines, offset: window.position, blanks: 0 });
      }
      if (run && !run.metOddRow && (run.rows || plainSpan < plain.most)) {
        plainSpan = Math.min(2 * plainSpan, plain.most);
        continue;
      }
      // It passes all that the fast lane has seen and left, so that no byte is split twice in vain.
      const leftEnd = window.position + (run?.leftBytes ?? 0);
      do {
        await this.parse(Math.min(leftEnd - window.position + parsedSpan, parsed.most));
        yield* this.checked(this.waiting.splice(0, this.waiting.length - waitingRows), NO_FOOTER);
      } while (window.position < leftEnd);
      if (run?.metOddRow) plainSpan = Math.min(Math.max(2 * plainBytes, plain.least), plain.most);
      else plainSpan = plain.least;
      parsedSpan = plainBytes > parsedSpan ? parsed.least : Math.min(2 * parsedSpan, parsed.most);
    }
    splitter?.close();
    yield* this.lastRows();
  }

  /** Parses about `span` bytes, or more if one row needs them. */
  private async parse(span: number): Promise<void> {
    const { window, cursor } = this;
    for (let size = span; cursor.offset === window.position; size = Math.min(2 * size, LONGEST_ROW)) {
      await window.fill(size + 1);
      if (window.held === 0) return;
      const bytes = window.view(size);
      const isLast = window.held <= size;
      let records = this.parser.parse(bytes, cursor, { most: MOST_PARSED_ROWS, isLast });
      if (size === LONGEST_ROW && cursor.offset === window.position) {
        // A quote that stays open for so long is never closed.
        records = this.parser.parse(bytes, cursor, { most: 1, isLast: true });
        if (cursor.offset - window.position === size) {
          throw new ReadError(`The row has over ${LONGEST_ROW} bytes.`, { line: records[0]?.line ?? cursor.line - 1 });
        }
      }
      for (const record of records) this.waiting.push(record);
    }
    window.consume(cursor.offset - window.position);
  }

  private *lastRows(): Iterable<Rows> {
    const records = this.waiting;
    const footer = records.splice(Math.max(0, records.length - this.skipFooter));
    this.footer = footer.map(noteOf);
    yield* this.checked(records, footerAmong(new ParsedRows(records, NO_FOOTER), footer.length));
  }

  private *checked(records: readonly TextRecord[], footerFrom: FooterFrom): Iterable<Rows> {
    let rows: ParsedRow[] = [];
    let fault: ReadError | undefined;
    for (const record of records) {
      if (this.hasOneColumn && record.blanksBefore > MOST_PARSED_ROWS) {
        if (rows.length > 0) yield new ParsedRows(rows, footerFrom);
        rows = [];
        yield* this.nulls(record);
      } else if (this.hasOneColumn) {
        for (let above = record.blanksBefore; above > 0; above--) rows.push(blankRow(record, above));
      }
      fault = this.rules.faultOf(record, footerFrom);
      if (fault) break;
      rows.push(record);
    }
    if (rows.length > 0) yield new ParsedRows(rows, footerFrom);
    if (fault) throw fault;
  }

  /** In a file of one column, a blank line above a value is how polars and DuckDB write a null. */
  private *nulls(next: AfterBlanks): Iterable<Rows> {
    for (let above = this.hasOneColumn ? next.blanksBefore : 0; above > 0; ) {
      const rows: ParsedRow[] = [];
      while (above > 0 && rows.length < MOST_PARSED_ROWS) rows.push(blankRow(next, above--));
      yield new ParsedRows(rows, NO_FOOTER);
    }
  }
}

type AfterBlanks = Pick<TextRecord, 'blanksBefore' | 'line' | 'start'>;

const NO_CELLS: readonly string[] = [];

/** Its end is as if each blank line had one byte. */
function blankRow({ line, start }: AfterBlanks, above: number): ParsedRow {
  return { cells: NO_CELLS, line: line - above, start: start - above, end: start - above + 1 };
}
