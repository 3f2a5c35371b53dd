import { EXIT_MISMATCH, Failure } from '../failure.js';
import { findColumn, looseName, mayHoldNumbers } from '../readers/column-names.js';
import { consume, withTable } from '../readers/open.js';
import { headOf, openSource } from '../readers/source.js';
import type { Table, TextOptions } from '../readers/table.js';
import { decodeWhole } from '../readers/text/decode.js';
import { compare } from '../records/compare.js';
import { parseRecord, type TableRecord } from '../records/format.js';
import { Recorder } from '../records/recorder.js';
import { printJson, printLines } from '../reports/output.js';
import { type Verification, verifyReport } from '../reports/verify-report.js';

export interface VerifyOptions extends TextOptions {
  readonly json?: boolean;
}

const LARGEST_RECORD = 1 << 26;

async function readRecord(path: string): Promise<TableRecord> {
  const source = openSource(path);
  try {
    const bytes = await headOf(source, LARGEST_RECORD + 1);
    if (bytes.length > LARGEST_RECORD)
      throw new Failure('The record is over 64 MB. Usage: samebits verify FILE RECORD');
    // Windows PowerShell saves redirected output as UTF-16.
    return parseRecord(await decodeWhole(bytes));
  } finally {
    source.close();
  }
}

async function verify(table: Table, record: TableRecord): Promise<Verification> {
  const present = record.columns.flatMap(({ name }) => {
    const index = findColumn(table, name);
    return index !== undefined && mayHoldNumbers(table, index)
      ? { index, source: { ...table.columns[index], name } }
      : [];
  });
  const selection = { numbers: present.map(({ index }) => index), keys: [] };
  const recorder = await consume(table, selection, () => new Recorder(present.map(({ source }) => source)));
  const known = new Set([...record.columns.map(({ name }) => name), ...record.otherColumns].map(looseName));
  return {
    ...compare(record, recorder.columns(), recorder.rowsDigest()),
    newColumns: table.columns.map(({ name }) => name).filter((name) => !known.has(looseName(name))),
  };
}

export async function runVerify(path: string, recordPath: string, options: VerifyOptions): Promise<void> {
  if (path === '-' && recordPath === '-')
    throw new Failure('Only one of the file and the record can be standard input.');
  const record = await readRecord(recordPath);
  const names = record.columns.map(({ name }) => name);
  const verification = await withTable(path, options, names, (table) => verify(table, record));
  if (options.json) printJson(verification);
  else printLines(verifyReport(verification));
  if (verification.verdict !== 'unchanged') process.exitCode = EXIT_MISMATCH;
}
