import { describe, expect, it } from 'vitest';
import { onEveryBackend } from '../support/backends.mjs';
import { expectSameBits, powerOfTwo } from '../support/bits.mjs';
import { atOffset, columnOf, everyKind } from '../support/kinds.mjs';
import { seededRandom } from '../support/random.mjs';
import { load, samebits } from '../support/samebits.mjs';
import { buried, decimals, money, SPANS, spanning } from './data.mjs';
import { ONE, ratio, reference, rootOfRatio, unitsOf } from './reference.mjs';

const { dot, expr, matrix, mean, norm, squaredNorm, sum } = samebits;
const EXACT = { order: 'exact' };
const MAX = Number.MAX_VALUE;
const MIN = Number.MIN_VALUE;
const UNARY = ['sum', 'mean', 'squaredNorm', 'norm'];
const random = seededRandom(4);

const caseOf = (label, operation, ...inputs) => ({
  label,
  operation,
  inputs,
  expected: reference[operation](...inputs),
});
const unaryCases = (label, x) => UNARY.map((operation) => caseOf(label, operation, x));
const padded = (values, length) => Float64Array.from({ length }, (_, i) => values[i] ?? 0);

function check(cases) {
  for (const { label, operation, inputs, expected } of cases) {
    expectSameBits(samebits[operation](...inputs, EXACT), expected, `${operation} of ${label}`);
  }
}

const boundaries = [...Array(70).keys(), 1023, 1024, 1025, 2047, 2048, 2049, 2081].flatMap((length) => {
  const x = atOffset(random.floats(length), length % 8);
  return [...unaryCases(`${length} rows`, x), caseOf(`${length} rows`, 'dot', x, random.floats(length))];
});

const spans = SPANS.flatMap(([least, most]) =>
  [3, 90, 2500].flatMap((length) => {
    const label = `${length} rows from 2^${least} to 2^${most}`;
    const [x, y] = [spanning(random, length, least, most), spanning(random, length, ...random.pick(SPANS))];
    const lowest = spanning(random, 1, least, least);
    const rounded = x.map((a, i) => -a * y[i]);
    return [
      ...unaryCases(label, x),
      caseOf(label, 'dot', x, y),
      caseOf(`${label}, cancelling`, 'sum', buried(random, lowest, x)),
      caseOf(
        `${label}, cancelling`,
        'dot',
        Float64Array.of(...x, ...x, ...lowest),
        Float64Array.of(...y, ...y.map((b) => -b), 3),
      ),
      caseOf(
        `${label}, errors alone`,
        'dot',
        Float64Array.of(...x, ...rounded),
        Float64Array.of(...y, ...y.map(() => 1)),
      ),
    ];
  }),
);

// Products that two doubles cannot hold: all in one bin for longer than it could stay exact, and among usual ones.
const oddProducts = (() => {
  const [x, y, count] = [(2 - 1 / 19_683) * powerOfTwo(-478), (2 - 2 ** -20) * powerOfTwo(-481), 531_441];
  const crowded = [new Float64Array(count + 1).fill(x), new Float64Array(count + 1).fill(y).fill(-y * count, count)];
  const usual = random.floats(1500);
  const among = (...odd) => usual.map((value, row) => odd[row - 700] ?? value);
  return [
    { label: 'one bin', operation: 'dot', inputs: crowded, expected: 0 },
    caseOf('a subnormal', 'dot', among(3 * MIN, -MIN, 0), among(MAX, MAX / 3, MAX)),
    ...[
      [[Infinity, MAX], [-MIN, MAX], -Infinity],
      [[Infinity, 2], [1, -Infinity], NaN],
      [[0], [Infinity], NaN],
      [[NaN], [1], NaN],
    ].map(([a, b, total]) => ({
      label: `${a}`,
      operation: 'dot',
      inputs: [among(...a), among(...b)],
      expected: total,
    })),
  ];
})();

