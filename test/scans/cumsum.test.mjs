import { expect, it } from 'vitest';
import { decimals } from '../exact/data.mjs';
import { onEveryBackend } from '../support/backends.mjs';
import { expectSameBits } from '../support/bits.mjs';
import { sameBitsEverywhere } from '../support/checks.mjs';
import { expectError } from '../support/errors.mjs';
import { bitmap, columnOf, everyKind, withNulls } from '../support/kinds.mjs';
import { seededRandom, signedBigInt } from '../support/random.mjs';
import { load, samebits } from '../support/samebits.mjs';
import { sliced } from '../support/turns.mjs';
import { BIG_TYPES, INTEGER_TYPES, maskOf } from './inputs.mjs';
import { runningTotals } from './model.mjs';

const { cumsum, matrix, scan } = samebits;
const { decimalColumn, joinColumns } = load('./dist/input/typed-column.js');
const ORDERS = ['sequential', 'tree', 'polars', 'numpy', 'pandas'];

const inSingle = { step: (a, b) => Math.fround(a + b) };
const ON_FLOAT32 = { sequential: {}, polars: { store: Math.fround }, numpy: inSingle, pandas: inSingle };

sameBitsEverywhere('the chains of cumsum', function* () {
  const random = seededRandom(1);
  for (const length of [0, 1, 47, 1025, 16_400]) {
    for (const Type of [Float64Array, Float32Array]) {
      const values = random.floats(length, Type);
      for (const [present, heads] of [[], [random.present(length, 0.2), maskOf(random, length, 0.002)]]) {
        const kinds = everyKind(values, present);
        for (const [order, rounding] of Object.entries(ON_FLOAT32)) {
          for (const { kind, input, widened } of length === 1025 ? kinds : kinds.slice(0, 1)) {
            const expected = runningTotals(values, {
              ...(Type === Float32Array && !widened && rounding),
              heads,
              present,
            });
            const run = () => cumsum(input, { order, heads });
            yield [`${order}, ${length} in ${kind} of ${Type.name}`, run, expected];
            if (length > 8192) yield [`${order}, sliced ${Type.name}`, () => sliced(run), expected];
          }
        }
      }
    }
  }
});

sameBitsEverywhere('integer totals are exact', function* () {
  const random = seededRandom(2);
  for (const Type of [...INTEGER_TYPES, ...BIG_TYPES]) {
    const isBig = BIG_TYPES.includes(Type);
    for (const length of [5, 1030, 16_400]) {
      const values = random.integers(length, Type).map((x) => (isBig ? x >> 15n : x));
      const zero = isBig ? 0n : 0;
      for (const order of ORDERS) {
        yield [
          `${order} of ${length} in ${Type.name}`,
          () => cumsum(values, { order }),
          runningTotals(values, { zero }),
        ];
      }
      const [present, heads] = [random.present(length, 0.2), maskOf(random, length, 0.001)];
      const kinds =
        length === 1030 && Type !== Uint8ClampedArray
          ? everyKind(values, present)
          : [{ input: columnOf(values, present) }];
      for (const exclusive of [false, true]) {
        const expected = runningTotals(values, { zero, exclusive, heads, present });
        for (const { kind, input } of kinds) {
          const run = () => sliced(() => scan(input, 'add', { exclusive, heads }));
          yield [`${length} in ${kind} of ${Type.name}, exclusive ${exclusive}`, run, expected];
        }
      }
    }
  }
});

sameBitsEverywhere('totals of decimals are rounded once', function* () {
  const random = seededRandom(3);
  const [present, heads] = [random.present(9000, 0.1), maskOf(random, 9000, 0.001)];
  const units = present.map((_, i) => BigInt(random.integer(-99_999, 99_999)) * (i === 2000 ? 10n ** 25n : 1n));
  for (const scale of [2, 30, -3]) {
    const vector = decimals(withNulls(units, present), scale);
    for (const exclusive of [false, true]) {
      const expected = runningTotals(units, {
        zero: 0n,
        store: (total) => Number(`${total}e${-scale}`),
        exclusive,
        heads,
        present,
      });
      yield [`scale ${scale}, exclusive ${exclusive}`, () => scan(vector, 'add', { exclusive, heads }), expected];
    }
  }
});

