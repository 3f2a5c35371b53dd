import { powerOfTwo } from '../float.js';
import { countPresent } from '../kernels/sliced/chains.js';
import { deviationsFrom } from '../kernels/sliced/terms.js';
import { pairwiseSum, tiledMoments } from '../kernels/sliced/trees.js';
import type { Source } from '../kernels/source.js';
import { andThen, done, type Steps } from '../kernels/steps.js';
import type { Order } from './order.js';
import { GROW, isTrustworthy, SHRINK, scaled } from './scaling.js';

// Around a larger mean, deviations too small to square are all 0.
const LARGEST_GROWABLE_MEAN = powerOfTwo(-300);

/** The variance from Σd and Σd². Dividing before multiplying keeps the correction exact for a constant column. */
export function varianceFromMoments(first: number, second: number, count: number, ddof: number): number {
  return count > ddof ? Math.max(0, second - first * (first / count)) / (count - ddof) : Number.NaN;
}

/** The exponent of the scaled pass that Σd² calls for, or 0 for none. */
export function rescalingFor(second: number, mean: number): number {
  if (isTrustworthy(second)) return 0;
  if (!Number.isFinite(second)) return SHRINK;
  return Math.abs(mean) < LARGEST_GROWABLE_MEAN ? GROW : 0;
}

function spreadAround(
  mean: number,
  count: number,
  x: Source,
  ddof: number,
  root: boolean,
  mayRescale: boolean,
): Steps<number> {
  return andThen(tiledMoments(deviationsFrom(mean, x)), ({ first, second }) => {
    const exponent = mayRescale ? rescalingFor(second, mean) : 0;
    if (exponent === 0) {
      const variance = varianceFromMoments(first, second, count, ddof);
      return done(root ? Math.sqrt(variance) : variance);
    }
    const unit = powerOfTwo(-exponent);
    return andThen(spread(scaled(x, exponent), ddof, root, false), (result) => done(result * unit * (root ? 1 : unit)));
  });
}

function spread(x: Source, ddof: number, root: boolean, mayRescale: boolean): Steps<number> {
  return andThen(pairwiseSum(x, 0, x.length, false), (total) =>
    andThen(countPresent(x), (count) =>
      count > ddof ? spreadAround(total / count, count, x, ddof, root, mayRescale) : done(Number.NaN),
    ),
  );
}

/** The `pairwise` mean, and then the `tiled` sums of the deviations and their squares. */
export const twoPass = {
  name: 'two-pass',
  variance: (x, ddof) => spread(x, ddof, false, true),
  std: (x, ddof) => spread(x, ddof, true, true),
} as const satisfies Order;
