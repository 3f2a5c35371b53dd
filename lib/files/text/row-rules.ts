// What a record below the header must be to count as a row. The kernels stop at any row that could break a rule.

import { describe } from '../../errors.js';
import { ReadError } from '../read-error.js';
import type { Note } from '../table.js';
import { isYear, usedWidth } from './header.js';
import type { Dialect, TextRecord } from './records.js';
import type { Sample } from './sample.js';
import { isAmount } from './spelling.js';

/** In bytes. */
export const LONGEST_ROW = 1 << 25;

/** How many rows `--skip-footer` must leave out to drop a line, if that would drop no number below it. */
export type FooterFrom = (line: number) => number | undefined;

export function noteOf({ line, text }: TextRecord): Note {
  return { line, text: text.toWellFormed() };
}

export function badQuote({ line }: TextRecord): ReadError {
  return new ReadError(
    'A quoted cell is never closed, or has text after its closing quote. ' +
      "If the file is whole, and quotes in it are plain text, pass --quote ''.",
    { line },
  );
}

function countCells(count: number): string {
  return count === 1 ? '1 cell' : `${count} cells`;
}

/** As the kernels compare: only ASCII letters lose their case. */
function folded(cell: string): string {
  return cell.trim().replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
}

export class RowRules {
  /** The cells that a row usually has. The header or the rows may end in spare delimiters. */
  readonly width: number;
  /** Rows that are wider than the header must agree among themselves. */
  readonly leastWidth: number;
  readonly mostWidth: number;
  /** The cells up to the last one that has a name. */
  readonly namedWidth: number;
  /** A row that has all of these is the header again. They leave out years and the like, unless there is no more. */
  private readonly headerWords: readonly string[];
  /** The columns that years head, if there are several. A row with those years heads another table. */
  private readonly yearColumns: readonly number[];

  constructor(
    private readonly dialect: Dialect,
    private readonly names: readonly string[],
    private readonly headerLine: number,
    sample: Sample<TextRecord>,
  ) {
    this.namedWidth = usedWidth(names) || names.length;
    const first = sample.at(0)?.cells.length ?? 0;
    // If every row could have split a number such as 1,234, their empty last cells may not be spare.
    const isSpare = ({ cells }: TextRecord): boolean => !cells.some((_, at) => this.splitsNumber(cells, at));
    this.width = first >= this.namedWidth && (first <= names.length || sample.find(isSpare)) ? first : names.length;
    this.leastWidth = this.width > names.length ? this.width : this.namedWidth;
    this.mostWidth = Math.max(this.width, names.length);
    const named = names.filter(Boolean).map(folded);
    const words = named.filter((name) => !isAmount(name));
    // pandas calls a lone column 0, which adds nothing.
    this.headerWords = words.length > 0 ? words : named.join() === '0' ? [] : named;
    const years = [...names.keys()].filter((at) => isYear(names[at]));
    this.yearColumns = years.length > 1 ? years : [];
  }

  /** Every repeated header has one of these cells, or one that starts so. */
  get headerCells(): string[] {
    const year = this.yearColumns.slice(0, 1).map((at) => this.names[at]);
    const { quote, escape: escapeSign = '\\' } = this.dialect;
    return [...this.headerWords.slice(0, 1), ...year].flatMap((word) => {
      // From a quote or an escape on, it can be written in several ways.
      const at = word.split('').findIndex((character) => character === quote || character === escapeSign);
      return at < 0 ? [word] : [word.slice(0, at + 1), word.slice(0, at) + escapeSign];
    });
  }

  /** Whether a row may have so many cells. */
  fits(count: number): boolean {
    return count >= this.leastWidth && count <= this.mostWidth;
  }

  faultOf(record: TextRecord, footerFrom: FooterFrom): ReadError | undefined {
    const { cells, line, text } = record;
    if (record.hasBadQuote) return badQuote(record);
    const reason =
      (text.includes('\0\0') ? 'The line holds a run of NUL bytes, so the file is damaged.' : undefined) ??
      this.widthFault(record, footerFrom) ??
      this.swallowedRows(record) ??
      (this.isHeader(cells) ? 'The header is repeated here, as when files are joined: remove the line.' : undefined);
    return reason === undefined ? undefined : new ReadError(reason, { line });
  }

  /** Whether the cell at `at` and the one before it could be a number that was written without quotes. */
  private splitsNumber(cells: readonly string[], at: number): boolean {
    if (this.dialect.delimiter !== ',' || at === 0 || !/^\d/.test(cells[at] ?? '')) return false;
    return /\d$/.test(cells[at - 1]) && isAmount(`${cells[at - 1]},${cells[at]}`);
  }

  private widthFault({ cells, line }: TextRecord, footerFrom: FooterFrom): string | undefined {
    const { names, namedWidth, width } = this;
    if (this.fits(cells.length) && usedWidth(cells) <= names.length) {
      if (!this.splitsNumber(cells, namedWidth)) return undefined;
      const number = describe(`${cells[namedWidth - 1]},${cells[namedWidth]}`);
      return `${number} runs into a column with no name. Put it in quotes if it is one number, or else name the column.`;
    }
    const expected =
      width > names.length && cells.length !== width
        ? `the rows above it have ${width}`
        : `the header on line ${this.headerLine} has ${names.length}`;
    const found = `The row has ${countCells(cells.length)}, but ${expected}.`;
    const footer = cells.some(isAmount) ? undefined : footerFrom(line);
    const advice = footer === undefined ? '' : ` If the file ends in notes, pass --skip-footer ${footer}.`;
    const isShort = cells.length < width;
    return `${found} ${isShort ? 'The file may be cut short.' : 'A cell that holds the delimiter needs quotes.'}${advice}`;
  }

  /** Two stray quotes, such as inch marks, make one cell of all the rows between them. */
  private swallowedRows({ text, line, nextLine }: TextRecord): string | undefined {
    const { delimiter, newline, isChosen } = this.dialect;
    if (isChosen || nextLine === line + 1) return undefined;
    const lines = text.split(newline).filter((one) => one !== '' && one !== '\r');
    const rows = lines.map((one) => one.split(delimiter));
    if (rows[0].length !== this.width || rows[1]?.length !== this.width) return undefined;
    const whole = rows.filter((cells) => cells.length === this.width);
    if (!rows[0].some((_, at) => whole.filter((cells) => isAmount(cells[at])).length > 1)) return undefined;
    return (
      `A quoted cell runs on to line ${nextLine - 1}, over lines that could be rows. ` +
      `If quotes in this file are plain text, pass --quote ''.`
    );
  }

  private isHeader(cells: readonly string[]): boolean {
    const { yearColumns, names } = this;
    if (yearColumns.length > 0 && yearColumns.every((at) => cells[at]?.trim() === names[at])) return true;
    const [first] = this.headerWords;
    const isFirst = (cell: string): boolean => cell.trim().length === first.length && folded(cell) === first;
    if (first === undefined || !cells.some(isFirst)) return false;
    const found = new Set(cells.map(folded));
    return this.headerWords.every((word) => found.has(word));
  }
}
