// The fast lane's rows: the text stays as it is, and a kernel finds where the cells start.

import { routing } from '../../kernels/backend.js';
import {
  type Delimited,
  escapeOf,
  type PlainCells,
  type Punctuation,
  Quoting,
  type Split,
  SplitMemory,
  splitRows,
  type Unread,
  type Watch,
  wordList,
} from '../../kernels/native/text.js';
import type { Positions } from '../table.js';
import { utf8Text } from './decode.js';
import { type Cursor, type Dialect, type RecordParser, withoutLateQuotes, withoutQuotes } from './records.js';
import type { FooterFrom } from './row-rules.js';
import { footerAmong, LONGEST_ADVISED_FOOTER, NO_FOOTER, type Rows } from './rows.js';
import type { TextWindow } from './window.js';

const CARRIAGE_RETURN = 0x0d;
/** What `trim` removes beyond ASCII. The kernels stop at a cell that starts with one, so they need not know them. */
const WIDE_SPACES = [
  ...'\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000\ufeff',
];

/** With its quotes. */
function writtenCell({ text, starts, width, stride }: PlainCells, row: number, column: number): string {
  const start = starts[row * stride + column];
  let end = starts[row * stride + column + 1] - 1;
  if (column === width - 1 && end > start && text[end - 1] === CARRIAGE_RETURN) end--;
  return start < end ? utf8Text(text, start, end) : '';
}

function quotingOf(cells: PlainCells, row: number): Quoting {
  return cells.quotings?.[startOf(cells, row)] ?? Quoting.Doubled;
}

/** Its escapes stay. */
function cellOf(cells: PlainCells, row: number, column: number): string {
  const written = writtenCell(cells, row, column);
  if (quotingOf(cells, row) === Quoting.Literal) return written;
  const quote = String.fromCharCode(cells.punctuation.quote);
  return written[0] === quote ? withoutQuotes(written, quote) : withoutLateQuotes(written, quote);
}

/** Only in a file of one column is such a line a row. */
function isBlankLine(cells: PlainCells, row: number): boolean {
  return cells.width === 1 && cellOf(cells, row, 0).trim() === '';
}

function startOf({ starts, stride }: PlainCells, row: number): number {
  return starts[row * stride];
}

function linesBetween({ text, punctuation }: Delimited, start: number, end: number): number {
  let lines = 0;
  for (let at = start; at < end; at++) if (text[at] === punctuation.newline) lines++;
  return lines;
}

/** They last until the window is next filled. */
export class PlainRows implements Rows {
  readonly length: number;
  readonly footerFrom: FooterFrom;
  private counted = { bytes: 0, lines: 0 };
  private parsed?: { readonly row: number; readonly cells: readonly string[] };

  constructor(
    readonly plain: PlainCells,
    private readonly start: Readonly<Cursor>,
    readonly lines: number,
    private readonly parser: RecordParser,
    areLast: boolean,
  ) {
    this.length = plain.rows;
    this.footerFrom = areLast ? footerAmong(this, 0) : NO_FOOTER;
  }

  /** In bytes. */
  get size(): number {
    return startOf(this.plain, this.length);
  }

  cell(row: number, column: number): string {
    const { plain } = this;
    if (column >= plain.width || isBlankLine(plain, row)) return '';
    const cell = cellOf(plain, row, column);
    const isEscaped = quotingOf(plain, row) === Quoting.Escaped;
    return isEscaped && cell.includes(String.fromCharCode(escapeOf(plain.punctuation)))
      ? this.parse(row)[column]
      : cell;
  }

  cellsOf(row: number): string[] {
    return Array.from({ length: this.plain.width }, (_, column) => this.cell(row, column));
  }

  lineOf(row: number): number {
    if (this.lines === this.length) return this.start.line + row;
    const { plain, size } = this;
    const bytes = startOf(plain, row);
    const from = bytes < this.counted.bytes ? { bytes: 0, lines: 0 } : this.counted;
    if (size - bytes < bytes - from.bytes) return this.start.line + this.lines - linesBetween(plain, bytes, size);
    this.counted = { bytes, lines: from.lines + linesBetween(plain, from.bytes, bytes) };
    return this.start.line + this.counted.lines;
  }

  positions(): Positions {
    const { starts, width, stride } = this.plain;
    const lines = new Float64Array(this.length);
    const ends = new Float64Array(this.length);
    for (let row = 0; row < this.length; row++) {
      lines[row] = this.lineOf(row);
      ends[row] = this.start.offset + starts[row * stride + width];
    }
    return { start: this.start.offset + starts[0], lines, ends };
  }

