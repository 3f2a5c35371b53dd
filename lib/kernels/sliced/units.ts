// The units of decimals and integers, which are their rows without the scale.

import { formula, magnitudes } from '../formula.js';
import { LIMB_BITS } from '../interface/exact.js';
import { Operator, type Source } from '../source.js';
import type { Steps } from '../steps.js';
import { floatExtreme } from './extremes.js';

// A column of wide units nearly always shows it within these.
const ROWS_SEEN_FIRST = 1024;

/** They are exact wherever they are safe integers. */
export function unitsOf(x: Source): Source {
  const join = (high: Source, low: Source): Source => formula(Operator.Linear, [high, low], [2 ** LIMB_BITS, 1]);
  return x.decimal?.limbs.reduceRight(join) ?? x;
}

/** The greatest magnitude of the units or, if that is above `limit`, some magnitude that is. */
export function* largestUnits(x: Source, limit: number): Steps<number> {
  function* amongFirst(rows: number): Steps<number> {
    const sizes = magnitudes(unitsOf(x));
    sizes.length = Math.min(x.length, rows);
    const { value, row } = yield* floatExtreme(sizes, 'greatest');
    return row < 0 ? 0 : value;
  }
  const first = yield* amongFirst(ROWS_SEEN_FIRST);
  return first > limit || x.length <= ROWS_SEEN_FIRST ? first : yield* amongFirst(x.length);
}
