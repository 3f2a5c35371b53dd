import { Decimal } from '../../audit/decimal.js';
import type { ColumnRecord, TableRecord } from './format.js';

export type Status = 'unchanged' | 'reordered' | 'changed' | 'missing';

export interface ColumnComparison {
  readonly name: string;
  readonly status: Status;
  readonly recorded: ColumnRecord;
  readonly found?: ColumnRecord;
}

export interface Comparison {
  /** `reordered` means whole rows. Values that moved from one row to another are `changed`. */
  readonly verdict: Exclude<Status, 'missing'>;
  readonly columns: readonly ColumnComparison[];
}

/** How much the decimal total has grown, if both sides have one. */
export function decimalChange(recorded: ColumnRecord, found: ColumnRecord): Decimal | undefined {
  if (recorded.decimalTotal === undefined || found.decimalTotal === undefined) return undefined;
  return Decimal.parse(found.decimalTotal).minus(Decimal.parse(recorded.decimalTotal));
}

function hasSameTotal(recorded: ColumnRecord, found: ColumnRecord): boolean {
  // The same values have the same digits but not always the same total: 0.1 + 0.2 differs as decimals and as doubles.
  const isDigits = ({ total, decimalTotal }: ColumnRecord): boolean => total === decimalTotal;
  const change = decimalChange(recorded, found);
  if (change !== undefined && change.units !== 0n) return false;
  return Object.is(Number(recorded.total), Number(found.total)) || isDigits(recorded) !== isDigits(found);
}

function statusOf(recorded: ColumnRecord, found?: ColumnRecord): Status {
  if (!found) return 'missing';
  const hasSameValues =
    recorded.count === found.count &&
    recorded.nulls === found.nulls &&
    recorded.valuesDigest === found.valuesDigest &&
    hasSameTotal(recorded, found);
  if (!hasSameValues) return 'changed';
  return recorded.fingerprint === found.fingerprint ? 'unchanged' : 'reordered';
}

export function compare(record: TableRecord, foundColumns: readonly ColumnRecord[], rowsDigest: string): Comparison {
  const byName = new Map(foundColumns.map((column) => [column.name, column]));
  const columns = record.columns.map((recorded) => {
    const found = byName.get(recorded.name);
    return { name: recorded.name, status: statusOf(recorded, found), recorded, found };
  });
  const hasSameRows =
    rowsDigest === record.rowsDigest && columns.every(({ status }) => status === 'unchanged' || status === 'reordered');
  if (!hasSameRows) return { verdict: 'changed', columns };
  return { verdict: columns.every(({ status }) => status === 'unchanged') ? 'unchanged' : 'reordered', columns };
}
