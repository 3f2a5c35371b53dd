import type { ParseResult } from 'papaparse';
import { Failure } from '../../failure.js';

export type Papa = typeof import('papaparse');
export type Row = string[];

/** Stands for the delimiter of a file with one column. The decoder lets no such character through. */
export const NO_DELIMITER = '\0';

const LONGEST_ROW = 1 << 25;

export interface Punctuation {
  readonly delimiter: string;
  /** With `\n`, the `\r` of a Windows line end stays on the last cell, so a file may mix the two. */
  readonly newline: '\n' | '\r';
}

/** Rows, and the line on which the first of them starts. */
export interface Rows {
  readonly rows: Row[];
  readonly firstLine: number;
}

function occurrences(text: string, character: string, end = text.length): number {
  let count = 0;
  for (let at = text.indexOf(character); at >= 0 && at < end; at = text.indexOf(character, at + 1)) count++;
  return count;
}

export function newlineOf(text: string): Punctuation['newline'] {
  return occurrences(text, '\r') > 2 * occurrences(text, '\n') + (text.includes('\r\n') ? 1 : 0) ? '\r' : '\n';
}

/** The line on which a row starts. Quoted cells above it may span lines. */
export function lineOf({ rows, firstLine }: Rows, index: number, newline: string): number {
  let line = firstLine + index;
  for (let above = 0; above < index; above++) for (const cell of rows[above]) line += occurrences(cell, newline);
  return line;
}

/** A cell without its padding. The parser leaves the quotes on a cell that has a space before them. */
export function cellText(cell: string): string {
  const text = cell.trim();
  if (text.length === cell.length || cell[0] !== ' ' || !/^".*"$/s.test(text)) return text;
  return text.slice(1, -1).replaceAll('""', '"').trim();
}

export function isBlank(row: Row): boolean {
  for (const cell of row) {
    const first = cell.charCodeAt(0);
    if ((first > 0x20 && first < 0x7f) || cell.trim() !== '') return false;
  }
  return true;
}

/** The complete rows of `text`. */
export function parseRows(papa: Papa, text: string, punctuation: Punctuation): ParseResult<Row> {
  // Papa Parse's "fast mode" splits each line anew, and is the slower of its two.
  return new papa.Parser({ ...punctuation, fastMode: false }).parse(text, 0, true);
}

/** Cuts text that arrives in pieces into rows, and refuses bad quoting. */
export class RowSplitter {
  private pending = '';
  private retryLength = 0;

  constructor(
    private readonly papa: Papa,
    private readonly punctuation: Punctuation,
    private line: number,
  ) {}

  push(text: string): Rows {
    this.pending += text;
    // Waiting until a long row has doubled keeps the time linear.
    return this.pending.length < this.retryLength ? { rows: [], firstLine: this.line } : this.split();
  }

  end(): Rows {
    const { newline } = this.punctuation;
    if (this.pending !== '' && !this.pending.endsWith(newline)) this.pending += newline;
    const rows = this.split();
    if (this.pending !== '') throw this.badQuote(this.line);
    return rows;
  }

  private split(): Rows {
    const { pending, punctuation } = this;
    const { data, errors, meta } = parseRows(this.papa, pending, punctuation);
    const rows = { rows: data, firstLine: this.line };
    // An error in the unfinished last row may only be the cut between two pieces.
    const faultyRow = errors[0]?.row ?? data.length;
    if (faultyRow < data.length) throw this.badQuote(lineOf(rows, faultyRow, punctuation.newline));
    this.line += pending.includes('"') ? occurrences(pending, punctuation.newline, meta.cursor) : data.length;
    this.pending = pending.slice(meta.cursor);
    this.retryLength = Math.min(2 * this.pending.length, LONGEST_ROW + 1);
    if (this.pending.length > LONGEST_ROW) {
      throw new Failure(`Line ${this.line} starts a row of over ${LONGEST_ROW} characters. Is a quote left open?`);
    }
    return rows;
  }

  private badQuote(line: number): Failure {
    return new Failure(
      `Line ${line} has a quoted cell that is never closed, or that has text after its closing quote.`,
    );
  }
}
