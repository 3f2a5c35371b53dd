// The exact reductions that go from row to row, as steps.

import { MOST_INTEGER_ROWS } from '../interface/reductions.js';
import { decimalSumKernel } from '../native/exact.js';
import { countKernel, integerSumKernel } from '../native/reductions.js';
import type { Source } from '../source.js';
import { done, NO_OWN_COST, pacing, type Steps, sliceLength } from '../steps.js';

type Pass<State> = (from: number, to: number, state: State) => State;

function* carryInSlices<State>(rows: number, length: number, initial: State, take: Pass<State>): Steps<State> {
  let state = initial;
  for (let from = 0; from < rows; from += length) {
    state = take(from, Math.min(rows, from + length), state);
    yield;
  }
  return state;
}

/** Passes a state through consecutive slices of `x`. */
export function carry<State>(x: Source, length: number, initial: State, take: Pass<State>): Steps<State> {
  if (pacing.budget !== 0 || x.length > length) return carryInSlices(x.length, length, initial, take);
  return done(x.length === 0 ? initial : take(0, x.length, initial));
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
