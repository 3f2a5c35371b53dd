// Compiled by types.test.mjs and never run.
import type { Bool, Decimal, Float32, Int32, Int64, Utf8, Vector } from 'apache-arrow';
import { type Column, column, compact, cumsum, expr, indicesOf, scan, strided } from 'samebits';
import * as promises from 'samebits/promises';

type Same<A, B> = [A, B] extends [B, A] ? true : false;
declare function typeOf<Actual>(value: Actual): { is<Expected>(proof: Same<Actual, Expected>): void };

declare const doubles: Float64Array;
declare const singles: Float32Array;
declare const shorts: Int16Array;
declare const big: BigInt64Array;
declare const mask: Uint8Array;
declare const nullable: (number | null)[];
declare const flags: Vector<Bool>;
declare const arrow: {
  singles: Vector<Float32>;
  integers: Vector<Int32>;
  big: Vector<Int64>;
  decimals: Vector<Decimal>;
  text: Vector<Utf8>;
};

typeOf(cumsum(singles)).is<Float64Array>(true);
typeOf(cumsum(singles, { order: 'numpy' })).is<Float32Array>(true);
typeOf(cumsum(shorts, { order: 'numpy', heads: flags })).is<Float64Array>(true);
typeOf(cumsum(big)).is<BigInt64Array>(true);
typeOf(cumsum(doubles, { out: singles })).is<Float32Array>(true);
typeOf(cumsum(column(doubles), { out: column(doubles) })).is<Column<Float64Array>>(true);
typeOf(cumsum(nullable)).is<Float64Array | Column<Float64Array>>(true);
typeOf(cumsum(arrow.big)).is<Column<BigInt64Array>>(true);
typeOf(cumsum(arrow.singles, { order: 'polars' })).is<Column<Float32Array>>(true);

typeOf(scan([1, 2], 'mul', { exclusive: true, nan: 'skip' })).is<Float64Array>(true);
typeOf(scan(big, 'add', { out: big })).is<BigInt64Array>(true);
typeOf(scan(big, 'max')).is<Float64Array>(true);
typeOf(scan(expr(doubles).mul(column(singles)), 'add')).is<Column<Float64Array>>(true);
typeOf(scan(['a'], { identity: '', combine: (left, right) => left + right })).is<string[]>(true);
typeOf(scan(big, { identity: 0n, combine: (left, right) => left ^ right })).is<bigint[]>(true);
typeOf(scan(arrow.text, { identity: '', combine: (left, right) => left + right })).is<(string | null)[]>(true);
typeOf(scan(column(doubles), { identity: 0, combine: Math.hypot })).is<(number | null)[]>(true);

typeOf(compact(shorts, expr(shorts).gt(0), { out: shorts })).is<Int16Array>(true);
typeOf(compact(Buffer.alloc(1), [true])).is<Uint8Array>(true);
typeOf(compact(strided(big, { stride: 2 }), mask)).is<BigInt64Array>(true);
typeOf(compact(arrow.integers, flags)).is<Column<Int32Array>>(true);
typeOf(compact(arrow.decimals, flags)).is<Column<Float64Array>>(true);
typeOf(compact(flags, flags)).is<Column<Uint8Array>>(true);
typeOf(indicesOf(flags)).is<Uint32Array>(true);

typeOf(promises.cumsum(big, { signal: AbortSignal.abort() })).is<Promise<BigInt64Array>>(true);
typeOf(promises.compact(singles, mask)).is<Promise<Float32Array>>(true);

// @ts-expect-error: not an order of cumsum
cumsum(doubles, { order: 'kahan' });
// @ts-expect-error: 64-bit totals need a 64-bit array
cumsum(big, { out: doubles });
// @ts-expect-error: only promises take a signal
cumsum(doubles, { signal: AbortSignal.abort() });
// @ts-expect-error: strings need a monoid
scan(['a'], 'add');
// @ts-expect-error: the monoid is of another type
scan(['a'], { identity: 0, combine: (left: number, right: number) => left + right });
// @ts-expect-error: values are not a mask
compact(doubles, expr(doubles).add(1));
// @ts-expect-error: compact keeps the type
compact(shorts, mask, { out: doubles });
