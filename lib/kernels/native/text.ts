// The fast lane for CSV. What its kernels decline, and all on the fallback, lib/files/text reads.

import { addUntilNear, alignUnits, type ScaledUnits } from '../js/text.js';
import { call, kernel, kernels } from './call.js';

/** The bytes that the kernels may read past the end of a text. */
export const TEXT_SLACK = 128;

/** ASCII codes, and 0 for a character that the file does not use. */
export interface Punctuation {
  readonly delimiter: number;
  readonly newline: number;
  readonly quote: number;
  readonly escape: number;
  /** What is tried on a row that breaks RFC 4180. */
  readonly triesBackslashes: boolean;
  readonly triesPlainText: boolean;
}

/** How a row's quotes are read: by RFC 4180, with escapes too, or as text. */
export const enum Quoting {
  Doubled,
  Escaped,
  Literal,
}

export interface Delimited {
  readonly text: Buffer;
  readonly size: number;
  readonly width: number;
  readonly punctuation: Punctuation;
}

/** Text, and where its cells start, row after row. A cell ends one byte before the next entry. */
export interface PlainCells extends Delimited {
  readonly rows: number;
  readonly starts: Uint32Array;
  /** The entries of a row: its width, or one more for its end if lines differ in width. */
  readonly stride: number;
  /** Each row's `Quoting`, by the offset of its first byte. Absent if all follow RFC 4180. */
  readonly quotings?: Uint8Array | undefined;
}

/** The bytes of a text from `from` on are still in a file, at `position`. */
export interface Unread {
  readonly descriptor: number;
  readonly position: number;
  readonly from: number;
}

/** What else makes a row odd. */
export interface Watch {
  /** Spare delimiters may come and go within these. */
  readonly leastWidth: number;
  readonly mostWidth: number;
  /** The cells from this one on must be empty. */
  readonly namedWidth: number;
  /** No cell may be one of these. */
  readonly words: Uint8Array;
}

export interface Split {
  readonly cells: PlainCells;
  readonly lines: number;
  readonly metOddRow: boolean;
}

const BACKSLASH = 0x5c;
const MARK_PLANES = 3;
const NOTHING_UNREAD: Unread = { descriptor: -1, position: 0, from: 0 };

export function wordList(words: readonly string[]): Uint8Array {
  return Buffer.from(`${words.join('\0')}\0`);
}

/** What `splitRows` writes to, for a text of up to `size` bytes. Pages that are never written cost nothing. */
export class SplitMemory {
  readonly marks: BigUint64Array;
  readonly starts: Uint32Array;
  readonly spacedStarts: Uint32Array;
  readonly quotings: Uint8Array;

  constructor(readonly size: number) {
    this.marks = new BigUint64Array(MARK_PLANES * Math.ceil(size / 64));
    this.starts = new Uint32Array(size + 1);
    this.spacedStarts = new Uint32Array(size + 1);
    this.quotings = new Uint8Array(size + 1);
  }
}

/** Finds the plain rows that the text begins with. Gives nothing if it could not read the file. */
export function splitRows(given: Delimited, watch: Watch, to: SplitMemory, unread = NOTHING_UNREAD): Split | undefined {
  const { text, size, punctuation, width } = given;
  call.begin().number(size).buffer(text);
  call.number(punctuation.delimiter).number(punctuation.newline).number(punctuation.quote).number(punctuation.escape);
  call.flag(punctuation.triesBackslashes).flag(punctuation.triesPlainText);
  call.number(width).number(watch.leastWidth).number(watch.mostWidth).number(watch.namedWidth);
  call.number(unread.descriptor).number(unread.position).number(unread.from);
  call.buffer(to.marks).buffer(to.starts).buffer(to.spacedStarts).buffer(to.quotings).buffer(watch.words);
  const rows = call.run(kernels.splitRows);
  if (rows < 0) return undefined;
  const quotings = call.result(3) === 0 ? undefined : to.quotings;
  const cells = { text, size, width, punctuation, rows, starts: to.starts, stride: width, quotings };
  const { mostWidth } = watch;
  return {
    cells:
      call.result(1) === 0 ? cells : { ...cells, starts: to.spacedStarts, width: mostWidth, stride: mostWidth + 1 },
    lines: call.result(0),
    metOddRow: call.result(2) !== 0,
  };
}

/** That of the rows whose quoting is `Escaped`. */
export function escapeOf(punctuation: Punctuation): number {
  return punctuation.escape || BACKSLASH;
}

/** Two bitmaps in whole words of 64 rows. A declined row counts as present, and has no value yet. */
export interface Outcomes {
  readonly validity: Uint8Array;
  readonly declined: Uint8Array;
}

export interface OutcomeCounts {
  readonly nulls: number;
  readonly declined: number;
}

export function overCells(cells: PlainCells, column: number, quote: number): typeof call {
  call.begin().number(cells.size).buffer(cells.text).number(cells.stride).number(cells.rows).number(column);
  call.flag(column === cells.width - 1);
  return call.buffer(cells.starts).number(quote);
}

