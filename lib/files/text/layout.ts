// Works out from a file's first lines how its cells are separated, and where its table starts.

import { looseName } from '../column-names.js';
import { ReadError } from '../read-error.js';
import type { Note, TextOptions } from '../table.js';
import { utf8Text } from './decode.js';
import { checkNotes, findHeader, fits, holdsName, isHeaderLike, usedWidth } from './header.js';
import { type Cursor, type Dialect, NO_DELIMITER, newlineOf, RecordParser, type TextRecord } from './records.js';
import { badQuote, LONGEST_ROW, noteOf } from './row-rules.js';
import { Sample } from './sample.js';
import type { TextWindow } from './window.js';

/** In order of preference: a character that is rare inside cells is the likelier delimiter. */
const DELIMITERS = ['\t', ';', '|', ','];
const SAMPLE_ROWS = 200;
/** The sample lies in this many bytes, or in more if they hold too few lines. */
const HEAD_BYTES = 1 << 16;
const HEAD_LINES = 20;
const FEW = { bytes: 1 << 11, rows: 6 };

export interface TextLayout {
  readonly dialect: Dialect;
  /** The header's cells, which are empty if the file has none. */
  readonly names: readonly string[];
  /** The header, or the first row of a file that has none. */
  readonly firstLine: TextRecord;
  readonly firstRow: Readonly<Cursor>;
  readonly titles: readonly Note[];
  /** The first rows. */
  readonly sample: Sample<TextRecord>;
}

/** One way to read the first lines. */
interface Attempt {
  readonly dialect: Dialect;
  readonly lines: TextRecord[];
  readonly header: TextRecord;
  /** Whether the header holds a column that the user named. */
  readonly isNamed: boolean;
  /** Whether the header is made of names, not of data. */
  readonly isPlausible: boolean;
  /** The share of the rows below the header that are as wide as it. */
  readonly regularity: number;
}

function attempt(
  lines: TextRecord[],
  dialect: Dialect,
  options: TextOptions,
  wanted: Set<string>,
): Attempt | undefined {
  if (lines.length === 0) return undefined;
  const { delimiter } = dialect;
  const isChosen = options.headerLine !== undefined || options.header === false;
  const header = isChosen
    ? lines.find(({ line }) => line === (options.headerLine ?? lines[0].line))
    : findHeader(lines, wanted);
  if (!header) return undefined;
  const { cells } = header;
  if (options.delimiter === undefined && delimiter !== NO_DELIMITER && cells.length === 1) return undefined;
  const below = lines.slice(lines.indexOf(header) + 1);
  const used = usedWidth(cells);
  const regular = below.filter((line) => fits(line, cells.length) || line.cells.length === used);
  const isUnsplit = delimiter === NO_DELIMITER && DELIMITERS.some((other) => cells[0].includes(other));
  const isNamed = holdsName(header, wanted);
  return {
    dialect,
    lines,
    header,
    isNamed,
    isPlausible: isNamed || isChosen || isHeaderLike(header),
    regularity: isUnsplit ? -1 : below.length === 0 ? 1 : regular.length / below.length,
  };
}

function byMerit(a: Attempt, b: Attempt): number {
  const merits = ({ isNamed, isPlausible, regularity, dialect }: Attempt): number[] =>
    [isNamed, regularity >= 0, isPlausible, regularity >= 0.5, dialect.delimiter !== NO_DELIMITER, regularity].map(
      Number,
    );
  const [ofA, ofB] = [merits(a), merits(b)];
  return ofB.map((merit, at) => merit - ofA[at]).find((difference) => difference !== 0) ?? 0;
}

async function readHead(window: TextWindow, lines: number): Promise<{ bytes: Buffer; isLast: boolean }> {
  for (let size = HEAD_BYTES; ; size *= 2) {
    await window.fill(size + 1);
    const bytes = window.view(size);
    const isLast = window.held <= size;
    if (isLast || size >= LONGEST_ROW || bytes.toString('latin1').split(/\r\n?|\n/, lines + 1).length > lines)
      return { bytes, isLast };
  }
}

