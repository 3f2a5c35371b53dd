import { describe } from '../../errors.js';
import { Failure } from '../failure.js';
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

export function listNames(names: readonly string[]): string {
  const more = names.length - MOST_LISTED;
  return names.slice(0, MOST_LISTED).map(describe).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

/** The position of a column, or `undefined`. The exact name wins over one that differs in case or spacing. */
export function findColumn({ columns }: Table, name: string): number | undefined {
  const exact = columns.findIndex((column) => column.name === name);
  if (exact >= 0) return exact;
  const wanted = looseName(name);
  const near = columns.filter((column) => looseName(column.name).replace(/ \(column \d+\)$/, '') === wanted);
  if (near.length > 1) {
    throw new Failure(`Column ${describe(name)} could be any of ${listNames(near.map((column) => column.name))}.`);
  }
  return near.length === 1 ? columns.indexOf(near[0]) : undefined;
}

function requireColumn(table: Table, name: string): number {
  const index = findColumn(table, name);
  if (index !== undefined) return index;
  const names = listNames(table.columns.map((column) => column.name));
  throw new Failure(`There is no column ${describe(name)}. The columns are ${names}.${table.advice ?? ''}`);
}

export function mayHoldNumbers({ columns }: Table, index: number): boolean {
  return columns[index].holds === 'numbers' || columns[index].holds === 'cells';
}

export function numberColumn(table: Table, name: string): number {
  const index = requireColumn(table, name);
  if (mayHoldNumbers(table, index)) return index;
  throw new Failure(`Column ${describe(name)} has the type ${table.columns[index].type}, which is not numeric.`);
}

export function keyColumn(table: Table, name: string): number {
  const index = requireColumn(table, name);
  if (table.columns[index].holds !== 'other') return index;
  throw new Failure(`Column ${describe(name)} has the type ${table.columns[index].type}, which cannot be a key.`);
}
