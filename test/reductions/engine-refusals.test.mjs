// An engine's name is refused where samebits would not give that engine's bits.

import { describe, expect, it } from 'vitest';
import { decimals } from '../exact/data.mjs';
import { onEveryBackend } from '../support/backends.mjs';
import { expectSameBits } from '../support/bits.mjs';
import { expectError } from '../support/errors.mjs';
import { arrow } from '../support/kinds.mjs';
import { samebits } from '../support/samebits.mjs';

const { column, cumsum, dot, expr, groupBy, mean, product, sum, variance } = samebits;
const POLARS = { order: 'polars' };

onEveryBackend('integers that an engine might wrap', () => {
  it.each(['polars', 'numpy'])('are multiplied in the order %s up to 2⁵³', (order) => {
    const twos = (count) => new Int8Array(count).fill(2);
    expectSameBits(product(twos(52), { order }), 2 ** 52);
    expectSameBits(product(Int8Array.of(-3, 0), { order }), 0);
    expectError(() => product(twos(53), { order }), RangeError, 'wrap');
    expectError(() => product(BigInt64Array.of(-(2n ** 53n) - 1n), { order }), RangeError, 'wrap');
    // The doubles overflow, and then meet the zero.
    expectError(() => product(Int8Array.of(...twos(1100), 0), { order }), RangeError, 'wrap');
    expectSameBits(product(twos(53)), 2 ** 53);
  });

  it.each([
    [Int8Array, 127],
    [Uint8Array, 255],
    [Int16Array, 32_767],
    [Uint16Array, 65_535],
    [Int32Array, 2 ** 31 - 1],
    [Uint32Array, 2 ** 32 - 1],
  ])("have polars' dot while each product fits the wider type (%#)", (Type, largest) => {
    expectSameBits(dot(Type.of(largest), Int8Array.of(1), POLARS), largest);
    expectError(() => dot(Type.of(largest), Int8Array.of(2), POLARS), RangeError, 'wrap', `${largest}`);
    expectSameBits(dot(Type.of(largest), Int8Array.of(2)), 2 * largest);
  });

  it("have polars' dot while the total fits its accumulator", () => {
    expectSameBits(dot(new Int8Array(100).fill(100), new Int8Array(100).fill(1), POLARS), 10_000);
    const halves = Int32Array.of(2 ** 30, 2 ** 30);
    expectError(() => dot(halves, Int32Array.of(1, 1), POLARS), RangeError, 'wrap');
    expectSameBits(dot(halves, BigInt64Array.of(1n, 1n), POLARS), 2 ** 31);
  });

  it('do not count under a null', () => {
    const values = column(Int8Array.of(127, 3), { validity: Uint8Array.of(0b10) });
    expectSameBits(dot(values, values, POLARS), 9);
  });
});

describe("an engine's order", () => {
  const groups = groupBy([1, 1, 1]);
  const halves = arrow.vectorFromArray([2048, 1, 0.5], new arrow.Float16());
  const prices = decimals([10n, 20n, 31n], 2);

  it.each([
    (x) => sum(x, { order: 'numpy' }),
    (x) => sum(x, { order: 'pandas', nan: 'skip' }),
    (x) => cumsum(x, POLARS).values[2],
    (x) => dot([1, 1, 1], x, POLARS),
    (x) => groups.sum(x, { order: 'polars', nan: 'skip' })[0],
  ])('refuses Float16, in which engines round their results, but takes its doubles (%#)', (call) => {
    expectError(() => call(halves), RangeError, 'Float16', 'expr');
    expectSameBits(call(expr(halves)), 2049.5);
  });

  it.each([
    (x) => mean(x, POLARS),
    (x) => mean(x, { order: 'arrow' }),
    (x) => product(x, POLARS),
    (x) => variance(x, { order: 'pandas' }),
    (x) => groups.mean(x, POLARS)[0],
  ])('refuses to do more with decimals than total them, but takes their doubles (%#)', (call) => {
    expectError(() => call(prices), RangeError, 'decimal', 'expr');
    expectSameBits(call(expr(prices)), call([0.1, 0.2, 0.31]));
  });

  it('totals decimals exactly', () => {
    expect([sum(prices, POLARS), groups.sum(prices, POLARS)[0]]).toEqual([0.61, 0.61]);
    expectSameBits(cumsum(prices, POLARS), [0.1, 0.3, 0.61]);
  });
});