function overColumn(cells: PlainCells, column: number, quote: number, { validity, declined }: Outcomes): typeof call {
  return overCells(cells, column, quote).buffer(validity).buffer(declined);
}

/** For a kernel that does not look at a row's quoting. Without a quote, it declines the cells that have one. */
function sureQuote({ punctuation, quotings }: PlainCells): number {
  return quotings && punctuation.triesPlainText ? 0 : punctuation.quote;
}

function countsOf(declined: number): OutcomeCounts {
  return { declined, nulls: call.result(0) };
}

export interface NumberForm {
  /** The code of the decimal mark. 0 declines every cell that has one. */
  readonly mark: number;
  readonly nulls: Uint8Array;
  /** Whether one of them may look like a number. */
  readonly nullsComeFirst: boolean;
  readonly declinesLongIntegers: boolean;
}

/** Of the cells that were not declined. */
export interface NumberCensus extends OutcomeCounts {
  /** Cells with neither a mark nor an exponent. */
  readonly integers: number;
  readonly marked: number;
  /** Marked cells such as 12.345, whose mark could also part thousands. */
  readonly doubtful: number;
  /** Whether one of those ends in 0. */
  readonly hasDoubtfulZero: boolean;
  /** If units were asked for: the most digits after the mark, and before it. */
  readonly scale: number;
  readonly wholeDigits: number;
}

/** Of the cells whose thousands a point or a comma parts. */
export interface ThousandsCensus {
  readonly partedIntegers: number;
  readonly partedFractions: number;
  /** The integers such as 12,345, whose comma could also be a decimal mark. */
  readonly doubtfulThousands: number;
  readonly doubtfulThousandsOfMoney: number;
  /** Whether any cell in doubt has a currency. */
  readonly hasDoubtfulMoney: boolean;
}

/** Gives the nearest doubles, with 0 for a null, and the exact numbers too if there is room. `currency` may be empty. */
export function readNumbers(
  cells: PlainCells,
  column: number,
  form: NumberForm & { readonly currency: Uint8Array },
  to: Outcomes & { readonly values: Float64Array; readonly exact?: ScaledUnits | undefined },
): NumberCensus & ThousandsCensus {
  overColumn(cells, column, sureQuote(cells), to).number(form.mark).buffer(form.currency).buffer(form.nulls);
  call.flag(form.nullsComeFirst).flag(form.declinesLongIntegers).buffer(to.values);
  call.flag(to.exact !== undefined);
  if (to.exact) call.buffer(to.exact.units).buffer(to.exact.scales);
  return Object.assign(numberCensus(call.run(kernels.readNumbers)), {
    partedIntegers: call.result(7),
    partedFractions: call.result(8),
    doubtfulThousands: call.result(9),
    doubtfulThousandsOfMoney: call.result(10),
    hasDoubtfulMoney: call.result(11) !== 0,
  });
}

/** The further results of the call that declined so many cells. */
export function numberCensus(declined: number): NumberCensus {
  return {
    declined,
    nulls: call.result(0),
    integers: call.result(1),
    marked: call.result(2),
    doubtful: call.result(3),
    hasDoubtfulZero: call.result(4) !== 0,
    scale: call.result(5),
    wholeDigits: call.result(6),
  };
}

export const alignUnitsKernel = kernel(alignUnits, ({ units, scales }, scale, words, to) => {
  call.begin().number(units.length).buffer(units).buffer(scales).number(scale).number(words).buffer(to);
  call.run(kernels.alignUnits);
});

export const addUntilNearKernel = kernel(addUntilNear, (values, start, end, share, total) => {
  call.begin().number(start).number(end).buffer(values).number(share);
  const row = call.number(total.settled).number(total.recent).number(total.rows).run(kernels.addUntilNear);
  total.settled = call.result(0);
  total.recent = call.result(1);
  total.rows += row - start;
  return row;
});

/** Gives ticks of 10^−`places` seconds. */
export function readTimes(
  cells: PlainCells,
  column: number,
  form: { readonly places: number; readonly nulls: Uint8Array },
  to: Outcomes & { readonly ticks: BigInt64Array },
): OutcomeCounts {
  overColumn(cells, column, sureQuote(cells), to).number(form.places).buffer(form.nulls).buffer(to.ticks);
  return countsOf(call.run(kernels.readTimes));
}

/** Gives nothing of use if a cell is declined, and does not check that the bytes are UTF-8. */
export function readStrings(
  cells: PlainCells,
  column: number,
  form: { readonly trims: boolean },
  to: Outcomes & { readonly offsets: Int32Array; readonly bytes: Uint8Array },
): OutcomeCounts {
  const { punctuation, quotings } = cells;
  overColumn(cells, column, punctuation.quote, to).flag(form.trims);
  call.optionalBuffer(quotings).number(escapeOf(punctuation));
  call.buffer(to.offsets).number(to.bytes.length).buffer(to.bytes);
  return countsOf(call.run(kernels.readStrings));
}
