// The reductions that go from row to row, as steps.

import { type Compensated, MOST_INTEGER_ROWS } from '../interface/reductions.js';
import { reductionKernels } from '../reductions.js';
import type { Source } from '../source.js';
import { chain, type Steps, sliceLength } from '../steps.js';

export function* running(x: Source, multiply: boolean, single: boolean): Steps<number> {
  let total = multiply ? 1 : 0;
  yield* chain(0, x.length, sliceLength(x, 4), (from, to) => {
    total = reductionKernels(to - from).running(x, from, to, multiply, single, total);
  });
  return total;
}

export function* compensatedSum(x: Source): Steps<number> {
  let state: Compensated = { total: 0, correction: 0 };
  yield* chain(0, x.length, sliceLength(x, 15), (from, to) => {
    state = reductionKernels(to - from).compensated(x, from, to, state);
  });
  return state.total;
}

/** The exact total of integers, or of a decimal's units. */
export function* integerSum(x: Source): Steps<bigint> {
  let total = 0n;
  if (x.decimal !== undefined) {
    for (const limb of x.decimal.limbs.toReversed()) total = (total << 32n) + (yield* integerSum(limb));
    return total;
  }
  yield* chain(0, x.length, Math.min(sliceLength(x, 0), MOST_INTEGER_ROWS), (from, to) => {
    total += reductionKernels(to - from).integerSum(x, from, to);
  });
  return total;
}

/** The number of rows that are not null. */
export function* countPresent(x: Source): Steps<number> {
  if (!x.nullable) return x.length;
  if (x.decimal !== undefined) return yield* countPresent(x.decimal.limbs[0]);
  if (x.census?.rows === x.length) return x.length - x.census.nulls;
  let present = 0;
  yield* chain(0, x.length, sliceLength(x, 0), (from, to) => {
    present += reductionKernels(to - from).count(x, from, to);
  });
  return present;
}
