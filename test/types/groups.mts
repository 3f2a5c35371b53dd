// Compiled by types.test.mjs and never run.
import type { Int64, Utf8, Vector } from 'apache-arrow';
import { expr, groupBy } from 'samebits';
import { groupBy as groupLater } from 'samebits/promises';

type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
declare function typeOf<Actual>(value: Actual): { is<Expected>(proof: Same<Actual, Expected>): void };

declare const names: string[];
declare const years: Int16Array;
declare const amounts: Float64Array;
declare const text: Vector<Utf8>;
declare const counts: Vector<Int64>;
declare const signal: AbortSignal;

typeOf(groupBy(names).keys[0]).is<string>(true);
typeOf(groupBy(['a', undefined]).keys[0]).is<string | null>(true);
typeOf(groupBy(text).keys[0]).is<string | null>(true);
typeOf(groupBy(new BigInt64Array()).keys[0]).is<bigint>(true);
typeOf(groupBy(expr(amounts).gt(0)).keys[0]).is<boolean>(true);
typeOf(groupBy(expr(amounts).abs()).keys[0]).is<number>(true);
typeOf(groupBy(names, years).keys[0]).is<[string, number]>(true);
typeOf(groupBy(years, { groups: 3 }).keys[0]).is<number>(true);

const groups = groupBy(names);
typeOf(groups.sum(amounts)).is<Float64Array>(true);
typeOf(groups.sum(amounts, { order: 'pandas' })).is<Float64Array | Float32Array>(true);
typeOf(groups.max(new BigUint64Array())).is<BigUint64Array>(true);
typeOf(groups.sum(counts)).is<BigInt64Array | BigUint64Array>(true);
typeOf(groups.mean(counts)).is<Float64Array>(true);
// @ts-expect-error: groups have no such order
groups.sum(amounts, { order: 'numpy' });
// @ts-expect-error: only the promises take a signal
groups.sum(amounts, { signal });
// @ts-expect-error: ids are one input
groupBy(years, years, { groups: 3 });

const later = await groupLater(names, years, { signal });
typeOf(later.keys[0]).is<[string, number]>(true);
typeOf(later.std(amounts, { ddof: 0, signal })).is<Promise<Float64Array>>(true);