// Far values in every block send all to bins, where those near 1 add up to more digits than a double has.
const crowdedBin = (() => {
  const exponents = Array.from({ length: 30_000 }, (_, row) => (row % 99 === 0 ? -500 : row % 7 === 0 ? -15 : 0));
  const x = exponents.map((exponent) => (1 + random.fraction()) * powerOfTwo(exponent));
  const rows = Float64Array.from([...x, MIN, ...random.shuffled(x).map((value) => -value)]);
  return [{ label: 'a crowded bin', operation: 'sum', inputs: [rows], expected: MIN }];
})();

const ties = Array.from({ length: 150 }, (_, trial) => {
  const exponent = random.pick([random.integer(-900, 1023), random.integer(-20, 20)]);
  const [head] = spanning(random, 1, exponent, exponent);
  const nudge = random.pick([0, 1, -1]) * powerOfTwo(Math.max(exponent - random.pick([54, 90, 107, 200, 2000]), -1074));
  const terms = [head, powerOfTwo(exponent - 53), nudge];
  const noise = spanning(random, random.pick([0, 40]), exponent - 10, exponent);
  const copies = random.integer(1, 30);
  // Each copy's mean is the tie, because the other terms share its rows.
  const repeated = Array.from({ length: copies }, () => [...terms, 0]).flat();
  return [caseOf(`tie ${trial}`, 'sum', buried(random, terms, noise)), caseOf(`tie ${trial}`, 'mean', repeated)];
}).flat();

const shortMeans = Array.from({ length: 1500 }, (_, trial) =>
  caseOf(`short ${trial}`, 'mean', trial % 2 ? money(random, 2 + (trial % 11)) : spanning(random, 3, -1, 1)),
);

// A scale that is guessed from earlier rows is wrong for these.
const surprises = [3, 12, 30, 52, 70, 200, 600].flatMap((jump) =>
  [20, 2047, 2048, 4500].flatMap((row) =>
    [jump, -jump].map((exponent) => {
      const noise = spanning(random, 2300, -2, 2);
      const x = buried(random, [], noise);
      const [outlier] = spanning(random, 1, exponent, exponent);
      const rows = [...x.subarray(0, row), outlier, ...x.subarray(row, row + 15), exponent > 0 ? -outlier : 0];
      return {
        label: `2^${exponent} at ${row}`,
        operation: 'sum',
        inputs: [Float64Array.of(...rows, ...x.subarray(row + 15))],
        expected: exponent > 0 ? 0 : outlier,
      };
    }),
  ),
);

const long = (() => {
  const noise = [
    [-3, 3],
    [-40, 0],
    [100, 103],
    [-900, 900],
    [-3, 3],
  ].flatMap((span) => [...spanning(random, 30_011, ...span)]);
  const x = Float64Array.from([...noise, 0.1, ...noise.map((value) => -value).reverse()]);
  return { x, threes: x.map(() => 3) };
})();

// The deepest levels of these lie around the least normal number.
const deepLevels = Array.from({ length: 90 }, (_, k) => {
  const [large, small] = [powerOfTwo(-880 + k), (1 + powerOfTwo(-52)) * powerOfTwo(-1021)];
  const rows = Float64Array.from({ length: 192 }, (_, row) => [large, small, -large][row % 3]);
  return { label: `2^${k - 880}`, operation: 'sum', inputs: [rows], expected: 64 * small };
});

// Remainders that are all near their largest fill the last level, and one small value then has the lowest digit.
const fullLevels = [0, 40, 120, 240].flatMap((depth) =>
  [26, 27, 28, 29, 30, 31, 32, 33, 34].map((gap) => {
    const nearHalfUnit = powerOfTwo(-37) * (1 - powerOfTwo(-14));
    const small = (1 + powerOfTwo(-52)) * powerOfTwo(-gap - depth);
    const rows = Array(4096)
      .fill(1 + nearHalfUnit)
      .fill(-1 - nearHalfUnit, 2048);
    rows[2047] = small;
    rows[2048] = 0;
    return { label: `2^-${gap + depth}`, operation: 'sum', inputs: [Float64Array.from(rows)], expected: small };
  }),
);

