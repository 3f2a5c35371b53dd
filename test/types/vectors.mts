// Compiled by types.test.mjs and never run.
import type { Float64, Vector } from 'apache-arrow';
import {
  argMin,
  axpy,
  type Column,
  column,
  cross,
  dot,
  expr,
  matrix,
  max,
  mean,
  norm,
  normalize,
  project,
  scale,
  strided,
  sum,
  variance,
  where,
} from 'samebits';

type Triple = [number, number, number];

declare const doubles: Float64Array;
declare const singles: Float32Array;
declare const big: BigInt64Array;
declare const nullable: (number | null)[];
declare const vector: Vector<Float64>;
declare const triple: Triple;
declare const frozen: readonly [number, number, number];
declare const pair: [number, number];
declare const list: number[];
const grid = matrix(doubles, { rows: 2, cols: 2, layout: 'row-major' });

sum(doubles) satisfies number;
sum(new Int32Array(1)) satisfies number;
sum(nullable) satisfies number;
sum(vector) satisfies number;
sum(strided(singles, { stride: 2 })) satisfies number;
sum(expr(doubles).mul(singles)) satisfies number;
sum(big) satisfies bigint;
sum(column(big)) satisfies bigint;
max(doubles) satisfies number;
mean(big) satisfies number;
argMin(big) satisfies number;
sum(grid) satisfies number;
sum(grid, { axis: 0 }) satisfies Float64Array;
// @ts-expect-error The total of 64-bit integers is a bigint.
sum(big) satisfies number;
// @ts-expect-error An axis gives an array.
sum(grid, { axis: 0 }) satisfies number;
// @ts-expect-error Text is not summed.
sum(['1']);
// @ts-expect-error No such order.
sum(doubles, { order: 'fastest' });
// @ts-expect-error An order of another operation.
variance(doubles, { order: 'polars' });
// @ts-expect-error No such option.
sum(doubles, { oder: 'numpy' });

expr(singles).mul(2).evaluate() satisfies Float64Array;
expr(doubles).evaluate({ out: singles }) satisfies Float32Array;
expr(doubles).gt(0).and(expr(doubles).lt(1)).not().evaluate() satisfies Uint8Array;
where(expr(doubles).gt(0), doubles, 0).evaluate() satisfies Float64Array;
expr(doubles).add(column(doubles)).evaluate() satisfies Column;
expr(vector).neg().evaluate() satisfies Column;
// @ts-expect-error Nulls make the result a Column.
expr(doubles).add(column(doubles)).evaluate() satisfies Float64Array;
// @ts-expect-error Only masks have `and`.
expr(doubles).and(expr(doubles).gt(0));
// @ts-expect-error Numbers are not a mask.
where(expr(doubles), 1, 0);

axpy(2, doubles, singles) satisfies Float32Array;
scale(2, doubles) satisfies Float64Array;
normalize(singles) satisfies Float64Array;

cross(triple, frozen) satisfies Triple;
cross([1, 0, 0], [0, 1, 0]) satisfies Triple;
cross(normalize(triple), project(triple, frozen)) satisfies Triple;
normalize(pair) satisfies [number, number];
dot(triple, frozen) satisfies number;
norm(pair) satisfies number;
// @ts-expect-error Too short.
cross(pair, triple);
// @ts-expect-error Too long.
cross(triple, [1, 2, 3, 4]);
// @ts-expect-error Of unknown length.
cross(list, triple);
// @ts-expect-error A pair stays a pair.
cross(normalize(pair), triple);
