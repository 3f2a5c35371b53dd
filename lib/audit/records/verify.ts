// Compares a table with a record.

import type { FileOptions, Table } from '../../files/table.js';
import { isDelimited } from '../../files/text/mark-evidence.js';
import { familyOf } from '../tables/details.js';
import { matchColumns } from '../tables/match-columns.js';
import type { TalliedColumn } from '../tables/tally.js';
import type { AnyRecord, ColumnRecord, Digested, GroupRecord, TableRecord } from './format.js';
import { readingOptionsOf, recordingOf } from './record.js';
import { withRowNumbers } from './row-numbers.js';
import {
  type ColumnComparison,
  type Comparison,
  type GroupComparison,
  type Verification,
  verdictOf,
} from './verification.js';
import { compareWithVersion1 } from './version-1/compare.js';

const VALUE_FIELDS = ['count', 'nulls', 'numbers', 'total', 'valuesDigest'] as const;

const NO_DETAILS: Digested = { count: 0, digest: '' };

function statusOf(
  recorded: ColumnRecord,
  found: ColumnRecord | undefined,
  { hasSameRows, tellsDetails }: { hasSameRows: boolean; tellsDetails: boolean },
): ColumnComparison['status'] {
  if (!found) return 'missing';
  // These digests are made of rows' hashes, so they say nothing once any row has changed.
  const differ = (was?: Digested, is?: Digested): boolean | undefined =>
    was && is && (was.count !== is.count || (hasSameRows && was.digest !== is.digest));
  if (
    VALUE_FIELDS.some((field) => recorded[field] !== found[field]) ||
    differ(recorded.emptyTexts, found.emptyTexts) ||
    (tellsDetails && differ(recorded.details ?? NO_DETAILS, found.details ?? NO_DETAILS))
  ) {
    return 'changed';
  }
  return recorded.orderDigest === found.orderDigest ? 'unchanged' : 'reordered';
}

/** A copy in a format with no lines cannot keep them. One that was added, such as "In thousands", is a change. */
function skippedLinesStatus(
  recorded: Digested | undefined,
  found: Digested | undefined,
  table: Table,
): Comparison['skippedLines'] {
  if (!recorded) return found && 'changed';
  if (!found && !table.columns.some(isDelimited)) return 'uncompared';
  return recorded.count === found?.count && recorded.digest === found.digest ? 'unchanged' : 'changed';
}

function compareGroups(recorded: readonly GroupRecord[], found: readonly GroupRecord[]): GroupComparison[] {
  const contentOf = ({ key, rows, rowsDigest, totals }: GroupRecord): string =>
    JSON.stringify([key, rows, rowsDigest, Object.entries(totals).sort()]);
  const lacking = (these: readonly GroupRecord[], those: readonly GroupRecord[]): GroupRecord[] => {
    const known = new Set(those.map(contentOf));
    return these.filter((group) => !known.has(contentOf(group)));
  };
  const gained = new Map(lacking(found, recorded).map((group) => [JSON.stringify(group.key), group]));
  const lost = lacking(recorded, found).map((was): GroupComparison => {
    const is = gained.get(JSON.stringify(was.key));
    gained.delete(JSON.stringify(was.key));
    return { key: was.key, status: is ? 'changed' : 'missing', recorded: was, ...(is && { found: is }) };
  });
  return [...lost, ...[...gained.values()].map((is): GroupComparison => ({ key: is.key, status: 'new', found: is }))];
}

async function compareWithVersion2(table: Table, record: TableRecord, options: FileOptions): Promise<Comparison> {
  const names = [...record.columns.map(({ name }) => name), ...(record.otherColumns ?? [])];
  const indexes = matchColumns(names, table);
  const tellsDetails = familyOf(table) === record.family;
  const present = record.columns.flatMap(({ name, as, numbers }, at): TalliedColumn | [] => {
    const durations = as === 'text' ? 'text' : numbers ? 'ticks' : undefined;
    return indexes[at] === undefined ? [] : { index: indexes[at], comparing: { name, as, tellsDetails }, durations };
  });
  // Without one of the columns, every group would differ.
  const byNames = present.length === record.columns.length ? (record.by ?? []) : [];
  const by = byNames.map((name) => names.indexOf(name));
  const found = await recordingOf(table, present, by, options);

  const hasSameRows = found.rows === record.rows && found.rowsDigest === record.rowsDigest;
  const byName = new Map(found.columns.map((column) => [column.name, column]));
  const columns = record.columns.map((recorded, at) => {
    const column = byName.get(recorded.name);
    const status = statusOf(recorded, column, { hasSameRows, tellsDetails });
    const { name } = recorded;
    const foundAs = table.columns[indexes[at] ?? -1]?.name ?? name;
    return { name, status, recorded, ...(column && { found: column }), ...(foundAs !== name && { foundAs }) };
  });
  const named = new Set(indexes.map((index) => index !== undefined && table.columns[index].name));
  const newColumns = found.otherColumns.filter((name) => !named.has(name));
  const skippedLines = skippedLinesStatus(record.skippedLines, found.skippedLines, table);
  const groups = by.length > 0 ? compareGroups(record.groups ?? [], found.groups) : undefined;
  const hasGrown = newColumns.length > 0 && record.otherColumns === undefined;
  return {
    verdict: verdictOf(columns, {
      holdsRest: hasSameRows && !hasGrown && skippedLines !== 'changed' && !groups?.length,
    }),
    rows: { recorded: record.rows, found: found.rows },
    columns,
    newColumns,
    uncoveredColumns: record.otherColumns ?? [],
    ...(skippedLines && { skippedLines }),
    ...(groups && { groups }),
  };
}

export interface VerifySettings extends FileOptions {
  readonly anyOrder?: boolean | undefined;
}

/** How to open the table: with the record's options, unless others are given, and the names to expect in its header. */
export function readingFor<Settings extends VerifySettings>(
  record: AnyRecord,
  given: Settings,
): { options: Settings; names: string[] } {
  const names = record.columns.map(({ name }) => name);
  if (record.version === 1) return { options: given, names };
  const overrides = readingOptionsOf(given);
  const { header, headerLine, ...others } = record.options;
  const placesHeader = overrides.header !== undefined || overrides.headerLine !== undefined;
  const options = { ...given, ...(placesHeader ? others : record.options), ...overrides };
  return { options, names: record.otherColumns ? names : [] };
}

/** `settings` are those of `readingFor`. */
export async function verifyTable(table: Table, record: AnyRecord, settings: VerifySettings): Promise<Verification> {
  const comparison = await (record.version === 1
    ? compareWithVersion1(table, record)
    : compareWithVersion2(withRowNumbers(table, record), record, settings));
  const { verdict } = comparison;
  const passed = verdict === 'unchanged' || (verdict === 'reordered' && settings.anyOrder === true);
  return { passed, version: record.version, ...comparison };
}
