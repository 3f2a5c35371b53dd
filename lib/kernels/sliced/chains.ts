// The exact reductions that go from row to row, as steps.

import { MOST_INTEGER_ROWS } from '../interface/reductions.js';
import { decimalSumKernel } from '../native/exact.js';
import { countKernel, integerSumKernel } from '../native/reductions.js';
import type { Source } from '../source.js';
import { andThen, chain, done, NO_OWN_COST, type Steps, sliceLength } from '../steps.js';

/** Passes a state through consecutive slices of `x`. */
export function carry<State>(
  x: Source,
  length: number,
  initial: State,
  take: (from: number, to: number, state: State) => State,
): Steps<State> {
  let state = initial;
  const slices = chain(0, x.length, length, (from, to) => {
    state = take(from, to, state);
  });
  return andThen(slices, () => done(state));
}

function* sumOfLimbs(limbs: readonly Source[]): Steps<bigint> {
  let total = 0n;
  for (const limb of limbs.toReversed()) total = (total << 32n) + (yield* integerSum(limb));
  return total;
}

/** The exact total of integers, or of a decimal's units. */
export function integerSum(x: Source): Steps<bigint> {
  if (x.decimal !== undefined && x.pieces[0]?.units === undefined) return sumOfLimbs(x.decimal.limbs);
  const sumKernel = x.decimal === undefined ? integerSumKernel : decimalSumKernel;
  const length = Math.min(sliceLength(x, NO_OWN_COST), MOST_INTEGER_ROWS);
  return carry(x, length, 0n, (from, to, total) => total + sumKernel(to - from)(x, from, to));
}

/** The number of rows that are not null. */
export function countPresent(x: Source): Steps<number> {
  if (!x.nullable) return done(x.length);
  if (x.decimal !== undefined) return countPresent(x.decimal.limbs[0]);
  if (x.census?.rows === x.length) return done(x.length - x.census.nulls);
  return carry(x, sliceLength(x, NO_OWN_COST), 0, (from, to, present) => present + countKernel(to - from)(x, from, to));
}
