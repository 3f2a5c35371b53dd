// Each group's exact total of integers or decimals, which no order changes.

import { rangeError } from '../../errors.js';
import { roundRatio } from '../../float.js';
import { allocate } from '../../kernels/allocate.js';
import { limbsOf } from '../../kernels/exact/moment-terms.js';
import { Fold, type Grouping } from '../../kernels/interface/groups.js';
import { ElementCost, forEachIndex } from '../../kernels/sliced/elements.js';
import { countGroups, foldGroups } from '../../kernels/sliced/groups.js';
import { ARRAY_CLASSES, type BigIntArray, ElementType, isBigInteger, type Source } from '../../kernels/source.js';
import type { Steps } from '../../kernels/steps.js';
import type { IntegerMean } from '../../recipes/integers.js';
import { statisticOfGroups } from '../../recipes/statistics.js';

const LIMB = 0x1_0000_0000;

/** For each 32-bit limb, lowest first, the cells of Fold.IntegerSum. */
type LimbTotals = readonly Float64Array[];

function* limbTotals(x: Source, grouping: Grouping): Steps<LimbTotals> {
  const totals: Float64Array[] = [];
  for (const limb of limbsOf(x)) totals.push(yield* foldGroups(Fold.IntegerSum, limb, grouping));
  return totals;
}

/** A group's total, as a number wherever that is exact, since most are small and bigints are slow. */
function totalOf(limbs: LimbTotals, g: number): number | bigint {
  let total = 0;
  for (let k = limbs.length - 1; k >= 0; k--) {
    total = total * LIMB + limbs[k][2 * g];
    if (limbs[k][2 * g + 1] !== 0 || !Number.isSafeInteger(total)) {
      return limbs.reduceRight((high, cells) => (high << 32n) + BigInt(cells[2 * g]) + BigInt(cells[2 * g + 1]), 0n);
    }
  }
  return total;
}

function* bigTotals(limbs: LimbTotals, type: ElementType, size: number): Steps<BigIntArray> {
  const totals = allocate(type, size) as BigIntArray;
  yield* forEachIndex(size, ElementCost.Allocation, (g) => {
    const total = totalOf(limbs, g);
    totals[g] = BigInt(total);
    if (typeof total === 'number' || totals[g] === total) return;
    const expected = `one that a ${ARRAY_CLASSES[type].name} can hold`;
    throw rangeError('ERR_SAMEBITS_OVERFLOW', `the total of group ${g}`, expected, String(total));
  });
  return totals;
}

/** Sums of 64-bit integers keep their type. All other results are rounded once. */
export function* integerTotals(x: Source, grouping: Grouping, mean: boolean): Steps<Float64Array | BigIntArray> {
  // Their totals are often too long for a double, and the exact kernels round those without bigints.
  if (x.decimal !== undefined || (isBigInteger(x) && mean))
    return yield* statisticOfGroups(mean ? 'mean' : 'sum', { x }, grouping);
  const limbs = yield* limbTotals(x, grouping);
  if (isBigInteger(x)) return yield* bigTotals(limbs, x.type, grouping.size);
  const counts = mean ? yield* countGroups(x, grouping) : undefined;
  const results = allocate(ElementType.Float64, grouping.size) as Float64Array;
  yield* forEachIndex(grouping.size, ElementCost.Allocation, (g) => {
    const total = totalOf(limbs, g);
    const count = counts === undefined ? 1 : counts[g];
    if (count === 0) results[g] = Number.NaN;
    else if (typeof total === 'number') results[g] = total / count;
    else results[g] = roundRatio(total, BigInt(count));
  });
  return results;
}

export function* engineIntegerMeans(x: Source, grouping: Grouping, meanOf: IntegerMean): Steps<Float64Array> {
  const limbs = yield* limbTotals(x, grouping);
  const results = yield* countGroups(x, grouping);
  yield* forEachIndex(grouping.size, ElementCost.BigArithmetic, (g) => {
    results[g] = meanOf(BigInt(totalOf(limbs, g)), results[g], x.type);
  });
  return results;
}
