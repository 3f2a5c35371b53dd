import { isDoubles } from '../../input/arrays.js';
import type { Complex, ComplexNumber } from '../../input/complex.js';
import { toSource } from '../../input/source.js';
import type { Input, Mask, TextInput, TimeInput } from '../../input/types.js';
import { runsNatively } from '../../kernels/backend.js';
import { PAIRWISE_BLOCK } from '../../kernels/interface/trees.js';
import { pairwiseOfDoubles } from '../../kernels/js/pairwise.js';
import { dotOfTuples } from '../../kernels/js/tiled.js';
import { nativeDoubles } from '../../kernels/native/doubles.js';
import { finish } from '../../kernels/steps.js';
import { REDOES } from '../../orders/default.js';
import type { Redo } from '../../recipes/overflow.js';
import { isTrustworthy } from '../../recipes/scaling.js';
import { isTuple } from '../tuples.js';
import { correlationSteps, covarianceSteps } from './paired.js';
import type { RowOptions } from './request.js';
import {
  argMaxSteps,
  argMinSteps,
  countSteps,
  dotSteps,
  maxSteps,
  meanSteps,
  minSteps,
  normSteps,
  productSteps,
  squaredNormSteps,
  stdSteps,
  sumSteps,
  varianceSteps,
} from './steps.js';
import {
  type ComplexOptions,
  type CorrelationOptions,
  type CovarianceOptions,
  complexReducer,
  type MeanOptions,
  type NormOptions,
  type OrderOptions,
  pairReducer,
  reducer,
  type VarianceOptions,
} from './types.js';

// Fewer rows are one chain, which the addon adds no faster.
const SHORTEST_DIRECT_SUM = PAIRWISE_BLOCK;

// V8 keeps a shorter array on its heap, and would first have to move it for the addon.
const SHORTEST_DIRECT = 9;

/** Whether a call can go straight to the addon. */
function isDirect(values: unknown, options: unknown): values is Float64Array {
  return options === undefined && isDoubles(values) && runsNatively(values.length, SHORTEST_DIRECT);
}

function sumOfDoubles(values: Float64Array): number {
  const { length } = values;
  return runsNatively(length, SHORTEST_DIRECT_SUM) ? nativeDoubles.sum(values) : pairwiseOfDoubles(values, 0, length);
}

function redone(redo: Redo, values: Float64Array, result: number): number {
  return finish(redo(toSource(values, 'values'), result));
}

/** The total. By default in the order `pairwise`, which gives the bits of polars. Integers and decimals are exact. */
export const sum = /* @__PURE__ */ complexReducer<'sync', 'total', OrderOptions<'sum'>, 'sum'>(
  function sum(values, options) {
    if (options !== undefined || !isDoubles(values)) return finish(sumSteps(values, options));
    const total = sumOfDoubles(values);
    return Number.isFinite(total) ? total : redone(REDOES.sum, values, total);
  },
);

/** The total over the count, or NaN if there are no values. By default in the order `pairwise`; with weights, exact. */
export const mean = /* @__PURE__ */ complexReducer<'sync', 'double', MeanOptions, 'mean'>(
  function mean(values, options) {
    if (options !== undefined || !isDoubles(values)) return finish(meanSteps(values, options));
    const total = sumOfDoubles(values);
    return Number.isFinite(total) ? total / values.length : redone(REDOES.mean, values, total);
  },
);

/** The number of values that are not null. */
export const count = /* @__PURE__ */ reducer<'sync', 'double', RowOptions, TimeInput | TextInput | Mask>(
  function count(values, options) {
    return finish(countSteps(values, options));
  },
);

/** The product, or 1 if there are no values. By default in the order `sequential`. */
export const product = /* @__PURE__ */ complexReducer<'sync', 'double', OrderOptions<'product'>, 'product'>(
  function product(values, options) {
    return finish(productSteps(values, options));
  },
);