  private parse(row: number): readonly string[] {
    if (this.parsed?.row !== row) {
      const bytes = this.plain.text.subarray(startOf(this.plain, row), startOf(this.plain, row + 1));
      this.parsed = { row, cells: this.parser.parse(bytes, { ...this.start }, { most: 1, isLast: true })[0].cells };
    }
    return this.parsed.cells;
  }
}

export interface PlainRun {
  /** Absent if there are no more than those that must be left. */
  readonly rows?: PlainRows;
  /** The bytes of the plain rows that were left. */
  readonly leftBytes: number;
  readonly metOddRow: boolean;
}

export interface PlainShape extends Omit<Watch, 'words'> {
  readonly width: number;
  /** A row with one of these cells is odd. */
  readonly words: readonly string[];
}

/** What the last small file was split in. New memory for each of many would keep the collector busy. */
let spareMemory: SplitMemory | undefined;
const LARGEST_SPARE_TEXT = 1 << 19;

export class PlainSplitter {
  private memory: SplitMemory | undefined;
  private readonly watch: Watch;

  private constructor(
    private readonly punctuation: Punctuation,
    private readonly shape: PlainShape,
    private readonly parser: RecordParser,
  ) {
    this.watch = { ...shape, words: wordList([...shape.words, ...WIDE_SPACES]) };
  }

  /** Gives nothing on the fallback, and for punctuation that could be taken for part of a word or a number. */
  static open(dialect: Dialect, shape: PlainShape, parser: RecordParser): PlainSplitter | undefined {
    const signs = [dialect.delimiter, dialect.newline, dialect.quote, (dialect.quote && dialect.escape) ?? ''];
    if (!routing.isNative || /[^\0-\x7f]|[\da-z]/i.test(signs.join('')) || /\s/.test(signs.slice(2).join('')))
      return undefined;
    const [delimiter, newline, quote, escapeSign] = signs.map((sign) => sign.charCodeAt(0) || 0);
    const triesBackslashes = !dialect.isChosen;
    const triesPlainText = !dialect.isChosen && dialect.delimiter === '\t' && shape.width > 1;
    const punctuation = { delimiter, newline, quote, escape: escapeSign, triesBackslashes, triesPlainText };
    return new PlainSplitter(punctuation, shape, parser);
  }

  /** The plain rows in the window's next `span` bytes, but for those that could be in the file's footer. */
  async split(window: TextWindow, span: number, start: Readonly<Cursor>, skipFooter: number): Promise<PlainRun> {
    const { cells, lines, metOddRow } = await this.run(window, span);
    let { rows } = cells;
    const endsFile = window.holdsEnd && startOf(cells, rows) === window.held;
    const areLast = endsFile && skipFooter === 0 && rows >= LONGEST_ADVISED_FOOTER && this.shape.namedWidth > 1;
    const left = areLast ? 0 : skipFooter + LONGEST_ADVISED_FOOTER;
    for (let count = 0; rows > 0 && count < left; ) if (!isBlankLine(cells, --rows)) count++;
    // Blank lines are nulls only if a row follows them that is not the footer.
    while (rows > 0 && isBlankLine(cells, rows - 1)) rows--;
    const [size, end] = [startOf(cells, rows), startOf(cells, cells.rows)];
    if (rows === 0) return { leftBytes: end, metOddRow };
    const takenLines = lines === cells.rows ? rows : lines - linesBetween(cells, size, end);
    const taken = new PlainRows({ ...cells, rows }, { ...start }, takenLines, this.parser, areLast);
    return { rows: taken, leftBytes: end - size, metOddRow };
  }

  /** Its rows are then no longer to be read. */
  close(): void {
    if (this.memory && this.memory.size <= LARGEST_SPARE_TEXT) spareMemory = this.memory;
    this.memory = undefined;
  }

  private async run(window: TextWindow, span: number): Promise<Split> {
    const unread = window.leaveUnread(span);
    const split = unread && this.splitText(window.text, span, unread);
    if (split) {
      window.held = span;
      return split;
    }
    await window.fill(span);
    return this.splitText(window.text, Math.min(span, window.held)) as Split;
  }

  private splitText(text: Buffer, size: number, unread?: Unread): Split | undefined {
    if (!this.memory) [this.memory, spareMemory] = [spareMemory, undefined];
    if (!this.memory || this.memory.size < size) this.memory = new SplitMemory(size);
    const { punctuation, shape } = this;
    return splitRows({ text, size, width: shape.width, punctuation }, this.watch, this.memory, unread);
  }
}
