// The arguments of `readTable` and `aggregate`.

import { fileURLToPath } from 'node:url';
import { describe, rangeError, typeError } from '../errors.js';
import { checkChoice, checkInteger, checkOptions, isOptions } from '../options.js';
import type { ByteStream } from './bytes.js';
import type { FileNote } from './dataset.js';
import { ReadError } from './read-error.js';
import { isCellSign, isEncoding } from './settings.js';
import type { FileOptions } from './table.js';

/** A file, a folder, a glob or a list of them, or else a stream of one file's bytes. */
export type TableInput = string | URL | readonly (string | URL)[] | ByteStream;

/** How to read a column of text. */
export type ColumnType = 'number' | 'decimal' | 'date' | 'boolean' | 'text';

export interface ReadOptions<Name extends string = string> extends FileOptions {
  /** The columns to read. */
  readonly columns?: readonly Name[];
  /** How to read columns of text, where their first cells would mislead. */
  readonly types?: Readonly<Record<string, ColumnType>>;
  /** Called at the end with each thing that was left out, such as a title above the header. */
  readonly onNote?: (note: FileNote) => void;
}

export interface CheckedOptions extends FileOptions, Pick<ReadOptions, 'columns' | 'onNote'> {
  readonly types: ReadonlyMap<string, ColumnType>;
}

type Check = (name: string, value: unknown) => unknown;

const COLUMN_TYPES: readonly ColumnType[] = ['number', 'decimal', 'date', 'boolean', 'text'];

function ofType(type: string): Check {
  return (name, value) => {
    if (typeof value === type) return value;
    throw typeError(name, `a ${type}`, value);
  };
}

function textThat(expected: string, holds: (text: string) => boolean): Check {
  return (name, value) => {
    if (holds(ofType('string')(name, value) as string)) return value;
    throw rangeError('ERR_SAMEBITS_OPTION', name, expected, describe(value));
  };
}

function strings(name: string, value: unknown): string[] {
  if (!Array.isArray(value)) throw typeError(name, 'an array of strings', value);
  return Array.from(value, (item, at) => ofType('string')(`${name}[${at}]`, item) as string);
}

const CHECKS: Record<keyof ReadOptions, Check> = {
  columns: strings,
  types(name, value) {
    if (!isOptions(value)) throw typeError(name, 'an object', value);
    return new Map(Object.entries(value).map(([key, type]) => [key, checkChoice(`types.${key}`, type, COLUMN_TYPES)]));
  },
  signal(name, value) {
    if (typeof (value as AbortSignal | null)?.throwIfAborted === 'function') return value;
    throw typeError(name, 'an AbortSignal', value);
  },
  onNote: ofType('function'),
  sheet: ofType('string'),
  delimiter: textThat('one character that is not a quote or a line end', (text) => isCellSign(text) && text !== '"'),
  quote: textThat("one character, or '' for none", (text) => text === '' || isCellSign(text)),
  escape: textThat('one character', isCellSign),
  decimalMark: (name, value) => checkChoice(name, value, ['.', ',']),
  encoding: textThat('a known encoding, such as "windows-1252"', isEncoding),
  header: ofType('boolean'),
  headerLine: (name, value) => checkInteger(name, value, 1),
  skipFooter: (name, value) => checkInteger(name, value),
  keepTotals: ofType('boolean'),
  namesIn: strings,
  null: strings,
};

export function checkReadOptions(options: ReadOptions | undefined): CheckedOptions {
  const given = checkOptions(options, Object.keys(CHECKS));
  const checked: Record<string, unknown> = { types: new Map() };
  for (const [name, check] of Object.entries(CHECKS)) {
    const value = given[name as keyof ReadOptions];
    if (value !== undefined) checked[name] = check(name, value);
  }
  if (checked.header === false && checked.headerLine !== undefined) {
    throw rangeError('ERR_SAMEBITS_OPTION', 'headerLine', 'absent when header is false', describe(checked.headerLine));
  }
  return checked as unknown as CheckedOptions;
}

export function checkInput(input: TableInput): readonly string[] | ByteStream {
  if (typeof (input as ByteStream | undefined)?.[Symbol.asyncIterator] === 'function') return input as ByteStream;
  const paths: unknown[] = Array.isArray(input) ? input : [input];
  if (paths.length === 0) throw rangeError('ERR_SAMEBITS_LENGTH', 'paths', 'at least one path', 'none');
  return Array.from(paths, (path) => {
    if (typeof path === 'string') return path;
    if (path instanceof URL) return fileURLToPath(path);
    throw typeError('paths', 'a path, a list of paths or a stream', path);
  });
}

/** The command's options as a program writes them. Text in quotes is the file's, and stays. */
const FLAGS = /"(?:[^"\\]|\\.)*"|--([a-z]+(?:-[a-z]+)?)(?: (point|comma|none|tab|\d+|[a-z]+-\d+)\b)?/g;
const VALUES: Record<string, string> = { point: '.', comma: ',', none: '', tab: '\\t' };

function asOption(match: string, flag?: string, value?: string): string {
  if (flag === 'no-header') return 'header: false';
  const name = flag?.replace(/-(.)/, (_, letter) => letter.toUpperCase());
  if (name === undefined || !Object.hasOwn(CHECKS, name)) return match;
  if (value === undefined) return `the option ${name}`;
  return `${name}: ${/^\d/.test(value) ? value : `'${VALUES[value] ?? value}'`}`;
}

/** The same error, with advice that names options and not the command's flags. */
export function forProgram(error: unknown): unknown {
  return error instanceof ReadError ? new ReadError(error.reason.replace(FLAGS, asOption), error) : error;
}