/** The sum of the squares. By default in the order `tiled`. */
export const squaredNorm = /* @__PURE__ */ complexReducer<'sync', 'double', OrderOptions<'squaredNorm'>, 'squaredNorm'>(
  function squaredNorm(values, options) {
    if (!isDirect(values, options)) return finish(squaredNormSteps(values, options));
    const total = nativeDoubles.squaredNorm(values);
    // Squares cannot cancel, so NaN comes from the input and stands.
    return total === Infinity ? redone(REDOES.squaredNorm, values, total) : total;
  },
);

/** The p-norm. In its default order, `tiled`, it is right whenever it fits a double. */
export const norm = /* @__PURE__ */ complexReducer<'sync', 'double', NormOptions, 'norm'>(
  function norm(values, options) {
    let squares = Number.NaN;
    if (options === undefined && isTuple(values)) squares = dotOfTuples(values, values);
    else if (isDirect(values, options)) squares = nativeDoubles.squaredNorm(values);
    return isTrustworthy(squares) ? Math.sqrt(squares) : finish(normSteps(values, options));
  },
);

/** The variance. In its default order, `two-pass`, it is right whenever it fits a double. */
export const variance = /* @__PURE__ */ reducer<'sync', 'double', VarianceOptions>(function variance(values, options) {
  return finish(varianceSteps(values, options));
});

/** The standard deviation. In its default order, `two-pass`, it is right whenever it fits a double. */
export const std = /* @__PURE__ */ reducer<'sync', 'double', VarianceOptions>(function std(values, options) {
  return finish(stdSteps(values, options));
});

/** The covariance of paired rows, without those where either is null: the true value, rounded once. */
export const covariance = /* @__PURE__ */ pairReducer<'sync', CovarianceOptions>(function covariance(x, y, options) {
  return finish(covarianceSteps(x, y, options));
});

/** Pearson's correlation of paired rows, rounded once. It lies within [−1, 1], and is NaN if either input is constant. */
export const correlation = /* @__PURE__ */ pairReducer<'sync', CorrelationOptions>(function correlation(x, y, options) {
  return finish(correlationSteps(x, y, options));
});

/** The least value, with −0 below +0. It is NaN if a value is, or if there are none. */
export const min = /* @__PURE__ */ reducer<'sync', 'extreme', RowOptions, TimeInput>(function min(values, options) {
  return isDirect(values, options) ? nativeDoubles.min(values) : finish(minSteps(values, options));
});

/** The greatest value, with +0 above −0. It is NaN if a value is, or if there are none. */
export const max = /* @__PURE__ */ reducer<'sync', 'extreme', RowOptions, TimeInput>(function max(values, options) {
  return isDirect(values, options) ? nativeDoubles.max(values) : finish(maxSteps(values, options));
});

/** The first index of what `min` gives, or −1 if there are no values. */
export const argMin = /* @__PURE__ */ reducer<'sync', 'double', RowOptions, TimeInput>(
  function argMin(values, options) {
    return finish(argMinSteps(values, options));
  },
);

/** The first index of what `max` gives, or −1 if there are no values. */
export const argMax = /* @__PURE__ */ reducer<'sync', 'double', RowOptions, TimeInput>(
  function argMax(values, options) {
    return finish(argMaxSteps(values, options));
  },
);

/** The sum of the products of paired rows, without those where either is null. By default in the order `tiled`. */
export function dot(a: Input, b: Input, options?: OrderOptions<'dot'>): number;
/** The sum of the products of `b` with the conjugate of `a`. */
export function dot(a: Complex, b: Complex, options?: ComplexOptions<'dot'>): ComplexNumber;
export function dot(a: Input | Complex, b: Input | Complex, options?: OrderOptions<'dot'>): number | ComplexNumber {
  let total: number;
  if (options === undefined && isTuple(a) && isTuple(b) && a.length === b.length) total = dotOfTuples(a, b);
  else if (isDirect(a, options) && isDoubles(b) && a.length === b.length) total = nativeDoubles.dot(a, b);
  else return finish(dotSteps(a, b, options));
  return Number.isFinite(total) ? total : finish(REDOES.dot(toSource(a, 'a'), toSource(b, 'b')));
}
