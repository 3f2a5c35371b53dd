// Cuts lines into cells. This is what a file means; the native kernels only take the rows on which they must agree.

import { optional } from '../optional.js';
import { utf8Text } from './decode.js';

type Papa = typeof import('papaparse');

/** Stands for the delimiter of a file with one column. */
export const NO_DELIMITER = '\0';

export interface Dialect {
  readonly delimiter: string;
  /** With `\n`, a `\r` before it is part of the line end, so a file may mix the two. */
  readonly newline: '\n' | '\r';
  /** `''` if cells are never quoted. */
  readonly quote: string;
  /** Absent if a quote inside a cell is only ever doubled. */
  readonly escape?: string | undefined;
  /** Whether the user named the quote or the escape, so that no other way of quoting is tried. */
  readonly isChosen: boolean;
}

/** A line that is not blank, or several if a quoted cell spans them. */
export interface TextRecord {
  readonly cells: readonly string[];
  /** As written, without its last line end. */
  readonly text: string;
  readonly line: number;
  readonly nextLine: number;
  /** Offsets in bytes. */
  readonly start: number;
  readonly end: number;
  readonly blanksBefore: number;
  /** Set if no way of quoting makes sense of the line, which is then cut at every delimiter. */
  readonly hasBadQuote: boolean;
}

/** Where the next record starts. */
export interface Cursor {
  line: number;
  offset: number;
  blanks: number;
}

/** The cells of the text up to `end`, which is just past a line end. */
interface Cut {
  readonly cells: string[];
  readonly end: number;
  readonly hasBadQuote?: boolean;
}

/** Stand in for an escaped quote and an escaped escape. They are as long, and no text holds them. */
const HIDDEN_QUOTE = '\udc01\udc01';
const HIDDEN_ESCAPE = '\udc02\udc02';

function loadPapa(): Papa {
  // Its smaller build loads in half the time.
  return optional('papaparse/papaparse.min.js');
}

export function isBlank(cells: readonly string[]): boolean {
  return cells.every((cell) => cell.trim() === '');
}

function occurrences(text: string, character: string): number {
  let count = 0;
  for (let at = text.indexOf(character); at >= 0; at = text.indexOf(character, at + 1)) count++;
  return count;
}

export function newlineOf(text: string): Dialect['newline'] {
  if (!text.includes('\r')) return '\n';
  return occurrences(text, '\r') > 2 * occurrences(text, '\n') + (text.includes('\r\n') ? 1 : 0) ? '\r' : '\n';
}

export function withoutQuotes(quoted: string, quote: string): string {
  const text = quoted.slice(1, -1);
  return text.includes(quote) ? text.replaceAll(quote + quote, () => quote) : text;
}

/** Quotes with a space before them do not hide delimiters, but are no part of the cell. */
export function withoutLateQuotes(cell: string, quote: string): string {
  if (cell[0] !== ' ' || !cell.includes(` ${quote}`)) return cell;
  const text = cell.trim();
  if (text.length < 2 || !text.startsWith(quote) || !text.endsWith(quote)) return cell;
  return withoutQuotes(text, quote);
}

/** The cells of a line whose quotes all stand around cells or are doubled in them. Most files then need no parser. */
function wellQuotedCells(line: string, { delimiter, quote }: Dialect): string[] | undefined {
  const cells: string[] = [];
  for (let start = 0, end = -1; end < line.length; start = end + delimiter.length) {
    if (line[start] === quote) {
      end = line.indexOf(quote, start + 1) + 1;
      while (end > 0 && line[end] === quote) end = line.indexOf(quote, end + 1) + 1;
      if (end === 0 || (end < line.length && !line.startsWith(delimiter, end))) return undefined;
      cells.push(withoutQuotes(line.slice(start, end), quote));
    } else {
      end = line.indexOf(delimiter, start);
      if (end < 0) end = line.length;
      const cell = line.slice(start, end);
      if (cell.includes(quote)) return undefined;
      cells.push(cell);
    }
  }
  return cells;
}

export class RecordParser {
  private parser?: InstanceType<Papa['Parser']>;

  /** `fits` says whether a row may have so many cells. */
  constructor(
    private readonly dialect: Dialect,
    private readonly fits: (width: number) => boolean = () => true,
  ) {}

