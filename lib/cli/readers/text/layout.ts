import { Failure } from '../../failure.js';
import { looseName } from '../column-names.js';
import type { TextOptions } from '../table.js';
import { cellText, isBlank, lineOf, NO_DELIMITER, newlineOf, type Papa, type Punctuation, parseRows } from './rows.js';
import { isNullText, isNumberText, spellingOf } from './spelling.js';

/** In order of preference: a character that is rare inside cells is the likelier delimiter. */
const DELIMITERS = ['\t', ';', '|', ','];
const SAMPLE_ROWS = 200;

/** Where a text file's table starts, and how its cells are separated. */
export interface Layout extends Punctuation {
  /** The header's cells, which are empty if the file has none. */
  readonly names: string[];
  readonly headerLine: number;
  readonly firstDataLine: number;
  /** Whether 1.234 may be read with a decimal point when nothing in its column speaks against it. */
  readonly pointIsUsual: boolean;
}

/** A row of the sample that is not blank. */
interface Line {
  readonly cells: string[];
  readonly number: number;
  readonly nextNumber: number;
}

/** One way to read the sample. */
interface Reading {
  readonly delimiter: string;
  readonly header: Line;
  readonly below: Line[];
  /** Whether the header holds a column that the user named. */
  readonly isNamed: boolean;
  /** Whether the header is made of names, not of data. */
  readonly isPlausible: boolean;
  /** The share of the rows below the header that are as wide as it. */
  readonly regularity: number;
}

/** The number of cells up to the last one that holds something. */
export function usedWidth(cells: readonly string[]): number {
  return cells.findLastIndex((cell) => cell.trim() !== '') + 1;
}

function commonest(values: number[]): number {
  const counts = new Map<number, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  // Titles come first, so the later value wins a tie.
  return [...counts].reduce((best, entry) => (entry[1] >= best[1] ? entry : best))[0];
}

/** Whether a row is as wide as `width`, but for delimiters at its end. */
function fits({ cells }: Line, width: number): boolean {
  return cells.length === width || (usedWidth(cells) <= width && Math.abs(cells.length - width) === 1);
}

function isAllWords({ cells }: Line): boolean {
  return !cells.some((cell) => cell !== '' && (isNumberText(cell) || isNullText(cell)));
}

/** Years, and the 0, 1, 2 that pandas gives unnamed columns, are the numbers that head columns. */
function isHeaderLike({ cells }: Line): boolean {
  const numbers = cells.filter((cell) => isNumberText(cell) && !/^(nan|inf)/i.test(cell));
  if (numbers.length === 0) return true;
  const areYears = numbers.every((cell) => /^(19|20)\d\d$/.test(cell));
  return (numbers.length > 1 && areYears) || (cells[0] === '' && numbers.every((cell, at) => cell === String(at)));
}

/** The first line that is as wide as the table, and is neither a title nor a comment. */
function firstTableLine(lines: Line[]): Line {
  const width = commonest(lines.map((line) => line.cells.length));
  const used = Math.max(...lines.filter((line) => fits(line, width)).map((line) => usedWidth(line.cells)));
  const isSparse = ({ cells }: Line): boolean =>
    usedWidth(cells) < used && cells.filter(Boolean).length <= Math.max(1, used / 2);
  const isTitle = (line: Line, at: number): boolean => {
    const [next, afterNext] = lines.slice(at + 1, at + 3);
    if (!afterNext || !fits(next, width) || !isAllWords(next) || isSparse(next)) return false;
    const standsApart = next.number > line.nextNumber && afterNext.number === next.nextNumber;
    return standsApart || line.cells[0].startsWith('# ');
  };
  return lines.find((line, at) => fits(line, width) && !isSparse(line) && !isTitle(line, at)) ?? lines[0];
}

