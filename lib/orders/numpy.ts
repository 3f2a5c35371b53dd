// numpy's functions, and their `nan` forms where there are nulls.

import { roundIf } from '../float.js';
import { minus, roundedIf, times } from '../kernels/formula.js';
import { numpySum } from '../kernels/sliced/trees.js';
import { isInteger, isSingle, type Source } from '../kernels/source.js';
import type { Steps } from '../kernels/steps.js';
import { type Order, type Recipe, squareRoot, sumOfRanges, withCount } from './order.js';
import { engineProduct } from './wrapping.js';

const BUFFER_LENGTH = 8192;

/** numpy's sum of what it has to cast, one buffer at a time. */
export function bufferedSum(x: Source, single: boolean): Steps<number> {
  return sumOfRanges(x, () => BUFFER_LENGTH, single, numpySum);
}

export const wholeSum: Recipe = (x) => (isInteger(x) ? bufferedSum(x, false) : numpySum(x, 0, x.length, isSingle(x)));

/** The division is in double, and only its result is rounded to the element type. */
export function overCount(total: Steps<number>, x: Source, ddof = 0): Steps<number> {
  return withCount(total, x, (sum, count) => (count > ddof ? roundIf(isSingle(x), sum / (count - ddof)) : Number.NaN));
}

export function squaredDeviations(x: Source, mean: number, single: boolean): Source {
  const deviations = roundedIf(single, minus(x, mean));
  return roundedIf(single, times(deviations, deviations));
}

export function* variance(x: Source, ddof: number, sum: Recipe = wholeSum): Steps<number> {
  const mean = yield* overCount(sum(x), x);
  // `var` divides by 0 when ddof is too large, where `nanvar` gives NaN.
  const divide = (squares: number, count: number): number =>
    count <= ddof && count < x.length ? Number.NaN : roundIf(isSingle(x), squares / Math.max(0, count - ddof));
  return yield* withCount(sum(squaredDeviations(x, mean, isSingle(x))), x, divide);
}

const TRAITS = { isEngine: true, keepsSingle: ['sum', 'mean', 'product', 'variance', 'std'] } as const;

/** numpy from 2.3 on. */
export const numpy = {
  name: 'numpy',
  ...TRAITS,
  sum: wholeSum,
  mean: (x) => overCount(wholeSum(x), x),
  product: engineProduct,
  variance,
  std: (x, ddof) => squareRoot(variance(x, ddof), isSingle(x)),
  cumsum: { initial: -0, single: 'steps', fillsSkipped: true },
} as const satisfies Order;

/** numpy 2.2, which buffers all input. */
export const numpy22 = {
  name: 'numpy-2.2',
  ...TRAITS,
  sum: (x) => bufferedSum(x, isSingle(x)),
  mean: (x) => overCount(bufferedSum(x, isSingle(x)), x),
} as const satisfies Order;