  /**
   * Gives at most `most` records from the start of `bytes`, and moves the cursor past them. A record that may go on
   * beyond the bytes is left, unless they are the last.
   */
  parse(bytes: Buffer, cursor: Cursor, { most, isLast }: { most: number; isLast: boolean }): TextRecord[] {
    const { newline } = this.dialect;
    const size = isLast ? bytes.length : bytes.lastIndexOf(newline) + 1;
    let text = utf8Text(bytes, 0, size);
    const hasOneByteCharacters = text.length === size;
    if (size > 0 && !text.endsWith(newline)) text += newline;

    const records: TextRecord[] = [];
    const base = cursor.offset;
    for (let at = 0; at < text.length && records.length < most; ) {
      // A column of nulls can have millions of empty lines.
      if (text[at] === newline) {
        at++;
        cursor.line++;
        cursor.offset++;
        cursor.blanks++;
        continue;
      }
      const cut = this.cut(text, at, isLast);
      if (!cut) break;
      const written = this.withoutLineEnd(text.slice(at, cut.end));
      const { line, offset: start, blanks: blanksBefore } = cursor;
      const lines = 1 + occurrences(written, newline);
      let end = hasOneByteCharacters ? Math.min(cut.end, size) : start - base;
      for (let left = hasOneByteCharacters ? 0 : lines; left > 0; left--) end = bytes.indexOf(newline, end) + 1 || size;
      cursor.line += lines;
      cursor.offset = base + end;
      at = cut.end;
      const { cells, hasBadQuote = false } = cut;
      if (isBlank(cells)) {
        cursor.blanks++;
        continue;
      }
      cursor.blanks = 0;
      const nextLine = cursor.line;
      records.push({ cells, text: written, line, nextLine, start, end: cursor.offset, blanksBefore, hasBadQuote });
    }
    return records;
  }

  private needsParser(text: string): boolean {
    const { quote, escape: escapeSign = quote } = this.dialect;
    return quote !== '' && (text.includes(quote) || text.includes(escapeSign));
  }

  private withoutLineEnd(lines: string): string {
    return lines.slice(0, lines.endsWith('\r\n') ? -2 : -1);
  }

  /**
   * A row is read by RFC 4180 if that gives it the table's width. Otherwise it may be as Spark writes it, with
   * backslashes before quotes, or as TSV is, with quotes that mean nothing. No row has a say in how another is read.
   */
  private cut(text: string, at: number, isLast: boolean): Cut | undefined {
    const { delimiter, newline, quote, escape: escapeSign, isChosen } = this.dialect;
    const end = text.indexOf(newline, at) + 1;
    const line = this.withoutLineEnd(text.slice(at, end));
    if (!this.needsParser(line)) return { cells: line.split(delimiter), end };

    const cells = escapeSign ? undefined : wellQuotedCells(line, this.dialect);
    const usual = cells ? { cells, end } : this.cutQuoted(text, at, escapeSign);
    if (usual === 'unfinished' && !isLast) return undefined;
    if (typeof usual !== 'string' && this.fits(usual.cells.length)) return usual;
    const literal = { cells: line.split(delimiter), end };
    if (!isChosen) {
      const escaped = line.includes(`\\${quote}`) ? this.cutQuoted(text, at, '\\') : 'bad';
      if (escaped === 'unfinished' && !isLast) return undefined;
      if (typeof escaped !== 'string' && this.fits(escaped.cells.length)) return escaped;
      if (delimiter === '\t' && this.fits(literal.cells.length)) return literal;
    }
    return typeof usual === 'string' ? { ...literal, hasBadQuote: true } : usual;
  }

  private cutQuoted(text: string, at: number, escapeSign: string | undefined): Cut | 'bad' | 'unfinished' {
    const { newline } = this.dialect;
    for (let end = text.indexOf(newline, at) + 1; ; ) {
      const lines = text.slice(at, end);
      const found = this.firstRow(this.withoutLineEnd(lines), escapeSign);
      if (found === 'bad') return found;
      if (found !== 'unfinished') {
        if (found.end > this.withoutLineEnd(lines).length) return { cells: found.cells, end };
        // Once more on its own lines, so that its last cell loses the \r.
        end = at + found.end;
      } else if (end === text.length) return found;
      else end = text.indexOf(newline, Math.min(end + lines.length, text.length - 1)) + 1;
    }
  }

  private firstRow(lines: string, escapeSign: string | undefined): Cut | 'bad' | 'unfinished' {
    const { delimiter, newline, quote } = this.dialect;
    this.parser ??= new (loadPapa().Parser)({ delimiter, newline, quoteChar: quote, preview: 1, fastMode: false });
    // Papa Parse's own escape takes the closing quote of "C:\\" for an escaped one.
    const hidden = escapeSign
      ? lines.replaceAll(escapeSign + escapeSign, HIDDEN_ESCAPE).replaceAll(escapeSign + quote, HIDDEN_QUOTE)
      : lines;
    const { data, errors, meta } = this.parser.parse(hidden + newline, 0, true);
    if (errors.length > 0) return 'bad';
    if (data.length === 0) return 'unfinished';
    let cells: string[] = data[0];
    if (hidden.includes(` ${quote}`)) {
      const wasUnquoted = (cell: string): boolean => hidden.startsWith(cell) || hidden.includes(delimiter + cell);
      cells = cells.map((cell) => (wasUnquoted(cell) ? withoutLateQuotes(cell, quote) : cell));
    }
    if (escapeSign) {
      cells = cells.map((cell) =>
        cell.replaceAll(HIDDEN_QUOTE, () => quote).replaceAll(HIDDEN_ESCAPE, () => escapeSign),
      );
    }
    return { cells, end: meta.cursor };
  }
}
