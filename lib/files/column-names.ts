import { describe } from '../errors.js';
import { ReadError } from './read-error.js';
import type { Table } from './table.js';

const MOST_LISTED = 200;

/** A name without the differences that nobody means: letter case, spacing and the composition of accents. */
export function looseName(name: string): string {
  return name.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ').trim();
}

/** Names by which every column can be asked for: an empty or repeated name gains its position. */
export function distinctNames(names: readonly string[]): string[] {
  const uses = new Map<string, number>();
  for (const name of names) uses.set(name, (uses.get(name) ?? 0) + 1);
  return names.map((name, index) => {
    if (name === '') return `column ${index + 1}`;
    return uses.get(name) === 1 ? name : `${name} (column ${index + 1})`;
  });
}

/** Whether `distinctNames` made the name up. Spare delimiters make such columns. */
export function isUnnamed(name: string): boolean {
  return /^column \d+$/.test(name);
}

export function listNames(names: readonly string[]): string {
  const more = names.length - MOST_LISTED;
  return names.slice(0, MOST_LISTED).map(describe).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

type Named = Pick<Table, 'columns' | 'advice'>;

interface NameIndex {
  readonly exact: Map<string, number>;
  /** Made when a name is first missed. */
  loose?: Map<string, number[]>;
}

/** Made once for each table, so that finding all of its columns takes linear time. */
const indexes = new WeakMap<Table['columns'], NameIndex>();

function nameIndexOf(columns: Table['columns']): NameIndex {
  const index = indexes.get(columns) ?? { exact: new Map(columns.map(({ name }, at) => [name, at])) };
  indexes.set(columns, index);
  return index;
}

function looseIndexOf(columns: Table['columns']): Map<string, number[]> {
  const index = new Map<string, number[]>();
  for (const [at, { name }] of columns.entries()) {
    const loose = looseName(name).replace(/ \(column \d+\)$/, '');
    const alike = index.get(loose);
    if (alike) alike.push(at);
    else index.set(loose, [at]);
  }
  return index;
}

/** The position of a column, or `undefined`. The exact name wins over one that differs in case or spacing. */
export function findColumn({ columns }: Named, name: string): number | undefined {
  const index = nameIndexOf(columns);
  if (index.exact.has(name)) return index.exact.get(name);
  index.loose ??= looseIndexOf(columns);
  const near = index.loose.get(looseName(name)) ?? [];
  if (near.length <= 1) return near[0];
  throw new ReadError(`Column ${describe(name)} could be any of ${listNames(near.map((at) => columns[at].name))}.`);
}

export function requireColumn(table: Named, name: string): number {
  const index = findColumn(table, name);
  if (index !== undefined) return index;
  const names = listNames(table.columns.map((column) => column.name));
  const advice = table.advice ? ` ${table.advice.trim()}` : '';
  throw new ReadError(`There is no column ${describe(name)}. The columns are ${names}.${advice}`);
}