sameBitsEverywhere('totals of decimals of each width, also past 128 bits', function* () {
  const random = seededRandom(4);
  const signed = (bits) => signedBigInt(random, bits);
  const present = random.present(3500, 0.1);
  const columns = [
    ...[1, 2, 3, 4].map((words) => [words, 18, () => signed(Math.min(32 * words, 115))]),
    [4, 0, (row) => (row === 0 ? 2n ** 53n : signed(2))],
    [4, 76, (row) => (row > 1500 && row < 1510 ? 2n ** 126n : signed(100))],
  ];
  for (const [words, scale, draw] of columns) {
    const units = present.map((_, row) => draw(row));
    const expected = runningTotals(units, { zero: 0n, store: (total) => Number(`${total}e${-scale}`), present });
    const wordsOf = (row) => Array.from({ length: words }, (_, k) => Number(BigInt.asUintN(32, row >> BigInt(32 * k))));
    const vector = decimalColumn(Uint32Array.from(units.flatMap(wordsOf)), { words, scale, validity: bitmap(present) });
    yield [`${words} words, scale ${scale}`, () => cumsum(vector), expected];
    const chunk = (start, end) => {
      const stored = Uint32Array.from(units.slice(start, end).flatMap(wordsOf));
      return decimalColumn(stored, { words, scale, validity: bitmap(present), validityOffset: start });
    };
    const chunked = joinColumns([chunk(0, 5), chunk(5, 1100), chunk(1100, units.length)]);
    yield [`${words} words, scale ${scale}, in chunks`, () => cumsum(chunked), expected];
  }
});

onEveryBackend('cumsum', () => {
  it('rounds totals of 32-bit integers once past 2^53', () => {
    const totals = cumsum(new Uint32Array(2 ** 21 + 2000).fill(0xffffffff));
    const expected = Array.from({ length: 3000 }, (_, k) => Number(BigInt(totals.length - 2999 + k) * 0xffffffffn));
    expectSameBits(totals.subarray(-3000), expected);
    expect(cumsum(new Int32Array(2 ** 21 + 1).fill(-7)).at(-1)).toBe(-7 * (2 ** 21 + 1));
  });

  it.each([
    [BigInt64Array, 2n ** 63n - 1n, 1n],
    [BigInt64Array, -(2n ** 63n), -1n],
    [BigUint64Array, 2n ** 64n - 1n, 1n],
  ])('refuses a total that leaves its array, and writes nothing: %o', (Type, limit, step) => {
    for (const row of [2, 1500, 8191]) {
      const values = new Type(8300);
      values.set([limit - step, step]);
      expect(cumsum(values).at(-1)).toBe(limit);
      values[row] = step;
      const before = values.slice();
      expectError(() => cumsum(values), RangeError, Type.name);
      expectError(() => cumsum(values, { out: values }), RangeError, Type.name);
      expectError(() => sliced(() => scan(values, 'add', { exclusive: true })), RangeError);
      expectSameBits(values, before);
      // An exclusive scan never shows the total of a whole segment.
      const heads = new Uint8Array(values.length).fill(1, row + 1, row + 2);
      expectSameBits(sliced(() => scan(values, 'add', { exclusive: true, heads })).slice(row, row + 2), [limit, 0n]);
    }
  });

  it('starts from the first value in numpy and pandas, and from +0 in the other chains', () => {
    const zeros = new Float64Array(99).fill(-0);
    const heads = new Uint8Array(99).fill(1, 50, 51);
    for (const order of Object.keys(ON_FLOAT32)) {
      const expected = new Float64Array(99).fill(order === 'numpy' || order === 'pandas' ? -0 : 0);
      expectSameBits(cumsum(zeros, { order, heads }), expected, order);
    }
  });

  it('treats NaN as each engine does', () => {
    const values = new Float64Array(99);
    values.set([1, NaN, 2]);
    const front = (options) => cumsum(values, options).slice(0, 3);
    expectSameBits(front(), [1, NaN, NaN]);
    expectSameBits(front({ order: 'polars' }), [1, NaN, NaN]);
    expectSameBits(front({ nan: 'skip' }), [1, NaN, 3]);
    expectSameBits(front({ order: 'pandas' }), [1, NaN, 3]);
    expectSameBits(front({ order: 'numpy', nan: 'skip' }), [1, 1, 3]);
    expectSameBits(cumsum(columnOf(values), { order: 'pandas' }).toArray().slice(0, 3), [1, null, 3]);
  });
});

it('gives Float32 only in the orders of engines, and keeps 64-bit integers', () => {
  const typesFor = (values) => ORDERS.map((order) => cumsum(values, { order }).constructor);
  expect(typesFor(new Float32Array(3))).toEqual([Float64Array, Float64Array, Float32Array, Float32Array, Float32Array]);
  expect(new Set(typesFor(new Int16Array(3)))).toEqual(new Set([Float64Array]));
  expect(new Set(typesFor(new BigUint64Array(3)))).toEqual(new Set([BigUint64Array]));
  expect(cumsum([1, 2])).toEqual(Float64Array.of(1, 3));
  expect(cumsum([1, null, 2]).values).toEqual(Float64Array.of(1, 0, 3));
});

it('refuses a block in the order of an engine', () => {
  const block = matrix(new Float64Array(9), { rows: 3, cols: 3, layout: 'row-major' }).block(0, 0, 2, 2);
  for (const order of ORDERS.slice(2)) expectError(() => cumsum(block, { order }), RangeError, 'block', order);
});
