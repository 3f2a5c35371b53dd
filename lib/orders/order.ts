// What an order is: a name, and a recipe for each operation that it has.

import { roundIf } from '../float.js';
import { ARRAY_CLASSES } from '../kernels/allocate.js';
import type { Recovery } from '../kernels/interface/groups.js';
import { countPresent } from '../kernels/sliced/chains.js';
import { type ElementType, isInteger, type Source } from '../kernels/source.js';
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

/** How an order takes a running total of floats. Integers and decimals are totalled exactly in every order. */
export interface CumsumRecipe {
  /** The two sweeps of `scan`, and not a chain. */
  readonly isTree?: boolean;
  /** What the chain starts from. With −0, the first output is the first input. */
  readonly initial?: number;
  /** On Float32 input, whether every step is rounded to Float32, or only each output. Otherwise neither is. */
  readonly single?: 'steps' | 'outputs';
  /** Whether a skipped NaN's row gets the total so far, where the result has no bitmap to make it null. */
  readonly fillsSkipped?: boolean;
}

/** How an order totals one group of floats. A mean is that total over the count. */
export interface GroupRecipe {
  readonly step: 'running' | 'compensated' | 'exact';
  /** Of a compensated step. The default is Keep. */
  readonly recovery?: Recovery;
  /** On Float32 input, whether every step is rounded to Float32, or only each output. Otherwise neither is. */
  readonly single?: 'steps' | 'outputs';
  /** Whether a group of one row is that row, so that −0 stays −0. */
  readonly keepsLoneRow?: boolean;
  /** Of an engine whose mean of integers starts from their exact total. Other engines take them as doubles. */
  readonly integerMean?: (total: bigint, count: number, type: ElementType) => number;
}

/** All that an order can have. */
export interface Offers extends Recipes {
  cumsum: CumsumRecipe;
  groupSum: GroupRecipe;
  groupMean: GroupRecipe;
}

export type Offer = keyof Offers;

export interface Order extends Partial<Offers> {
  readonly name: string;
  /** Whether it copies an engine, down to its mean of integers, and so refuses what that engine has no bits for. */
  readonly isEngine?: boolean;
  readonly nanIsNull?: boolean;
  /** The operations that it refuses on a block. With `isEngine`, all are. */
  readonly refusesBlocks?: readonly Offer[];
  /** The operations whose result is a Float32 when the input is. */
  readonly keepsSingle?: readonly Operation[];
}

/** Whether sums of `x` are exact, whatever the order. */
export function totalsExactly(x: Source): boolean {
  return isInteger(x) || x.decimal !== undefined;
}

/** Whether doubles hold every total of so many integers of `x`, so that any bracketing is exact. */
export function totalsFitDoubles(x: Source, length: number): boolean {
  const bytes = ARRAY_CLASSES[x.type].BYTES_PER_ELEMENT;
  return bytes < 8 && length * (-1 >>> (32 - 8 * bytes)) <= Number.MAX_SAFE_INTEGER;
}

/** Whether a mean of `x` is its exact total over the count, rounded once. */
export function averagesExactly(order: Order, x: Source): boolean {
  return (isInteger(x) && !order.isEngine) || x.decimal !== undefined;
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