function readingOf(lines: Line[], delimiter: string, options: TextOptions, wanted: string[]): Reading | undefined {
  if (lines.length === 0) return undefined;
  const likeliest = firstTableLine(lines);
  const isNamed = ({ cells }: Line): boolean => cells.some((cell) => wanted.includes(looseName(cell)));
  let header: Line | undefined;
  if (options.headerLine !== undefined) header = lines.find((line) => line.number === options.headerLine);
  else if (options.header === false) header = lines[0];
  else {
    // A line above the table may mention the column too.
    const named = [likeliest, ...lines].filter(isNamed);
    header = named.find((line) => fits(line, likeliest.cells.length)) ?? named[0] ?? likeliest;
  }
  if (!header) return undefined;
  const { cells } = header;
  if (options.delimiter === undefined && delimiter !== NO_DELIMITER && cells.length === 1) return undefined;
  const below = lines.slice(lines.indexOf(header) + 1);
  const regular = below.filter((line) => fits(line, cells.length) || line.cells.length === usedWidth(cells));
  const isUnsplit = delimiter === NO_DELIMITER && DELIMITERS.some((other) => cells[0].includes(other));
  const isChosen = options.headerLine !== undefined || options.header === false;
  return {
    delimiter,
    header,
    below,
    isNamed: isNamed(header),
    isPlausible: isNamed(header) || isChosen || isHeaderLike(header),
    regularity: isUnsplit ? -1 : below.length === 0 ? 1 : regular.length / below.length,
  };
}

function byMerit(a: Reading, b: Reading): number {
  const merits = ({ isNamed, isPlausible, regularity, delimiter }: Reading): number[] =>
    [isNamed, regularity >= 0, isPlausible, regularity >= 0.5, delimiter !== NO_DELIMITER, regularity].map(Number);
  const [ofA, ofB] = [merits(a), merits(b)];
  return ofB.map((merit, at) => merit - ofA[at]).find((difference) => difference !== 0) ?? 0;
}

/** Where the comma is the decimal mark, spreadsheets save with another delimiter, or put such numbers in quotes. */
function isPointUsual({ delimiter, below }: Reading): boolean {
  const needsComma = (cell: string): boolean =>
    cell.includes(',') && isNumberText(cell) && spellingOf(cell)?.readings['.'] === undefined;
  return [',', NO_DELIMITER].includes(delimiter) && !below.some(({ cells }) => cells.some(needsComma));
}

function sampleLines(papa: Papa, head: string, punctuation: Punctuation, options: TextOptions): Line[] {
  const rows = parseRows(papa, head, punctuation).data.slice(0, SAMPLE_ROWS + (options.headerLine ?? 0));
  const lines: Line[] = [];
  let number = 1;
  for (const row of rows) {
    const nextNumber = lineOf({ rows: [row], firstLine: number }, 1, punctuation.newline);
    if (!isBlank(row)) lines.push({ cells: row.map(cellText), number, nextNumber });
    number = nextNumber;
  }
  return lines;
}

/** Works out the layout from the first lines. `columns` are names that the header is expected to hold. */
export function findLayout(papa: Papa, head: string, options: TextOptions, columns: readonly string[]): Layout {
  const newline = newlineOf(head);
  // Excel reads the delimiter from a first line such as sep=;
  const declared = /^"?sep=(.)"?(?=[\r\n])/i.exec(head);
  const delimiter = options.delimiter ?? declared?.[1];
  const sample = head.slice(declared?.[0].length);
  const wanted = options.header === false ? [] : columns.map(looseName);
  const [best] = (delimiter === undefined ? [...DELIMITERS, NO_DELIMITER] : [delimiter])
    .flatMap((candidate) => {
      const lines = sampleLines(papa, sample, { delimiter: candidate, newline }, options);
      return readingOf(lines, candidate, { ...options, delimiter }, wanted) ?? [];
    })
    .sort(byMerit);
  if (!best) {
    if (options.headerLine !== undefined) throw new Failure(`Line ${options.headerLine} holds no header.`);
    throw new Failure('The file has no header: it is blank, or its first row never ends.');
  }
  const { cells, number, nextNumber } = best.header;
  if (!best.isPlausible) {
    throw new Failure(
      `Found no header: line ${number} starts the table, and holds numbers. Pass --header-line with the header's ` +
        'line number, or --no-header to call the columns "column 1", "column 2" and so on.',
    );
  }
  const hasHeader = options.header !== false;
  return {
    delimiter: best.delimiter,
    newline,
    names: hasHeader ? cells : cells.map(() => ''),
    headerLine: number,
    firstDataLine: hasHeader ? nextNumber : number,
    pointIsUsual: isPointUsual(best),
  };
}
