import { Failure } from '../../failure.js';
import { type Layout, usedWidth } from './layout.js';
import type { DataRows } from './number-column.js';
import { isBlank, lineOf, type Row, type Rows } from './rows.js';

/** Rows that are held back, and their lines. */
interface Held {
  readonly rows: Row[];
  readonly lines: number[];
}

function cells(count: number): string {
  return count === 1 ? '1 cell' : `${count} cells`;
}

/** Picks the data out of the rows below a header: no blank rows, no footer, and every row of one width. */
export class DataRowFilter {
  private held: Held = { rows: [], lines: [] };
  private width?: number;

  constructor(
    private readonly layout: Layout,
    private readonly skipFooter = 0,
  ) {}

  take(parsed: Rows): DataRows {
    const { newline, names } = this.layout;
    const { held } = this;
    // In a file of one column, a blank line between values is how polars and DuckDB write a null.
    const fresh =
      names.length > 1 && parsed.rows.some(isBlank) ? parsed.rows.filter((row) => !isBlank(row)) : parsed.rows;
    const rows = held.rows.length === 0 ? fresh : held.rows.concat(fresh);
    const lineAt = (index: number): number =>
      held.lines[index] ?? lineOf(parsed, parsed.rows.indexOf(rows[index]), newline);
    const end = this.endOfData(rows);
    this.held = { rows: rows.slice(end), lines: this.linesFrom(end, rows, held, parsed) };
    const data = { rows: end === rows.length ? rows : rows.slice(0, end), lineOf: lineAt };
    this.checkWidths(data);
    if ((this.width ?? names.length) < names.length)
      for (const row of data.rows) while (row.length < names.length) row.push('');
    return data;
  }

  /** Where the rows start that would be the footer, or blank lines at the end, if no more rows came. */
  private endOfData(rows: Row[]): number {
    let end = rows.length;
    for (let footer = this.skipFooter; end > 0; end--) {
      if (!isBlank(rows[end - 1]) && footer-- === 0) break;
    }
    return end;
  }

  private linesFrom(start: number, rows: Row[], held: Held, parsed: Rows): number[] {
    const lines = held.lines.slice(start);
    let line = parsed.firstLine;
    for (let at = 0; start + lines.length < rows.length; at++) {
      const row = parsed.rows[at];
      if (row === rows[start + lines.length]) lines.push(line);
      line = lineOf({ rows: [row], firstLine: line }, 1, this.layout.newline);
    }
    return lines;
  }

  private checkWidths(data: DataRows): void {
    const { rows } = data;
    if (rows.length === 0) return;
    const { names } = this.layout;
    // The header or the rows may end in spare delimiters. Rows that differ among themselves have shifted cells.
    this.width ??= rows[0].length >= usedWidth(names) ? rows[0].length : names.length;
    const { width } = this;
    for (let index = 0; index < rows.length; index++) {
      const row = rows[index];
      if (row.length === width && (width <= names.length || usedWidth(row) <= names.length)) continue;
      const expected =
        row.length === width || width === names.length
          ? `the header on line ${this.layout.headerLine} has ${names.length}`
          : `the rows above it have ${width}`;
      const advice =
        row.length < width
          ? 'The file may be cut short. If it ends in N lines of notes, pass --skip-footer N.'
          : 'A cell that holds the delimiter needs quotes.';
      throw new Failure(`Line ${data.lineOf(index)} has ${cells(row.length)}, but ${expected}. ${advice}`);
    }
  }
}
