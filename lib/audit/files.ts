// `record`, `verify` and `diff`: their arguments, and the opening of their files.

import { describe, rangeError, typeError } from '../errors.js';
import { checkReadOptions, type ReadOptions, type TableInput } from '../files/options.js';
import { withTable } from '../files/with-table.js';
import { checkOptions } from '../options.js';
import { diffTables } from './diff/diff.js';
import { Tolerance } from './diff/tolerance.js';
import type { Difference } from './diff/types.js';
import { type AnyRecord, checkRecord, READING_OPTIONS, type TableRecord } from './records/format.js';
import { expectedNames, recordOf } from './records/record.js';
import type { Verification } from './records/verification.js';
import { readingFor, verifyTable } from './records/verify.js';

type TableOptions = Omit<ReadOptions, 'columns' | 'types'>;
type Names = string | readonly string[];

export interface RecordOptions extends TableOptions {
  /** Covers only these columns, and those of `by`. */
  readonly columns?: Names;
  /** Keeps a digest and totals for each group, so that `verify` can say where a change lies. */
  readonly by?: Names;
}

export interface VerifyOptions extends TableOptions {
  /** Passes the same rows in another order. */
  readonly anyOrder?: boolean;
}

export interface DiffOptions extends TableOptions {
  /** The columns that match a row of one table with a row of the other. */
  readonly key?: Names;
  /** Lists the groups whose rows differ. */
  readonly by?: Names;
  /** How far apart two numbers in matched rows may be. It needs `key`. */
  readonly tolerance?: number | string;
}

const SHARED_OPTIONS = [...READING_OPTIONS, 'keepTotals', 'namesIn', 'signal', 'onNote'];

function checkNames(name: string, value: unknown): string[] | undefined {
  if (value === undefined) return undefined;
  const names: unknown[] = Array.isArray(value) ? Array.from(value) : [value];
  if (!names.every((item) => typeof item === 'string')) throw typeError(name, 'a string or an array of strings', value);
  if (names.length === 0) throw rangeError('ERR_SAMEBITS_LENGTH', name, 'at least one name', 'none');
  return names;
}

/** Counts, exact totals and digests that cover every cell of a table, for {@link verify} to check any copy against. */
export async function record(paths: TableInput, options?: RecordOptions): Promise<TableRecord> {
  const { columns, by, ...reading } = checkOptions(options, [...SHARED_OPTIONS, 'columns', 'by']);
  const settings = { ...checkReadOptions(reading), columns: checkNames('columns', columns), by: checkNames('by', by) };
  return withTable(paths, settings, expectedNames(settings), (dataset) => recordOf(dataset, settings));
}

/** Says what has changed since a record was made. It takes the record, of any version, or its JSON. */
export async function verify(
  paths: TableInput,
  stored: AnyRecord | string,
  options?: VerifyOptions,
): Promise<Verification> {
  const { anyOrder = false, ...reading } = checkOptions(options, [...SHARED_OPTIONS, 'anyOrder']);
  if (typeof anyOrder !== 'boolean') throw typeError('anyOrder', 'a boolean', anyOrder);
  const checked = checkRecord(stored);
  const { options: settings, names } = readingFor(checked, { ...checkReadOptions(reading), anyOrder });
  return withTable(paths, settings, names, (dataset) => verifyTable(dataset, checked, settings));
}

/** Compares two tables in any formats, by key or else as multisets of rows. */
export async function diff(a: TableInput, b: TableInput, options?: DiffOptions): Promise<Difference> {
  const { key, by, tolerance, ...reading } = checkOptions(options, [...SHARED_OPTIONS, 'key', 'by', 'tolerance']);
  if (tolerance !== undefined && key === undefined) {
    throw rangeError('ERR_SAMEBITS_OPTION', 'tolerance', 'absent without a key to match rows by', describe(tolerance));
  }
  const settings = {
    ...checkReadOptions(reading),
    key: checkNames('key', key),
    by: checkNames('by', by),
    tolerance: tolerance === undefined ? undefined : Tolerance.of(tolerance),
  };
  return withTable(a, settings, [], (tableA) =>
    withTable(b, settings, [], (tableB) => diffTables(tableA, tableB, settings)),
  );
}