async function bestAttempt(window: TextWindow, options: TextOptions, names: readonly string[]): Promise<Attempt> {
  const { bytes, isLast } = await readHead(window, HEAD_LINES + (options.headerLine ?? 0));
  const text = utf8Text(bytes, 0, bytes.length);
  if (/^[^\r\n]*\0/.test(text)) {
    throw new ReadError(
      'The file starts with NUL bytes, so it is damaged or is not text. ' +
        'For UTF-16 with no byte-order mark, pass --encoding utf-16.',
    );
  }
  // Excel reads the delimiter from a first line such as sep=;
  const declared = /^"?sep=(.)"?(?=[\r\n])/i.exec(text);
  const skipped = Buffer.byteLength(declared?.[0] ?? '');
  const settled = { ...options, delimiter: options.delimiter ?? declared?.[1] };
  const { delimiter: given, quote = '"' } = settled;
  const escapeSign = options.escape === quote ? undefined : options.escape;
  const isChosen = options.quote !== undefined || options.escape !== undefined;
  const newline = newlineOf(text);
  const wanted = new Set(options.header === false ? [] : names.map(looseName));
  const most = SAMPLE_ROWS + (options.headerLine ?? 0);

  const attempts: Attempt[] = [];
  for (const delimiter of given ? [given] : [...DELIMITERS.filter((sign) => text.includes(sign)), NO_DELIMITER]) {
    // A file whose rows all part at a delimiter has more than one column.
    const isSettled = attempts.some((other) => other.isNamed && other.regularity === 1);
    if (delimiter === NO_DELIMITER && isSettled) break;
    const dialect = { delimiter, newline, quote, escape: escapeSign, isChosen };
    const cursor = { line: 1, offset: window.position + skipped, blanks: 0 };
    const lines = new RecordParser(dialect).parse(bytes.subarray(skipped), cursor, { most, isLast });
    const found = attempt(lines, dialect, settled, wanted);
    if (found) attempts.push(found);
  }
  if (attempts.length > 0) return attempts.sort(byMerit)[0];
  if (options.headerLine !== undefined) throw new ReadError('The line holds no header.', { line: options.headerLine });
  throw new ReadError('The file has no header: it is blank, or its first row never ends.');
}

/** `names` are columns that the header is expected to hold. It consumes nothing. */
export async function findLayout(
  window: TextWindow,
  options: TextOptions,
  names: readonly string[],
): Promise<TextLayout> {
  const { dialect, lines, header, isPlausible } = await bestAttempt(window, options, names);
  const { line, nextLine, start, end, cells } = header;
  if (header.hasBadQuote) throw badQuote(header);
  if (!isPlausible) {
    throw new ReadError(
      `Found no header: line ${line} starts the table, and holds numbers. If the file has none, pass --no-header to ` +
        `call the columns "column 1", "column 2" and so on. If these are their names, pass --header-line ${line}.`,
    );
  }
  const at = lines.indexOf(header);
  const hasHeader = options.header !== false;
  const above = lines.slice(0, at);
  const rows = lines.slice(hasHeader ? at + 1 : at);
  if (options.headerLine === undefined) checkNotes(above, header, rows);
  return {
    dialect,
    names: cells.map((cell) => (hasHeader ? cell.trim() : '')),
    firstLine: header,
    firstRow: hasHeader ? { line: nextLine, offset: end, blanks: 0 } : { line, offset: start, blanks: 0 },
    titles: above.map(noteOf),
    sample: new Sample(rows.slice(0, Math.max(0, rows.length - (options.skipFooter ?? 0)))),
  };
}

/** The same records as `bestAttempt` parses. The first few often settle all that is asked. */
function* firstRecords(bytes: Buffer, offset: number, dialect: Dialect, isLast: boolean): Generator<TextRecord, void> {
  const parser = new RecordParser(dialect);
  const cursor = { line: 1, offset, blanks: 0 };
  const few = parser.parse(bytes.subarray(0, FEW.bytes), cursor, { most: FEW.rows, isLast: false });
  yield* few;
  yield* parser.parse(bytes.subarray(cursor.offset - offset), cursor, { most: SAMPLE_ROWS - few.length, isLast });
}

/**
 * The layout of a file whose first line is the header of another, and was that one's first line too. Gives nothing if
 * `findLayout` could read the file in another way.
 */
export async function layoutLike(
  other: TextLayout,
  window: TextWindow,
  options: TextOptions,
): Promise<TextLayout | undefined> {
  const { dialect, names, firstLine } = other;
  const hasOtherSample = options.header === false || options.headerLine !== undefined || options.skipFooter;
  // A line of one cell may be a title here, above a table with any delimiter.
  if (hasOtherSample || firstLine.line > 1 || names.length === 1) return undefined;
  const { bytes, isLast } = await readHead(window, HEAD_LINES);
  if (newlineOf(bytes.toString('latin1')) !== dialect.newline) return undefined;
  // The window's bytes will not last.
  const records = firstRecords(Buffer.from(bytes), window.position, dialect, isLast);
  const header = records.next().value;
  if (!header || header.line > 1 || header.text !== firstLine.text) return undefined;
  const sample = new Sample(records);
  // A line that stands apart may be a title too.
  if (sample.at(0)?.blanksBefore) return undefined;
  const firstRow = { line: header.nextLine, offset: header.end, blanks: 0 };
  return { dialect, names, firstLine: header, firstRow, titles: [], sample };
}
