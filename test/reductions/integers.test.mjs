import { EIGEN_ORDERS, model, ORDERS, OWN_SUM_ORDERS } from '../models/reductions.mjs';
import { sameBitsEverywhere } from '../support/checks.mjs';
import { columnOf } from '../support/kinds.mjs';
import { seededRandom } from '../support/random.mjs';
import { samebits } from '../support/samebits.mjs';
import { againstModel } from './calls.mjs';

const { argMax, argMin, dot, max, mean, min, product, sum } = samebits;

const SMALL_TYPES = [Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array];
const BIG_TYPES = [BigInt64Array, BigUint64Array];

sameBitsEverywhere('integers over their whole range', function* () {
  const random = seededRandom(1);
  for (const Type of [...SMALL_TYPES, ...BIG_TYPES]) {
    for (const [length, nullShare] of [
      [1, 0],
      [19, 0.2],
      [1027, 0],
      [9001, 0.2],
      [70_001, 0],
    ]) {
      const data = { values: random.integers(length, Type), present: random.present(length, nullShare) };
      const input = nullShare ? columnOf(data.values, data.present) : data.values;
      const label = `${length} of ${Type.name}`;
      const [total, average] = [model.sum(data), model.mean(data)];
      for (const order of [...ORDERS.sum, 'exact'])
        yield [`sum ${order}, ${label}`, () => sum(input, { order }), total];
      for (const order of [...OWN_SUM_ORDERS, 'exact']) {
        yield [`mean ${order}, ${label}`, () => mean(input, { order }), average];
      }
      for (const operation of ['min', 'max', 'argMin', 'argMax', 'count', 'squaredNorm', 'norm', 'variance']) {
        yield againstModel(label, operation, {}, input, data);
      }
      for (const order of ['tiled', 'four-accumulator', ...EIGEN_ORDERS]) {
        if (length < 2000)
          yield [`dot ${order}, ${label}`, () => dot(input, input, { order }), model.dot(data, data, { order })];
      }
    }
  }
});

sameBitsEverywhere('totals that outgrow the element type', function* () {
  const length = 140_001;
  for (const [Type, value] of [
    [Int8Array, -128],
    [Uint8Array, 255],
    [Int16Array, -32_768],
    [Uint16Array, 65_535],
    [Int32Array, -0x80000000],
    [Int32Array, 0x7fffffff],
    [Uint32Array, 0xffffffff],
    [BigInt64Array, -(2n ** 63n)],
    [BigInt64Array, 2n ** 63n - 1n],
    [BigUint64Array, 2n ** 64n - 1n],
  ]) {
    const values = new Type(length).fill(value);
    const total = value * (typeof value === 'bigint' ? BigInt(length) : length);
    yield [`${length} × ${value}`, () => [sum(values), mean(values)], [total, Number(value)]];
  }
  const many = new Uint32Array(3_000_001).fill(0xffffffff);
  for (const order of ['pairwise', 'sequential']) {
    yield [`${order}, rounded once past 2⁵³`, () => sum(many, { order }), Number(0xffffffffn * 3_000_001n)];
  }
  yield ['a product in double', () => product(Int32Array.of(65_536, 65_536, -65_536)), -281_474_976_710_656];
});

sameBitsEverywhere('64-bit integers that one double stands for', function* () {
  for (const Type of BIG_TYPES) {
    yield [`an empty ${Type.name}`, () => sum(new Type(0)), 0n];
    for (const length of [4, 1001]) {
      const base = 2n ** 62n;
      const values = new Type(length).fill(base);
      values.set([base + 1n, base - 1n], length - 3);
      const run = () => [max(values), min(values), argMax(values), argMin(values)];
      yield [`${length} of ${Type.name}`, run, [base + 1n, base - 1n, length - 3, length - 2]];
    }
  }
  yield ['a mean after cancellation', () => mean(BigInt64Array.of(2n ** 62n + 1n, -(2n ** 62n), 2n)), 1];
});

// Results of DuckDB 1.5.1 on x86-64, where a quotient rounded to 64 bits and then to 53 is not the nearest double.
sameBitsEverywhere("DuckDB's average of integers", function* () {
  for (const [Type, length, total, expected] of [
    [Int8Array, 8316, 198_322, 23.84824434824435],
    [Uint8Array, 8838, 582_890, 65.95270423172664],
    [Int16Array, 8460, 375_341, 44.36654846335697],
    [Uint16Array, 8903, 210_291, 23.62024036841514],
    [Int32Array, 6139, 508_335, 82.80420263886626],
    [Uint32Array, 5299, 141_446, 26.692960936025663],
    [BigInt64Array, 7670, 178_749, 23.304954367666234],
    [BigUint64Array, 7595, 117_119, 15.420539828834759],
  ]) {
    const element = BIG_TYPES.includes(Type) ? BigInt : Number;
    const values = Type.from({ length }, (_, i) => element(Math.floor(total / length) + (i < total % length ? 1 : 0)));
    yield [`the model, ${Type.name}`, () => model.mean({ values }, { order: 'duckdb' }), expected];
    yield [Type.name, () => mean(values, { order: 'duckdb' }), expected];
  }
});
