// What an order is: a name, and a recipe for each operation that it has.

import { roundIf } from '../float.js';
import { countPresent } from '../kernels/sliced/chains.js';
import type { Source } from '../kernels/source.js';
import { andThen, done, type Steps } from '../kernels/steps.js';

export type Recipe = (x: Source) => Steps<number>;

export interface Recipes {
  /** Of floats. Integers and decimals are totalled exactly in every order. */
  sum: Recipe;
  mean: Recipe;
  product: Recipe;
  dot(x: Source, y: Source): Steps<number>;
  squaredNorm: Recipe;

  norm: Recipe;
  /** Without it, the order's `sum` of the magnitudes serves. */
  normL1: Recipe;
  variance(x: Source, ddof: number): Steps<number>;
  std(x: Source, ddof: number): Steps<number>;
}

export type Operation = keyof Recipes;

export interface Order extends Partial<Recipes> {
  readonly name: string;
  /** Whether it copies an engine, down to that engine's mean of integers. */
  readonly isEngine?: boolean;
  readonly nanIsNull?: boolean;
  /** The operations that it refuses on a block, because its engine's bits for one are not known. */
  readonly refusesBlocks?: readonly Operation[];
  /** The operations whose result is a Float32 when the input is. */
  readonly keepsSingle?: readonly Operation[];
}

/** Joins a total with the count, which is taken second: by then a plain array's is known. */
export function withCount(
  total: Steps<number>,
  x: Source,
  join: (total: number, count: number) => number,
): Steps<number> {
  return andThen(total, (sum) =>
    x.nullable ? andThen(countPresent(x), (count) => done(join(sum, count))) : done(join(sum, x.length)),
  );
}

const divide = (total: number, count: number): number => total / count;
const divideSingles = (total: number, count: number): number => Math.fround(total / Math.fround(count));

/** The total over the count. With `single`, the count is a Float32 too. */
export function average(total: Steps<number>, x: Source, single = false): Steps<number> {
  return withCount(total, x, single ? divideSingles : divide);
}

export function squareRoot(square: Steps<number>, single: boolean): Steps<number> {
  return andThen(square, (value) => done(roundIf(single, Math.sqrt(value))));
}

/** The running sum of the sums of consecutive ranges, whose lengths `lengthAt` gives. */
export function* sumOfRanges(
  x: Source,
  lengthAt: (index: number) => number,
  single: boolean,
  sumRange: (x: Source, start: number, end: number, single: boolean) => Steps<number>,
): Steps<number> {
  let total = 0;
  for (let index = 0, start = 0; start < x.length; index++) {
    const end = Math.min(x.length, start + lengthAt(index));
    total = roundIf(single, total + (yield* sumRange(x, start, end, single)));
    start = end;
  }
  return total;
}

/** For engines that sum chunk by chunk. Their sums are never −0, so a lone chunk's is the total. */
export function sumOfChunks(x: Source, single: boolean, sumRange: Parameters<typeof sumOfRanges>[3]): Steps<number> {
  const { chunks } = x;
  return chunks === undefined ? sumRange(x, 0, x.length, single) : sumOfRanges(x, (c) => chunks[c], single, sumRange);
}
