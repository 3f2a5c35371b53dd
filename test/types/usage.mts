// Calls as a program would write them: with columns from a table, options in variables and generic helpers.

import type { Decimal, Float64, Int64, Table, Utf8, Vector } from 'apache-arrow';
import {
  type Column,
  type CumsumOptions,
  compact,
  cumsum,
  ExactSum,
  expr,
  GroupedExactSum,
  type GroupTotalOptions,
  groupBy,
  type Input,
  matrix,
  max,
  mean,
  normalize,
  type OrderOf,
  type OrderOptions,
  type ScanOptions,
  scan,
  sum,
  variance,
  where,
} from 'samebits';
import * as promises from 'samebits/promises';

declare const typed: Table<{ country: Utf8; amount: Float64; units: Int64; price: Decimal }>;
declare const untyped: Vector;
declare const x: Float64Array;
declare const order: OrderOf<'sum'>;

const amount = typed.getChild('amount') as Vector<Float64>;
const price = typed.getChild('price') as Vector<Decimal>;
const units = typed.getChild('units') as Vector<Int64>;
const country = typed.getChild('country') as Vector<Utf8>;

sum(amount, { order }) satisfies number;
sum(price) satisfies number;
sum(units) satisfies bigint;
max(price) satisfies number;
sum(untyped) satisfies number | bigint;
mean(untyped) satisfies number;
sum(expr(untyped).mul(price)) satisfies number;
sum([]) satisfies number;
cumsum(price) satisfies Column<Float64Array>;
cumsum(untyped).toArray() satisfies (number | bigint | null)[];
compact(amount, untyped) satisfies Column<Float64Array>;
where(expr(amount).gt(0), amount, 0).evaluate() satisfies Column<Float64Array>;
groupBy(country).keys satisfies readonly (string | null)[];
groupBy(untyped, untyped).mean(untyped) satisfies Float64Array;
groupBy(country).sum(price) satisfies Float64Array;
scan(price, { identity: 0, combine: Math.max }) satisfies (number | null)[];
scan(x, { identity: 0, combine: (a, b) => a + b }) satisfies number[];
new ExactSum().add(untyped).add(price).value() satisfies number;
new GroupedExactSum<string | null>().add(country, amount).get('DE')?.value() satisfies number | undefined;
(await (await promises.groupBy(country)).sum(amount, { order: 'exact' })) satisfies Float64Array;
variance(matrix(x, { rows: 1, cols: 1, layout: 'row-major' }), { axis: 0, ddof: 0 }) satisfies Float64Array;

declare const sumOptions: OrderOptions<'sum'>;
declare const cumsumOptions: CumsumOptions;
declare const scanOptions: ScanOptions;
declare const groupOptions: GroupTotalOptions;
sum(x, sumOptions) satisfies number;
(await promises.sum(x, sumOptions)) satisfies number;
cumsum(x, cumsumOptions) satisfies Float64Array | Float32Array;
scan(x, 'add', scanOptions) satisfies Float64Array | Float32Array;
groupBy(country).sum(x, groupOptions) satisfies Float64Array | Float32Array;

declare const any: Input;
sum(any) satisfies number | bigint;
cumsum(any).length satisfies number;
normalize(any).length satisfies number;
expr(any).mul(any).evaluate().length satisfies number;
groupBy(any).sum(any).length satisfies number;

[...cumsum(amount)] satisfies (number | null)[];
[...cumsum(units)] satisfies (bigint | null)[];
Float64Array.from(expr(x).mul(2));
// @ts-expect-error Values go to add.
new ExactSum(x);
