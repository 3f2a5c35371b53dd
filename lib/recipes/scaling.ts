// Products whose total may not fit a double, although what is made from it does. Scaling by a power of two changes no
// digit, so the scaled pass differs from the plain one only where that overflowed or underflowed.

import { TILED_LINES, tiledSum } from '../bracketings/tiled.js';
import { powerOfTwo } from '../float.js';
import { formula, magnitudes, times } from '../kernels/formula.js';
import { LineStep } from '../kernels/interface/axis.js';
import { Term } from '../kernels/interface/reductions.js';
import { floatExtreme } from '../kernels/sliced/extremes.js';
import { productsOf, termsOf } from '../kernels/sliced/terms.js';
import { Operator, type Source } from '../kernels/source.js';
import { andThen, done, type Steps } from '../kernels/steps.js';
import type { LineBatch } from './batch.js';
import type { Recipe } from './recipe.js';
import { rootOfLines } from './root.js';

/** Any double scaled so has a square that leaves room for a long sum. */
const SHRINK = -550;
/** The smallest subnormal scaled so has a normal square. */
const GROW = 600;

const TINY = powerOfTwo(-900);
const LARGEST_GROWABLE_PRODUCT = powerOfTwo(-800);
// Around a larger mean, deviations too small to square are all 0.
const LARGEST_GROWABLE_MEAN = powerOfTwo(-300);

/** Whether a total of products has neither overflowed nor lost digits to underflow. */
export function isTrustworthy(total: number): boolean {
  return Math.abs(total) >= TINY && Math.abs(total) < Infinity;
}

/** The exponent of the scaled pass that a sum of squared deviations calls for, or 0 for none. */
export function rescalingFor(squares: number, mean: number): number {
  if (isTrustworthy(squares)) return 0;
  if (!Number.isFinite(squares)) return SHRINK;
  return Math.abs(mean) < LARGEST_GROWABLE_MEAN ? GROW : 0;
}

/** Unsettles the lines whose sum of squares calls for a scaled pass. Without `means`, they are squares around 0. */
export function* unsettleUnscaled(batch: LineBatch, squares: Float64Array, means?: Float64Array): Steps<void> {
  const least = yield* floatExtreme(batch.view(squares), 'least');
  const greatest = yield* floatExtreme(batch.view(squares), 'greatest');
  if (isTrustworthy(least.value) && isTrustworthy(greatest.value)) return;
  // Scaling changes nothing for a line of zeros, or one with NaN or an infinity, and those are common.
  const largest = yield* batch.largestMagnitudes();
  batch.unsettle((j) => rescalingFor(squares[j], means?.[j] ?? 0) !== 0 && largest[j] > 0 && largest[j] < Infinity);
}

export function scaled(x: Source, exponent: number): Source {
  const result = times(x, powerOfTwo(exponent));
  result.panelLength = x.panelLength;
  return result;
}

/** The total of some products after each operand was scaled by 2^exponent. */
interface ScaledTotal {
  readonly total: number;
  readonly exponent: number;
}

function* rescaledSquares(x: Source, plain: number): Steps<ScaledTotal> {
  const exponent = plain === Infinity ? SHRINK : GROW;
  // Zeros are common, and far quicker to tell than to scale.
  const areZeros = plain === 0 && (yield* tiledSum(termsOf(Term.Magnitude, x))) === 0;
  return { total: areZeros ? 0 : yield* tiledSum(termsOf(Term.Square, scaled(x, exponent))), exponent };
}

export function scaledSquares(x: Source): Steps<ScaledTotal> {
  return andThen(tiledSum(termsOf(Term.Square, x)), (plain) =>
    isTrustworthy(plain) || Number.isNaN(plain) ? done({ total: plain, exponent: 0 }) : rescaledSquares(x, plain),
  );
}

function* squaresOfLines(batch: LineBatch, results: Float64Array): Steps<void> {
  yield* batch.pass(LineStep.Squares, TILED_LINES, results);
  yield* unsettleUnscaled(batch, results);
}

export const rescaledNorm: Recipe = {
  ofVector: (x) =>
    andThen(scaledSquares(x), ({ total, exponent }) =>
      done(Math.sqrt(total) * (exponent === 0 ? 1 : powerOfTwo(-exponent))),
    ),
  ofLines: () => rootOfLines(squaresOfLines),
};

/** Where all products are tiny, a huge factor can only face a zero, and must stay finite to give one. */
function grown(x: Source): Source {
  const result = formula(Operator.Max, [formula(Operator.Min, [scaled(x, GROW), Number.MAX_VALUE]), -Number.MAX_VALUE]);
  result.panelLength = x.panelLength;
  return result;
}

export function* scaledProducts(x: Source, y: Source): Steps<ScaledTotal> {
  const total = yield* tiledSum(productsOf(x, y));
  if (isTrustworthy(total)) return { total, exponent: 0 };
  if (!Number.isFinite(total)) {
    return { total: yield* tiledSum(productsOf(scaled(x, SHRINK), scaled(y, SHRINK))), exponent: SHRINK };
  }
  const largest = yield* floatExtreme(magnitudes(times(x, y)), 'greatest');
  // Large products have cancelled.
  if (largest.value > LARGEST_GROWABLE_PRODUCT) return { total, exponent: 0 };
  return { total: yield* tiledSum(productsOf(grown(x), grown(y))), exponent: GROW };
}
