// A call that names no order is right whenever its answer fits a double. An intermediate result that overflows leaves
// an infinity or NaN at the end, so only such a call has to be redone.

import { TILED, tiledSum } from '../bracketings/tiled.js';
import { formula, magnitudes, times } from '../kernels/formula.js';
import { Term } from '../kernels/interface/reductions.js';
import { termsOf } from '../kernels/sliced/terms.js';
import { Operator, type Source } from '../kernels/source.js';
import { andThen, done, type Steps } from '../kernels/steps.js';
import { type BatchRecipe, followedBy, type LineBatch } from './batch.js';
import { largestMagnitude } from './p-norm.js';
import type { DotRecipe, Recipe } from './recipe.js';

/** It leaves room for the rounding of any bracketing. */
const SAFE_REACH = Number.MAX_VALUE / 2;

const reachOf = (x: Source): Steps<number> => tiledSum(termsOf(Term.Magnitude, x));

function finiteMagnitudes(x: Source): Source {
  const sizes = magnitudes(x);
  return formula(Operator.Where, [formula(Operator.Less, [sizes, Infinity]), sizes, 0]);
}

/** False only if no total of finite rows can overflow. One that is not finite then has such a row, and is right. */
export function totalsCanOverflow(x: Source): Steps<boolean> {
  const reach = andThen(reachOf(x), (all) => (Number.isFinite(all) ? done(all) : reachOf(finiteMagnitudes(x))));
  return andThen(reach, (ofFinite) => done(ofFinite > SAFE_REACH));
}

/**
 * Whether some rows explain their own result, as is common and far quicker to see than to redo. A row of a magnitude
 * above `limit` makes the true result infinite, unless another makes it NaN.
 */
function stands(result: number, largest: number, limit = Number.MAX_VALUE): boolean {
  if (Number.isFinite(result) || largest === 0 || Number.isNaN(largest)) return true;
  return largest > limit && !Number.isNaN(result);
}

function* unsettleOverflowed(batch: LineBatch, results: Float64Array): Steps<void> {
  if (!batch.leftRange) return;
  const largest = yield* batch.largestMagnitudes();
  batch.unsettle((j) => !stands(results[j], largest[j]));
}

/** Gives the right result in place of one that is not finite. */
export type Redo = (x: Source, result: number) => Steps<number>;

export function unlessItStands(exact: Recipe, limit?: number): Redo {
  return (x, result) => {
    // The total of the magnitudes is quicker to find than the largest, and is 0 or NaN when that is.
    const size = Number.isNaN(result) ? reachOf(x) : largestMagnitude(x);
    return andThen(size, (largest) => (stands(result, largest, limit) ? done(result) : exact.ofVector(x, 0)));
  };
}

export function redoneBy<R extends Recipe>(redo: Redo, quick: R): R {
  return {
    ...quick,
    ofVector: (x, ddof): Steps<number> =>
      andThen(quick.ofVector(x, ddof), (result) => (Number.isFinite(result) ? done(result) : redo(x, result))),
    ofLines(x, length, ddof): BatchRecipe | undefined {
      const recipe = quick.ofLines?.(x, length, ddof);
      return recipe && followedBy(recipe, unsettleOverflowed);
    },
  };
}

/** The total of the products that have a factor which is not finite. It is 0 if none has. */
function unboundedProducts(x: Source, y: Source): Steps<number> {
  const zeroIfFinite = formula(Operator.Linear, [x, y], [0, 0]);
  return TILED.sum(formula(Operator.Where, [zeroIfFinite, times(x, y), 0]));
}

/** For a dot product, which a factor that is not finite decides. */
export function unlessAnyUnbounded(exact: DotRecipe): DotRecipe {
  return (x, y) => {
    // A decimal's nearest double may be 0 or infinite.
    if (x.decimal !== undefined || y.decimal !== undefined) return exact(x, y);
    return andThen(unboundedProducts(x, y), (total) => (total === 0 ? exact(x, y) : done(total)));
  };
}

export function dotRedoneBy(exact: DotRecipe, quick: DotRecipe): DotRecipe {
  return (x, y) => andThen(quick(x, y), (result) => (Number.isFinite(result) ? done(result) : exact(x, y)));
}
