import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { quotient } from '../models/integers.mjs';
import { expectSameBits, fromHex } from '../support/bits.mjs';
import { sameBitsEverywhere } from '../support/checks.mjs';
import { expectError } from '../support/errors.mjs';
import { arrow, bitmap } from '../support/kinds.mjs';
import { seededRandom } from '../support/random.mjs';
import { samebits } from '../support/samebits.mjs';

const { count, max, min, sum } = samebits;

const file = (name) => readFileSync(new URL(`../files/${name}`, import.meta.url));

/** A decimal vector of `units` × 10^−scale. Under each null lies a large number. */
function decimalVector(units, scale, bitWidth = 128) {
  const words = bitWidth / 32;
  const data = Uint32Array.from({ length: words * units.length }, (_, i) =>
    Number(BigInt.asUintN(32, (units[Math.floor(i / words)] ?? 10n ** 30n) >> BigInt(32 * (i % words)))),
  );
  const type = new arrow.Decimal(scale, 38, bitWidth);
  const nullBitmap = bitmap(units.map((unit) => unit !== null));
  return arrow.makeVector(arrow.makeData({ type, length: units.length, data, nullBitmap }));
}

sameBitsEverywhere('a real table', function* () {
  const expected = JSON.parse(file('expected.json'));
  const amounts = arrow.tableFromIPC(file('batches.arrow')).getChild('value');
  yield ['count', () => count(amounts), expected.count];
  yield ['the default, which ignores chunks', () => sum(amounts), fromHex(expected.sum.polars)];
  yield ['polars on chunks', () => sum(amounts, { order: 'polars' }), fromHex(expected['batches.arrow'].polars)];
  yield ['pandas', () => sum(amounts, { order: 'pandas' }), fromHex(expected.sum.pandas)];
  yield ['exact', () => sum(amounts, { order: 'exact' }), fromHex(expected.sum.exact)];
});

sameBitsEverywhere("vectors from Arrow's own builders", function* () {
  const built = arrow.vectorFromArray([1, null, 2, 4, null, 8, 16, 32, 64, null, 128], new arrow.Float64());
  const joined = built.concat(built.slice(3, 9));
  yield ['whole', () => [sum(built), count(built)], [255, 8]];
  yield ['a slice of a slice', () => sum(built.slice(1, 11).slice(7, 10)), 192];
  yield ['a slice across chunks', () => [sum(joined.slice(9, 14)), count(joined.slice(9, 14))], [140, 3]];
  yield ['an empty slice', () => sum(joined.slice(4, 4)), 0];
  // A builder's buffer is longer than its vector.
  const padded = arrow.vectorFromArray([3, 5, 7], new arrow.Int32());
  yield ['padding', () => [min(padded), count(padded)], [3, 3]];
});

sameBitsEverywhere('decimals are totalled exactly and rounded once', function* () {
  const random = seededRandom(1);
  yield ['0.1 + 0.2', () => sum(decimalVector([1n, 2n], 1)), 0.3];
  yield ['cancellation', () => sum(decimalVector([10n ** 37n, 1n, -(10n ** 37n)], 2)), 0.01];
  yield ['past 128 bits', () => sum(decimalVector(Array(4).fill(9n * 10n ** 37n), 0)), 3.6e38];
  yield ['a negative scale', () => sum(decimalVector([12n, -5n], -3)), 7000];
  const prices = decimalVector([1999n, null, -5n], 2);
  yield ['other reductions', () => [min(prices), max(prices), count(prices)], [-0.05, 19.99, 2]];
  for (const bitWidth of [128, 256]) {
    const units = Array.from(random.integers(1500, BigInt64Array), (x) => (random.chance(0.1) ? null : x * 1_000_003n));
    const vector = decimalVector(units, 9, bitWidth);
    const totalOf = (list) =>
      quotient(
        list.reduce((total, x) => total + (x ?? 0n), 0n),
        10n ** 9n,
      );
    const pieces = vector.slice(13, 700).concat(vector.slice(700, 1499));
    for (const order of ['pairwise', 'exact']) {
      yield [`${order}, ${bitWidth} bits`, () => sum(vector, { order }), totalOf(units)];
      yield [`${order}, slices of ${bitWidth} bits`, () => sum(pieces, { order }), totalOf(units.slice(13, 1499))];
    }
  }
});

describe('a type whose buffer is not its value', () => {
  const numbers = [7, 1.5, null, -0.25, 1.5, 1024];
  const dictionary = new arrow.Dictionary(new arrow.Float64(), new arrow.Int32());

  it.each([
    [/Float16/i, arrow.vectorFromArray(numbers, new arrow.Float16()).slice(1), 1026.75],
    [/Dictionary/i, arrow.vectorFromArray(numbers, dictionary).slice(1), 1026.75],
    [/Bool/i, arrow.vectorFromArray([true, true, null, false, true], new arrow.Bool()).slice(1), 2],
    [/Null/i, arrow.vectorFromArray([null, null], new arrow.Null()), 0],
  ])('is converted or refused by name: %s', (name, vector, expected) => {
    let total;
    try {
      total = sum(vector);
    } catch {
      return expectError(() => sum(vector), TypeError, name);
    }
    expectSameBits(total, expected);
  });

  it.each([
    [/Utf8/i, arrow.vectorFromArray(['1', '2'], new arrow.Utf8())],
    [/Dictionary|Utf8/i, arrow.vectorFromArray(['1', '2'])],
    [/Binary/i, arrow.vectorFromArray([Uint8Array.of(1)], new arrow.Binary())],
    [/List/i, arrow.vectorFromArray([[1, 2]], new arrow.List(new arrow.Field('item', new arrow.Float64())))],
    [/Struct/i, arrow.vectorFromArray([{ x: 1 }])],
  ])('is refused by name if it holds no numbers: %s', (name, vector) => {
    expectError(() => sum(vector), TypeError, name);
  });

  it('is not a whole table', () => {
    const table = arrow.tableFromArrays({ x: Float64Array.of(1, 2) });
    expect(sum(table.getChild('x'))).toBe(3);
    expectError(() => sum(table), TypeError);
  });
});
