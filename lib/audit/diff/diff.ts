// Compares two tables. It holds up to 20 bytes of hashes for each row, and no row's cells until it knows which differ.

import { describe } from '../../errors.js';
import { listNames, requireColumn } from '../../files/column-names.js';
import type { Dataset } from '../../files/dataset.js';
import { ReadError } from '../../files/read-error.js';
import type { FileOptions, TableColumn } from '../../files/table.js';
import { RowFate } from '../../kernels/interface/cells.js';
import { pairRowsKernel } from '../../kernels/native/cells.js';
import { Decimal } from '../decimal.js';
import { type Comparing, comparedAs, storesText } from '../tables/column-cells.js';
import { familyOf } from '../tables/details.js';
import { HashedGroups } from '../tables/groups.js';
import { matchColumns } from '../tables/match-columns.js';
import { hasTotal, type TalliedColumn, type Tally } from '../tables/tally.js';
import { findChanges, type Leftovers, leftoversOf } from './changes.js';
import { Examples, MOST_EXAMPLES } from './examples.js';
import { Side } from './side.js';
import type { Tolerance } from './tolerance.js';
import type { ColumnBridge, Difference, GroupDifference, TotalDifference } from './types.js';

export interface DiffSettings extends FileOptions {
  readonly key?: readonly string[] | undefined;
  readonly by?: readonly string[] | undefined;
  /** It needs a key. */
  readonly tolerance?: Tolerance | undefined;
}

/** Text is read for its values if either side holds values, and is taken as it is if both hold text. */
function comparingOf(a: TableColumn, b: TableColumn): Comparing {
  const ways = [comparedAs(a), comparedAs(b)];
  const tellsEmpty = storesText(a) && storesText(b);
  const isText = ways.includes('text') && [a, b].every(({ kind, seems }) => kind === 'text' || seems === 'text');
  return { name: a.name, as: ways.includes('values') ? 'values' : isText ? 'text' : undefined, tellsEmpty };
}

/** How to read durations, to compare them with this column. Ticks are the last resort, since they have no unit. */
function durationsFor({ kind, seems }: TableColumn): TalliedColumn['durations'] {
  return kind === 'text' ? 'text' : seems === 'number' ? 'ticks' : undefined;
}

/** The columns that both tables have, in the order of A's. */
function sharedColumns(a: Dataset, b: Dataset): [TalliedColumn, TalliedColumn][] {
  const names = a.columns.map(({ name }) => name);
  const tellsDetails = familyOf(a) === familyOf(b);
  const shared = matchColumns(names, b).flatMap((inB, inA): [TalliedColumn, TalliedColumn][] => {
    if (inB === undefined) return [];
    const comparing = { ...comparingOf(a.columns[inA], b.columns[inB]), tellsDetails };
    return [
      [
        { index: inA, comparing, refusesTotals: true, durations: durationsFor(b.columns[inB]) },
        { index: inB, comparing, refusesTotals: true, durations: durationsFor(a.columns[inA]) },
      ],
    ];
  });
  if (shared.length > 0) return shared;
  const others = b.columns.map(({ name }) => name);
  throw new ReadError(`The tables share no column. A has ${listNames(names)}, and B has ${listNames(others)}.`);
}

function totalDifference(name: string, totalA: Decimal, totalB: Decimal): TotalDifference {
  return { name, totalA: String(totalA), totalB: String(totalB), difference: String(totalB.minus(totalA).trimmed()) };
}

function bridgeOf(a: Leftovers, b: Leftovers, at: number): ColumnBridge {
  const [inA, inB] = [a, b].map(({ side }) => side.tally.columns[at]);
  return {
    ...totalDifference(inA.cells.comparing.name, inA.totals.all(), inB.totals.all()),
    fromOnlyInA: String(new Decimal(0n).minus(a.totals[at].of(RowFate.Alone))),
    fromOnlyInB: String(b.totals[at].of(RowFate.Alone)),
    fromChanged: String(b.totals[at].of(RowFate.Paired).minus(a.totals[at].of(RowFate.Paired)).trimmed()),
    notNumbers: inA.count - inA.numbers + inB.count - inB.numbers,
  };
}

function movedGroups({ keys }: HashedGroups, a: Tally, b: Tally, totalled: readonly number[]): GroupDifference[] {
  return keys.flatMap((key, group) => {
    const [rowsA, rowsB] = [a.groups.rows(group), b.groups.rows(group)];
    if (rowsA === rowsB && a.groups.sum(group).join() === b.groups.sum(group).join()) return [];
    const columns = totalled.map((at) => {
      const { cells, totals } = a.columns[at];
      return totalDifference(cells.comparing.name, totals.of(group), b.columns[at].totals.of(group));
    });
    return { key, rowsA, rowsB, columns: columns.filter(({ difference }) => difference !== '0') };
  });
}

function countRepeats({ repeats }: Side): number {
  let count = 0;
  for (let row = repeats.indexOf(1); row >= 0 && row < repeats.length; row++) count += repeats[row];
  return count;
}

export async function diffTables(tableA: Dataset, tableB: Dataset, settings: DiffSettings): Promise<Difference> {
  const shared = sharedColumns(tableA, tableB);
  const positionOf = (name: string): number => {
    const index = requireColumn(tableA, name);
    const at = shared.findIndex(([inA]) => inA.index === index);
    if (at < 0) throw new ReadError(`Only the first table has the column ${describe(name)}.`);
    return at;
  };
  const [key, by] = [settings.key, settings.by].map((names = []) => [...new Set(names.map(positionOf))]);
  const plan = { key, by, groups: new HashedGroups() };
  const sideA = await Side.read(tableA, { ...plan, columns: shared.map(([inA]) => inA) }, settings);
  const sideB = await Side.read(tableB, { ...plan, columns: shared.map(([, inB]) => inB) }, settings, sideA);
  const [columnsOnlyInA, columnsOnlyInB] = [sideA, sideB].map(({ tally }) => tally.others.names());
  const [rowsA, rowsB] = [sideA.tally.rows, sideB.tally.rows];
  pairRowsKernel(rowsA + rowsB)(sideA, sideB, {
    hasKeys: key.length > 0,
    shifts: Uint32Array.from(sideB.entries.shifts),
  });
  for (const side of [sideA, sideB]) side.entries.free();

  const [a, b] = [leftoversOf(sideA), leftoversOf(sideB)];
  const examples = new Examples(a, b);
  const changes = await findChanges(a, b, settings.tolerance, MOST_EXAMPLES);
  const totalled = [...shared.keys()].filter((at) => hasTotal(sideA.tally.columns[at], sideB.tally.columns[at]));
  return {
    same: a.alone + b.alone + changes.rows + columnsOnlyInA.length + columnsOnlyInB.length === 0,
    rowsA,
    rowsB,
    onlyInA: a.alone,
    onlyInB: b.alone,
    changed: changes.rows,
    withinTolerance: a.paired - changes.rows,
    duplicateKeys: countRepeats(sideA) + countRepeats(sideB),
    columnsOnlyInA,
    columnsOnlyInB,
    changedCells: changes.cells.flatMap((count, at) =>
      count > 0 ? { name: shared[at][0].comparing.name, count } : [],
    ),
    columns: totalled.map((at) => bridgeOf(a, b, at)),
    examples: await examples.list(changes.firstRows, key, settings.tolerance),
    groups: movedGroups(
      plan.groups,
      sideA.tally,
      sideB.tally,
      totalled.filter((at) => !by.includes(at)),
    ),
  };
}
