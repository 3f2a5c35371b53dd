import { model, ORDERS } from '../models/reductions.mjs';
import { againstModel, titleOf, UNARY_CALLS } from '../reductions/calls.mjs';
import { sameBitsEverywhere } from '../support/checks.mjs';
import { atOffset, bitmap, everyKind, withGarbage } from '../support/kinds.mjs';
import { range } from '../support/lengths.mjs';
import { seededRandom } from '../support/random.mjs';
import { samebits } from '../support/samebits.mjs';

const { column, dot, sum } = samebits;

const DEFAULT_CALLS = UNARY_CALLS.filter(([, { order }]) => !order);
const SUM_AND_DEFAULT_CALLS = UNARY_CALLS.filter(([operation, { order }]) => !order || operation === 'sum');

/** Checks each call on each kind, with one model for all the kinds that hold the same type and chunks. */
function* onEveryKind(data, calls, kinds = everyKind(data.values, data.present), extraOptions = {}) {
  const label = `${data.values.length} of ${data.values.constructor.name}${data.present ? ' with nulls' : ''}`;
  const doubles = data.values instanceof Float32Array ? Float64Array.from(data.values) : data.values;
  for (const [operation, options] of calls) {
    const results = new Map();
    for (const { kind, input, chunks, widened } of kinds) {
      const values = widened ? doubles : data.values;
      const key = `${values.constructor.name} ${chunks}`;
      if (!results.has(key)) results.set(key, model[operation]({ ...data, values, chunks }, options));
      const all = { ...options, ...extraOptions };
      yield [`${titleOf(operation, all)}, ${kind}, ${label}`, () => samebits[operation](input, all), results.get(key)];
    }
  }
}

/** Values of both signs whose product stays in range, and whose sums depend on the order. */
function signedFactors(random, length, Type) {
  const values = random.factors(length, Type);
  for (let i = 0; i + 1 < length; i += 2) {
    const size = random.pick([1, -3, 100, -1000]);
    values[i] *= size;
    values[i + 1] /= size;
  }
  return values;
}

for (const [lengths, calls] of [
  [[0, 1, 7, 33, 300, 1027], UNARY_CALLS],
  [[20_011], SUM_AND_DEFAULT_CALLS],
  [[70_001], DEFAULT_CALLS.filter(([operation]) => ['sum', 'norm', 'argMin'].includes(operation))],
]) {
  sameBitsEverywhere(`floats as every kind of input, lengths ${lengths}`, function* () {
    const random = seededRandom(lengths[0]);
    for (const length of lengths) {
      for (const Type of [Float64Array, Float32Array]) {
        const values = signedFactors(random, length, Type);
        yield* onEveryKind({ values }, calls);
        yield* onEveryKind({ values, present: random.present(length, 0.15) }, calls);
      }
    }
  });
}

sameBitsEverywhere('integers as every kind of input', function* () {
  const random = seededRandom(1);
  for (const Type of [Int8Array, Uint16Array, Int32Array, Uint32Array, BigInt64Array, BigUint64Array]) {
    for (const length of [9, 4999]) {
      const values = random.integers(length, Type);
      const calls = ['sum', 'mean', 'min', 'argMax', 'count', 'norm'].map((operation) => [operation, {}]);
      yield* onEveryKind({ values }, calls);
      yield* onEveryKind({ values, present: random.present(length, 0.15) }, calls);
    }
  }
});

sameBitsEverywhere("nan: 'skip' makes a NaN a null, beside any other nulls", function* () {
  const random = seededRandom(2);
  for (const [length, Type, calls] of [
    [21, Float64Array, UNARY_CALLS],
    [1027, Float32Array, UNARY_CALLS],
    [1027, Float64Array, UNARY_CALLS],
    [40_961, Float64Array, DEFAULT_CALLS.filter(([operation]) => ['mean', 'std', 'argMax'].includes(operation))],
  ]) {
    const isNumber = random.present(length, 0.1);
    const values = signedFactors(random, length, Type).map((x, i) => (isNumber[i] ? x : NaN));
    for (const valid of [undefined, random.present(length, 0.1)]) {
      const data = { values, present: isNumber.map((is, i) => is && (valid?.[i] ?? true)) };
      const kinds = everyKind(values, valid);
      yield* onEveryKind(data, calls, kinds, { nan: 'skip' });
      yield* onEveryKind(
        data,
        calls.filter(([, { order }]) => order === 'pandas'),
        kinds,
      );
    }
  }
});

sameBitsEverywhere('dot of every kind with every other', function* () {
  const random = seededRandom(3);
  for (const length of [11, 1027, 17_001]) {
    const sides = [undefined, random.present(length, 0.1), random.present(length, 0.1)].map((present) => {
      const values = random.floats(length);
      return { values, present, kinds: everyKind(values, present) };
    });
    for (const [a, b] of [
      [sides[0], sides[0]],
      [sides[0], sides[1]],
      [sides[1], sides[2]],
    ]) {
      for (const order of length > 2000 ? ['tiled'] : ORDERS.dot.filter((name) => name !== 'polars')) {
        const expected = model.dot(a, b, { order });
        for (const left of a.kinds) {
          for (const right of length < 2000 && order === 'tiled' ? b.kinds : [random.pick(b.kinds)]) {
            const label = `${order}, ${length} of ${left.kind} and ${right.kind}`;
            yield [label, () => dot(left.input, right.input, { order }), expected];
          }
        }
      }
    }
  }
});

sameBitsEverywhere('a bitmap at every bit offset', function* () {
  const random = seededRandom(4);
  for (const validityOffset of range(0, 17)) {
    for (const Type of [Float64Array, Float32Array]) {
      const length = 1024 + random.integer(0, 127);
      const data = { values: random.floats(length, Type), present: random.present(length, 0.3) };
      const validity = atOffset(bitmap(data.present, validityOffset), validityOffset % 3);
      const input = column(withGarbage(data.values, data.present), { validity, validityOffset });
      for (const [operation, options] of SUM_AND_DEFAULT_CALLS) {
        yield againstModel(`offset ${validityOffset}`, operation, options, input, data);
      }
    }
  }
});

sameBitsEverywhere('plain arrays', function* () {
  const random = seededRandom(5);
  for (const length of [2047, 4096, 4097, 8192, 8193, 16_385, 33_000]) {
    const values = random.floats(length);
    const lateNull = { values, present: Array.from(values, (_, i) => i !== length - 2) };
    const holed = Array.from(values);
    delete holed[length - 2];
    for (const order of ['pairwise', 'kahan', 'tiled', 'numpy', 'arrow', 'eigen-avx2']) {
      yield againstModel(`${length} values`, 'mean', { order }, Array.from(values), { values });
      yield againstModel(`a late hole in ${length}`, 'mean', { order }, holed, lateNull);
    }
  }
  yield ['frozen', () => sum(Object.freeze([1, 2, null])), 3];
  yield ['whole numbers are doubles', () => sum([2 ** 53, 1, 1]), 2 ** 53];
});
