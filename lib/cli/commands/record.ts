import { describe } from '../../errors.js';
import { Failure } from '../failure.js';
import { listNames, mayHoldNumbers, numberColumn } from '../readers/column-names.js';
import { consume, withTable } from '../readers/open.js';
import type { Table, TextOptions } from '../readers/table.js';
import { encodingAdvice } from '../readers/text/decode.js';
import { FORMAT, type TableRecord, VERSION } from '../records/format.js';
import { Recorder } from '../records/recorder.js';
import { printJson, printNote } from '../reports/output.js';

export interface RecordOptions extends TextOptions {
  readonly column?: readonly string[];
}

async function recordOf(table: Table, named?: readonly string[]): Promise<TableRecord> {
  const numbers = named
    ? [...new Set(named.map((name) => numberColumn(table, name)))]
    : [...table.columns.keys()].filter((index) => mayHoldNumbers(table, index));
  const sources = numbers.map((index) => table.columns[index]);
  const recorder = await consume(table, { numbers, keys: [], ifNumeric: !named }, () => new Recorder(sources));
  // Spare delimiters make columns with neither a name nor a value.
  const columns = recorder.columns().filter(({ name, count }) => named || count > 0 || !/^column \d+$/.test(name));
  const recorded = new Set(columns.map(({ name }) => name));
  const otherColumns = table.columns.map(({ name }) => name).filter((name) => !recorded.has(name));
  if (columns.length === 0) {
    throw new Failure(`No column is numeric. The columns are ${listNames(otherColumns)}.${table.advice ?? ''}`);
  }
  // A name with unreadable bytes would not be found again in a file that is read correctly.
  const garbled = columns.find(({ name }) => encodingAdvice(name));
  if (garbled)
    throw new Failure(`Cannot read the column name ${describe(garbled.name)}.${encodingAdvice(garbled.name)}`);
  const { rows } = recorder;
  return { format: FORMAT, version: VERSION, rows, rowsDigest: recorder.rowsDigest(), columns, otherColumns };
}

export async function runRecord(path: string, options: RecordOptions): Promise<void> {
  const record = await withTable(path, options, options.column ?? [], (table) => recordOf(table, options.column));
  printJson(record);
  if (!options.column && record.otherColumns.length > 0 && process.stderr.isTTY) {
    printNote(`Not numeric, so not recorded: ${listNames(record.otherColumns)}.`);
  }
}
