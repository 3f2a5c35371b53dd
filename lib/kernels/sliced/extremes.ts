// The least or greatest row, as steps.

import { exactPowerOfTen } from '../../float.js';
import { runsNatively } from '../backend.js';
import { readWideUnits } from '../exact/decimal-scan.js';
import { formula } from '../formula.js';
import { Fold } from '../interface/groups.js';
import { outranks } from '../js/extremes.js';
import { decimalExtremeKernel } from '../native/exact.js';
import { extremeKernel, integerExtremeKernel, integerSumKernel } from '../native/reductions.js';
import { keptRow } from '../rows/ranks.js';
import { reader } from '../rows/reader.js';
import { selectRows } from '../selection.js';
import { type DecimalLimbs, ElementType, isBigInteger, Operator, type Source } from '../source.js';
import { andThen, done, type Steps, sliceLength } from '../steps.js';
import { carry } from './chains.js';
import { ElementCost, forEachIndex } from './elements.js';

const COMPARISON_COST = 1;
/** Decimals with fewer units than this round to different doubles. */
export const FIRST_LONG_UNITS = 1e15;
// Searching the limbs of so many rows takes as long as reading one row's units.
const ROWS_SEARCHED_FOR_A_TIE = 128;
const FEWEST_COMPARED_UNITS = 128;

export type End = 'least' | 'greatest';

export interface Found<Value> {
  readonly value: Value;
  /** −1 if no row is present, and the value is then NaN. Otherwise only `rowOfExtreme` is sure to give the row itself. */
  readonly row: number;
}

const NOTHING: Found<number> = { value: Number.NaN, row: -1 };

function search(x: Source, end: End, { locate }: { locate: boolean }): Steps<Found<number>> {
  const greatest = end === 'greatest';
  return carry(x, sliceLength(x, COMPARISON_COST), NOTHING, (from, to, best) => {
    const found = extremeKernel(to - from, x)(x, from, to, greatest, locate);
    return found.row < to && (best.row < 0 || outranks(found.value, best.value, greatest)) ? found : best;
  });
}

/** Whether the addon can compare its rows as they are stored. For fewer rows, rounding each is quicker. */
function comparesUnits(x: Source): boolean {
  return x.decimal !== undefined && x.pieces[0]?.units !== undefined && runsNatively(x.length, FEWEST_COMPARED_UNITS);
}

function searchUnits(x: Source, end: End): Steps<number> {
  const greatest = end === 'greatest';
  const unitsAt = (row: number): bigint => readWideUnits(x.decimal as DecimalLimbs, row, 1)[0];
  return carry(x, sliceLength(x, COMPARISON_COST), -1, (from, to, best) => {
    const row = decimalExtremeKernel(to - from)(x, from, to, greatest);
    if (row === to) return best;
    return best < 0 || (greatest ? unitsAt(row) > unitsAt(best) : unitsAt(row) < unitsAt(best)) ? row : best;
  });
}

/** The extreme of the rows as doubles. */
export function floatExtreme(x: Source, end: End): Steps<Found<number>> {
  if (!comparesUnits(x)) return search(x, end, { locate: false });
  return andThen(searchUnits(x, end), (row) =>
    done(row < 0 ? NOTHING : { value: reader.read(x, row, 1).values[0], row }),
  );
}

function integerExtreme(x: Source, end: End): Steps<Found<number | bigint>> {
  const greatest = end === 'greatest';
  return carry<Found<number | bigint>>(x, sliceLength(x, COMPARISON_COST), NOTHING, (from, to, best) => {
    const row = integerExtremeKernel(to - from)(x, from, to, greatest);
    if (row === to) return best;
    const value = integerSumKernel(to - from)(x, row, row + 1);
    return best.row < 0 || (greatest ? value > best.value : value < best.value) ? { value, row } : best;
  });
}

export function extreme(x: Source, end: End): Steps<Found<number | bigint>> {
  return isBigInteger(x) ? integerExtreme(x, end) : floatExtreme(x, end);
}

/** Long decimals may share a nearest double, so each limb from the highest down decides among the rows still tied. */
function* decimalExtreme(limbs: readonly Source[], end: End): Steps<Found<number>> {
  const { identity } = extremeFold(end, ElementType.Float64);
  let candidates = limbs[limbs.length - 1];
  for (let k = limbs.length - 2; k >= 0; k--) {
    const { value, row } = yield* floatExtreme(candidates, end);
    if (row < 0) return NOTHING;
    candidates = formula(Operator.Where, [formula(Operator.Equal, [candidates, value]), limbs[k], Number(identity)]);
  }
  return yield* search(candidates, end, { locate: true });
}

function* rowOfDecimals(x: Source, decimal: DecimalLimbs, end: End): Steps<number> {
  const { limbs, scale } = decimal;
  const { value, row } = yield* search(x, end, { locate: true });
  const isShort = Math.abs(value) * (exactPowerOfTen(scale) ?? Number.NaN) < FIRST_LONG_UNITS;
  if (isShort || row < 0) return row;
  const ties = yield* selectRows(formula(Operator.Equal, [x, value]));
  if (ties.count * ROWS_SEARCHED_FOR_A_TIE > x.length) return (yield* decimalExtreme(limbs, end)).row;
  let best = { row, units: readWideUnits(decimal, row, 1)[0] };
  yield* forEachIndex(ties.count, ElementCost.BigArithmetic, (k) => {
    const tie = keptRow(ties, k);
    const [units] = readWideUnits(decimal, tie, 1);
    if (end === 'greatest' ? units > best.units : units < best.units) best = { row: tie, units };
  });
  return best.row;
}

/** The first row that holds the extreme, or −1. */
export function rowOfExtreme(x: Source, end: End): Steps<number> {
  if (comparesUnits(x)) return searchUnits(x, end);
  if (x.decimal !== undefined) return rowOfDecimals(x, x.decimal, end);
  const found = isBigInteger(x) ? integerExtreme(x, end) : search(x, end, { locate: true });
  return andThen(found, ({ row }) => done(row));
}

/** The fold that keeps each group's extreme in elements of a type, and the value that every row equals or outranks. */
export function extremeFold(end: End, type: ElementType): { fold: Fold; identity: number | bigint } {
  const greatest = end === 'greatest';
  const fold = greatest ? Fold.IntegerMax : Fold.IntegerMin;
  if (type === ElementType.Int64) return { fold, identity: greatest ? -(1n << 63n) : (1n << 63n) - 1n };
  if (type === ElementType.Uint64) return { fold, identity: greatest ? 0n : (1n << 64n) - 1n };
  return greatest ? { fold: Fold.Max, identity: -Infinity } : { fold: Fold.Min, identity: Infinity };
}