onEveryBackend('the order exact', () => {
  it('matches the reference at every boundary length', () => check(boundaries));
  it('matches the reference over the whole exponent range', () => check(spans));
  it('keeps a bin exact from block to block', () => check(crowdedBin));
  it('adds products that two doubles cannot hold', () => check(oddProducts));
  it('rounds ties to even, and near-ties away from the tie', () => check(ties));
  it('divides before it rounds', () => check(shortMeans));
  it('survives a value far from those before it', () => check(surprises));

  it('keeps the lowest digit of a block that is as full as can be', () => check(fullLevels));
  it('keeps the digits of a wide block of tiny values', () => check(deepLevels));

  it('keeps every digit of a long input whose scale changes', () => {
    expectSameBits(sum(long.x, EXACT), 0.1);
    expectSameBits(mean(long.x, EXACT), 0.1 / long.x.length);
    expectSameBits(dot(long.x, long.threes, EXACT), 0.1 * 3);
  });

  it('holds blocks of equal values that grow from each to the next', () => {
    for (const growth of [1.3, 1.9, 2.7, 3.9, 5, 7.9, 11, -3.9, -7.9]) {
      const first = Array(2048).fill(1 + powerOfTwo(-41) - powerOfTwo(-52));
      const x = [...first, ...first.map((value, i) => value * growth + i * powerOfTwo(-44))];
      const head = reference.sum(x);
      check([caseOf(`growth ${growth}`, 'sum', Float64Array.of(...x, -head))]);
    }
  });

  it.each([0, 100])('gives IEEE results at the edges, among %i zeros', (zeros) => {
    const of = (...values) => padded(values, values.length + zeros);
    expectSameBits(sum(of(MAX, MAX, -MAX), EXACT), MAX);
    expectSameBits(sum(of(1, MIN, -1), EXACT), MIN);
    expectSameBits(sum(of(MAX, powerOfTwo(970)), EXACT), Infinity);
    expectSameBits(sum(of(MAX, powerOfTwo(970), -MIN), EXACT), MAX);
    expectSameBits(sum(of(-MAX, -MAX, Infinity), EXACT), Infinity);
    expectSameBits(sum(of(1, -Infinity), EXACT), -Infinity);
    expectSameBits(sum(of(Infinity, -Infinity), EXACT), Number.NaN);
    expectSameBits(sum(of(1, Number.NaN), EXACT), Number.NaN);
    expectSameBits(sum(of(1, Number.NaN), { ...EXACT, nan: 'skip' }), 1);
    expectSameBits(sum(new Float64Array(zeros + 1).fill(-0), EXACT), 0);
    expectSameBits(mean(new Float64Array(zeros + 1).fill(-0), EXACT), 0);
    expectSameBits(mean(new Float64Array(zeros + 3).fill(MAX), EXACT), MAX);
    expectSameBits(dot(of(MAX, MAX, MIN), of(MAX, -MAX, 1), EXACT), MIN);
    expectSameBits(dot(of(MIN, MIN), of(0.5, MIN), EXACT), MIN);
    expectSameBits(dot(of(Infinity), of(0), EXACT), Number.NaN);
    expectSameBits(dot(of(Infinity, MAX), of(-MIN, MAX), EXACT), -Infinity);
    expectSameBits(norm(of(3 * MIN, 4 * MIN), EXACT), 5 * MIN);
    expectSameBits(norm(of(3 * powerOfTwo(1021), 4 * powerOfTwo(1021)), EXACT), 5 * powerOfTwo(1021));
    expectSameBits(norm(of(1, -Infinity), EXACT), Infinity);
    expectSameBits(norm(of(0), EXACT), 0);
  });

  it('rounds a norm that is a tie, or next to one', () => {
    // (1 + 2^−53)² = 1 + 2^−52 + 2^−106.
    const tie = [1, powerOfTwo(-26), powerOfTwo(-53)];
    expectSameBits(norm(padded(tie, 64), EXACT), 1);
    expectSameBits(norm(padded([...tie, MIN], 64), EXACT), 1 + powerOfTwo(-52));
  });

  it.each([Float64Array, Float32Array, Int32Array])('reads every kind of input of %o', (Type) => {
    const draws = seededRandom(9);
    const values = Type === Int32Array ? draws.integers(1100, Type) : draws.floats(1100, Type);
    const other = draws.floats(1100);
    for (const present of [undefined, draws.present(1100, 0.2)]) {
      const rows = Array.from(values, (value, i) => (present?.[i] === false ? null : value));
      const expected = [...UNARY.map((operation) => reference[operation](rows)), reference.dot(rows, other)];
      for (const { kind, input } of everyKind(values, present)) {
        const results = [...UNARY.map((operation) => samebits[operation](input, EXACT)), dot(other, input, EXACT)];
        expectSameBits(results, expected, kind);
      }
    }
  });

  it('skips a row of dot that is null on either side, whatever faces it', () => {
    const x = padded([Infinity, 2, 3], 70);
    const y = padded([5, Number.NaN, 7], 70);
    const without = (row) => Array.from(x, (_, i) => i !== row);
    expectSameBits(dot(columnOf(x, without(1)), columnOf(y, without(0)), EXACT), 21);
  });

  it('reads expressions and blocks', () => {
    const x = seededRandom(2).floats(1200);
    expectSameBits(sum(expr(x).mul(0.1), EXACT), reference.sum(x.map((value) => value * 0.1)));
    expectSameBits(norm(x, { ...EXACT, p: 1 }), reference.sum(x.map(Math.abs)));
    const block = matrix(x, { rows: 40, cols: 30, layout: 'row-major' }).block(0, 0, 40, 7);
    expectSameBits(sum(block, EXACT), reference.sum(x.filter((_, i) => i % 30 < 7)));
  });

  it('does not round 64-bit integers or decimals before it multiplies', () => {
    const draws = seededRandom(3);
    const integers = draws.integers(200, BigInt64Array);
    const units = Array.from(integers, (value, i) => (i % 9 === 0 ? null : value * 1_000_003n));
    const weights = draws.floats(200);
    const total = (rows, term) => rows.reduce((all, value, i) => (value === null ? all : all + term(value, i)), 0n);
    for (const [input, rows, divisor] of [
      [integers, [...integers], 1n],
      [decimals(units, 3), units, 1000n],
    ]) {
      const squares = total(rows, (value) => value * value);
      expectSameBits(squaredNorm(input, EXACT), ratio(squares, divisor * divisor));
      expectSameBits(norm(input, EXACT), rootOfRatio(squares, divisor * divisor));
      expectSameBits(
        norm(input, { ...EXACT, p: 1 }),
        ratio(
          total(rows, (value) => (value < 0n ? -value : value)),
          divisor,
        ),
      );
      expectSameBits(
        dot(input, weights, EXACT),
        ratio(
          total(rows, (value, i) => value * unitsOf(weights[i])),
          divisor * ONE,
        ),
      );
    }
    expectSameBits(dot(BigInt64Array.of(2n ** 62n + 1n, 2n ** 62n), [1, -1], EXACT), 1);
    expectSameBits(dot(decimals([10n, 20n, -30n], 2), [1, 1, 1], EXACT), 0);
    expectSameBits(dot(BigInt64Array.of(-5n), [Infinity], EXACT), -Infinity);
  });
});

describe('the order exact', () => {
  it('gives the same bits as a promise', async () => {
    const promises = load('samebits/promises');
    await expect(promises.sum(long.x, EXACT)).resolves.toBe(0.1);
    await expect(promises.dot(long.x, long.threes, EXACT)).resolves.toBe(0.1 * 3);
  });
});
