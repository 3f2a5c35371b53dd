// The way from a reduction to its recipe for a batch of lines.

import { LineStep } from '../../kernels/interface/axis.js';
import type { LaneRule } from '../../kernels/sliced/lanes.js';
import { isBigInteger, isInteger, isSingle, type Source } from '../../kernels/source.js';
import { arrow } from '../arrow.js';
import { duckdb } from '../duckdb.js';
import { eigenAvx2, eigenRules, eigenSse2 } from '../eigen.js';
import { FOUR_ACCUMULATORS, fourAccumulator } from '../four-accumulator.js';
import { kahan } from '../kahan.js';
import { numpy, numpy22 } from '../numpy.js';
import { averagesExactly, type Operation, type Order, totalsFitDoubles } from '../order.js';
import { pairwise } from '../pairwise.js';
import { pandas } from '../pandas.js';
import { polars } from '../polars.js';
import { sequential } from '../sequential.js';
import { tiled } from '../tiled.js';
import { twoPass } from '../two-pass.js';
import { numpyAcrossPanels } from './engines.js';
import {
  ARROW,
  type Bracketing,
  BUFFERED,
  inLanes,
  LONGEST_BUFFERED,
  NUMPY,
  PAIRWISE,
  RUNNING,
  TILED,
} from './plans.js';
import {
  averaged,
  type BatchRecipe,
  engineVariance,
  extremeRow,
  extremeValue,
  integerProduct,
  presentCount,
  robustNorm,
  rooted,
  total,
  twoPassVariance,
  unbracketed,
  unlessHuge,
  unlessNulls,
} from './recipes.js';

/** Each order's sum, in double and in Float32. */
const SUMS = new Map<Order, readonly [double: Bracketing, single?: Bracketing]>([
  [pairwise, [PAIRWISE]],
  [polars, [PAIRWISE]],
  [sequential, [RUNNING]],
  [duckdb, [RUNNING]],
  [kahan, [RUNNING]],
  [numpyAcrossPanels, [RUNNING]],
  [numpy, [NUMPY]],
  [pandas, [NUMPY]],
  [numpy22, [BUFFERED]],
  [arrow, [ARROW]],
  [tiled, [TILED]],
  [fourAccumulator, lanePair(FOUR_ACCUMULATORS)],
  [eigenSse2, lanePair(eigenRules(16).vector)],
  [eigenAvx2, lanePair(eigenRules(32).vector)],
]);

const LANE_ORDERS: readonly Order[] = [fourAccumulator, eigenSse2, eigenAvx2];

// A quotient by so small a count is never near enough to a tie for DuckDB's rounding to long double to show.
const LONGEST_ROUNDED_ONCE = 1024;

function lanePair(rule: LaneRule): [Bracketing, Bracketing] {
  return [inLanes(rule, false), inLanes(rule, true)];
}

/** Undefined where lines of `length` elements of `x` must be reduced one by one. `parameter` is `ddof` or `p`. */
export function orderedBatchRecipe(
  operation: Operation,
  order: Order,
  parameter: number,
  x: Source,
  length: number,
): BatchRecipe | undefined {
  if (operation === 'std') {
    const variance = orderedBatchRecipe('variance', order, parameter, x, length);
    return variance && rooted(variance);
  }
  if (order === twoPass) return twoPassVariance(parameter);
  if (
    isInteger(x) &&
    (operation === 'sum' || (operation === 'mean' && (averagesExactly(order, x) || order === duckdb)))
  ) {
    if (operation === 'mean' && order === duckdb && length > LONGEST_ROUNDED_ONCE) return undefined;
    const sum = unbracketed(LineStep.Sum);
    const exactSum = totalsFitDoubles(x, length) ? sum : unlessHuge(sum, length);
    return operation === 'sum' ? exactSum : averaged(exactSum, false);
  }

  const single = isSingle(x) && order.keepsSingle?.includes(operation) === true;
  const sums = SUMS.get(order);
  if (sums === undefined) return undefined;
  const own = (single && sums[1]) || sums[0];
  // numpy buffers what it has to cast.
  const casts = order === pandas && operation === 'variance' ? isSingle(x) : isInteger(x);
  const summing = own === NUMPY && casts ? BUFFERED : own;
  if (summing === BUFFERED && length > LONGEST_BUFFERED) return undefined;

  switch (operation) {
    case 'sum':
    case 'mean': {
      const sum = total(order === kahan ? LineStep.Compensated : LineStep.Sum, summing, single);
      const singleCount = single && (order === pandas || LANE_ORDERS.includes(order));
      const recipe = operation === 'sum' ? sum : averaged(sum, singleCount);
      return order === arrow ? unlessNulls(recipe) : recipe;
    }
    case 'product':
      if (order.isEngine && isInteger(x)) return integerProduct;
      return total(LineStep.Product, LANE_ORDERS.includes(order) ? own : RUNNING, single);
    case 'variance':
      // The engines differ on a line too short for its `ddof`.
      if (length <= parameter) return undefined;
      // pandas computes in double, and rounds only the variance.
      return engineVariance(summing, own, single && order !== pandas, parameter, single);
    case 'squaredNorm':
      return total(LineStep.Squares, own, single);
    default:
      if (parameter === 2) return order === tiled ? robustNorm : rooted(total(LineStep.Squares, own, single));
      if (parameter === 1) return total(LineStep.Magnitudes, own, single);
      return parameter === Infinity ? unbracketed(LineStep.MaxMagnitude) : undefined;
  }
}

/** The same for the operations that have no order. */
export function unorderedBatchRecipe(operation: string, x: Source): BatchRecipe {
  if (operation === 'count') return presentCount;
  const greatest = operation === 'max' || operation === 'argMax';
  const recipe = operation === 'min' || operation === 'max' ? extremeValue(greatest) : extremeRow(greatest);
  return isBigInteger(x) ? unlessHuge(recipe, 1) : recipe;
}
