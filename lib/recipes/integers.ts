// Sums and means that start from the exact total of integers or decimals, which no order changes.

import { roundDecimal } from '../float.js';
import { LineStep } from '../kernels/interface/axis.js';
import { countPresent, integerSum } from '../kernels/sliced/chains.js';
import { ARRAY_CLASSES, type ElementType, isBigInteger, type Source } from '../kernels/source.js';
import { andThen, done } from '../kernels/steps.js';
import { quotient } from './arithmetic.js';
import { type BatchRecipe, unlessHuge } from './batch.js';
import { meanOfLines } from './mean.js';
import type { Recipe } from './recipe.js';

/** An engine's division of an exact total of integers. */
export type IntegerMean = (total: bigint, count: number, type: ElementType) => number;

// A quotient by so small a count is never near enough to a tie for a first rounding to 64 bits to show.
const LONGEST_ROUNDED_ONCE = 1024;

/** Whether doubles hold every total of so many integers of `x`, so that any bracketing is exact. */
export function totalsFitDoubles(x: Source, length: number): boolean {
  const bytes = ARRAY_CLASSES[x.type].BYTES_PER_ELEMENT;
  return bytes < 8 && length * (-1 >>> (32 - 8 * bytes)) <= Number.MAX_SAFE_INTEGER;
}

function sumOfLines(x: Source, length: number): BatchRecipe {
  const sum: BatchRecipe = (batch, results) => batch.passFreely(LineStep.Sum, results);
  return totalsFitDoubles(x, length) ? sum : unlessHuge(sum, length);
}

export const integerTotal: Recipe<number | bigint> = {
  ofVector: (x) =>
    andThen(integerSum(x), (total) => {
      if (x.decimal !== undefined) return done(roundDecimal(total, x.decimal.scale));
      return done<number | bigint>(isBigInteger(x) ? total : Number(total));
    }),
  ofLines: sumOfLines,
};

/** Without an engine's division, the quotient is rounded once. */
export function integerAverage(divide?: IntegerMean): Recipe {
  return {
    ofVector: (x) =>
      andThen(countPresent(x), (count) => {
        if (count === 0) return done(Number.NaN);
        return andThen(integerSum(x), (total) =>
          done(divide ? divide(total, count, x.type) : roundDecimal(total, x.decimal?.scale ?? 0, count)),
        );
      }),
    ofLines: (x, length) =>
      divide && length > LONGEST_ROUNDED_ONCE ? undefined : meanOfLines(sumOfLines(x, length), quotient),
  };
}
