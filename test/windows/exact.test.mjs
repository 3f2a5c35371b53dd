import { expect, it } from 'vitest';
import { decimals, money, spanning } from '../exact/data.mjs';
import { ratio, rootOfRatio } from '../exact/reference.mjs';
import { onEveryBackend } from '../support/backends.mjs';
import { expectSameBits, powerOfTwo } from '../support/bits.mjs';
import { sameBitsEverywhere } from '../support/checks.mjs';
import { columnOf, everyKind } from '../support/kinds.mjs';
import { seededRandom, signedBigInt } from '../support/random.mjs';
import { load, samebits } from '../support/samebits.mjs';
import { burstyTimes, shapes } from './data.mjs';
import { byKey, lastPeriod, lastRows, quotient, STATISTICS, windowModel } from './model.mjs';

const { cumsum, expr, groupBy, rolling, sum } = samebits;
const EXACT = { order: 'exact' };
const withNulls = (values, present) => Array.from(values, (value, row) => (present?.[row] === false ? null : value));
const fromStart = () => 0;

it('the model rounds as the reference does', () => {
  const random = seededRandom(1);
  for (let i = 0; i < 60; i++) {
    const [a, b] = [0, 1].map(() => BigInt(random.uint32() + 1) << BigInt(random.integer(0, 2300)));
    expect([quotient(a, b), quotient(a, b, { root: true })]).toEqual([ratio(a, b), rootOfRatio(a, b)]);
  }
});

sameBitsEverywhere('rolling over rows', function* () {
  const random = seededRandom(2);
  for (const [name, x] of shapes(random, 1203)) {
    const model = windowModel([...x]);
    for (const statistic of STATISTICS.slice(0, -1)) {
      for (const window of [random.pick([1, 2, 2, 3, 4]), random.pick([7, 20, 100])]) {
        const ddof = random.pick([0, 1, 1, 0.1]);
        const options = statistic === 'variance' || statistic === 'std' ? { ddof } : undefined;
        const expected = model(statistic, lastRows(window), { minCount: window, ddof });
        yield [`${statistic} of ${window}, ${name}`, () => rolling(x, { window })[statistic](options), expected];
      }
    }
  }
});

sameBitsEverywhere('windows and lengths around a tile', function* () {
  const random = seededRandom(3);
  const x = money(random, 2100);
  const present = random.present(x.length, 0.1);
  for (const window of [1023, 1024, 1025, 2 ** 40]) {
    const nulls = window % 2 === 0 ? undefined : present;
    const model = windowModel(withNulls(x, nulls));
    for (const statistic of ['sum', 'std', 'max', 'count']) {
      const expected = model(statistic, lastRows(window), { minCount: 9, blank: null });
      for (const length of [0, 1, random.pick([63, 1024, 1025]), random.pick([2047, 2048, 2049, 2100])]) {
        const input = columnOf(x.subarray(0, length), nulls?.slice(0, length));
        const run = () => rolling(input, { window, minCount: 9 })[statistic]();
        yield [`${statistic} of ${window} in ${length}`, run, expected.slice(0, length)];
      }
    }
  }
});

sameBitsEverywhere('long windows that the grids of a tile cannot decide', function* () {
  const random = seededRandom(10);
  const columns = {
    'far from 0': spanning(random, 5300, 0, 0).map((x) => 2 ** 50 + x),
    huge: spanning(random, 5300, 700, 702),
    tiny: spanning(random, 5300, -960, -958),
  };
  for (const [name, x] of Object.entries(columns)) {
    const present = random.present(x.length, 0.1);
    const statistic = name === 'tiny' ? 'mean' : 'std';
    const expected = windowModel(withNulls(x, present))(statistic, lastRows(2500), { minCount: 2, blank: null });
    yield [name, () => rolling(columnOf(x, present), { window: 2500, minCount: 2 })[statistic](), expected];
  }
});

sameBitsEverywhere('spreads of rows that lie close together', function* () {
  const random = seededRandom(12);
  const by = burstyTimes(random, 2400);
  const around = (center, reach) => by.map(() => center + (random.fraction() - 0.5) * reach);
  const among = (x, others) => x.map((value, row) => others[row] ?? value);
  const columns = {
    'below 0': around(-52.52, 1e-5),
    'across a power of two': by.map(() => 1 - (random.integer(-4, 4) * Number.EPSILON) / 2),
    'at rest in turns': by.map((_, row) => 13.4 + (row >> 6) * 1e-7 + (row % 256 === 0 ? 2e-15 : 0)),
    'changing sign with the tile': around(1e9, 1).map((value, row) => (row < 1100 ? value : -value)),
    'with a 0 and a far row': among(around(1000.1, 1e-9), { 500: 0, 1500: 400.123 }),
    'after what is not finite': among(around(7.7, 1e-9), { 1020: NaN, 1090: Infinity }),
    'zeros and the least double': among(around(0, 0), { 1000: Number.MIN_VALUE }),
    'after a tiny row': among(around(1, 0), { 1000: 1e-40, 1050: 1 + 2 ** -30 }),
  };
  for (const [name, x] of Object.entries(columns)) {
    for (const present of [undefined, random.present(x.length, 0.2)]) {
      const [model, input] = [windowModel(withNulls(x, present)), columnOf(x, present)];
      const [statistic, ddof] = [random.pick(['variance', 'std']), random.pick([0, 1])];
      for (const [span, starts] of [
        [{ window: 30 }, lastRows(30)],
        [{ window: 1100 }, lastRows(1100)],
        [{ by, period: 40 }, lastPeriod(by, 40)],
      ]) {
        const expected = model(statistic, starts, { minCount: 1, ddof, blank: null });
        const run = () => rolling(input, { ...span, minCount: 1 })[statistic]({ ddof });
        yield [`${name}, ${span.window ?? 'over time'}`, run, expected];
      }
    }
  }
});

sameBitsEverywhere('outliers at the edge of each number of levels', function* () {
  const random = seededRandom(11);
  const by = Float64Array.from({ length: 1100 }, (_, row) => row);
  for (const exponent of [29, 30, 31, 71, 72, 73, 113, 114, 115, 155, 156, 157]) {
    const x = spanning(random, by.length, 0, 0).map((value, row) =>
      row % 97 < 3 ? value * powerOfTwo(exponent) : value,
    );
    const model = windowModel([...x]);
    const expected = (statistic) => model(statistic, lastRows(30), { minCount: 1 });
    yield [`sum beside 2^${exponent}`, () => rolling(x, { window: 30, minCount: 1 }).sum(), expected('sum')];
    yield [`mean beside 2^${exponent}`, () => rolling(x, { by, period: 30, minCount: 1 }).mean(), expected('mean')];
    const cancelled = x.map((value, row) => (row % 97 === 1 ? -x[row - 1] : value));
    const run = () => rolling(cancelled, { window: 30, minCount: 1 }).sum();
    yield [`2^${exponent} cancelled`, run, windowModel([...cancelled])('sum', lastRows(30), { minCount: 1 })];
  }
});

sameBitsEverywhere('rolling over time', function* () {
  const random = seededRandom(4);
  const by = burstyTimes(random, 2300);
  for (const [name, x] of shapes(random, by.length)) {
    const present = random.present(x.length, random.pick([0, 0.2]));
    const [period, minCount] = [random.pick([1, 10, 80]), random.pick([0, 1, 3])];
    const statistic = random.pick(STATISTICS.slice(0, 4));
    const model = windowModel(withNulls(x, present));
    for (const each of name === 'not finite' ? STATISTICS : [statistic]) {
      const expected = model(each, lastPeriod(by, period), { minCount, blank: null });
      yield [`${each}, ${name}`, () => rolling(columnOf(x, present), { by, period, minCount })[each](), expected];
    }
  }
});

sameBitsEverywhere('cumsum', function* () {
  const random = seededRandom(5);
  for (const [name, x] of shapes(random, 2100)) {
    const model = windowModel([...x]);
    const heads = Array.from(x, (_, row) => row === 1024 || (row < 700 && random.chance(0.05)));
    yield [name, () => cumsum(x, EXACT), model('sum', fromStart)];
    yield [`last of ${name}`, () => cumsum(x, EXACT).at(-1), sum(x, EXACT)];
    const lastHead = (row) => Math.max(0, heads.lastIndexOf(true, row));
    yield [`${name}, heads`, () => cumsum(x, { ...EXACT, heads }), model('sum', lastHead)];
  }
});

sameBitsEverywhere('tiles that follow what is not finite', function* () {
  for (const [first, second] of [
    [NaN, 1],
    [Infinity, 1],
    [1, -Infinity],
    [Infinity, -Infinity],
  ]) {
    const x = Object.assign(new Float64Array(3500).fill(0.1), { 700: first, 1500: second });
    const model = windowModel([...x]);
    yield [`cumsum after ${first} and ${second}`, () => cumsum(x, EXACT), model('sum', fromStart)];
    const expected = model('mean', lastRows(2500), { minCount: 2200 });
    yield [`mean after ${first} and ${second}`, () => rolling(x, { window: 2500, minCount: 2200 }).mean(), expected];
  }
});

sameBitsEverywhere('rows enough for threads', function* () {
  const random = seededRandom(6);
  const x = Float64Array.from({ length: 70_001 }, () => random.integer(-(2 ** 30), 2 ** 30));
  const totals = [0];
  for (const value of x) totals.push(totals.at(-1) + value);
  yield ['cumsum', () => cumsum(x, EXACT), totals.slice(1)];
  for (const window of [5, 40_000]) {
    const sums = x.map((_, row) => totals[row + 1] - totals[lastRows(window)(row)]);
    yield [`sum of ${window}`, () => rolling(x, { window, minCount: 1 }).sum(), sums];
    const rising = x.map((_, row) => row);
    yield [`min of ${window}`, () => rolling(rising, { window, minCount: 1 }).min(), rising.map(lastRows(window))];
  }
});

sameBitsEverywhere('every kind of input', function* () {
  const random = seededRandom(7);
  const all = [random.floats(150), random.floats(150, Float32Array), random.integers(150, Int32Array)];
  for (const values of all) {
    for (const present of [undefined, random.present(150, 0.3)]) {
      const rows = withNulls(values, present);
      const model = windowModel(rows);
      const totals = model('sum', fromStart).map((total, row) => (rows[row] === null ? null : total));
      const results = ['mean', 'min'].map((name) => [name, model(name, lastRows(4), { minCount: 3, blank: null })]);
      for (const { kind, input } of [...everyKind(values, present), { kind: 'formula', input: expr(rows).mul(1) }]) {
        const isColumn = !ArrayBuffer.isView(cumsum(input));
        yield [`cumsum of ${kind}`, () => cumsum(input, EXACT), totals];
        for (const [name, expected] of results) {
          const run = () => rolling(input, { window: 4, minCount: 3 })[name]();
          yield [`${name} of ${kind}`, run, isColumn ? expected : expected.map((result) => result ?? NaN)];
        }
      }
    }
  }
});

sameBitsEverywhere('decimals and 64-bit integers', function* () {
  const random = seededRandom(8);
  for (const [bits, scale] of [
    [20, 2],
    [53, 0],
    [52, 20],
    [60, 4],
    [120, 18],
    [30, 30],
  ]) {
    const draw = () =>
      BigInt(spanning(random, 1, bits - 2, bits - 2).map(Math.round)[0]) + BigInt(random.integer(0, 9));
    const units = Array.from({ length: 200 }, () => (random.chance(0.1) ? null : draw()));
    const model = windowModel(units, 10n ** BigInt(scale));
    const windows = () => rolling(decimals(units, scale), { window: 5, minCount: 2 });
    for (const statistic of STATISTICS) {
      const expected = model(statistic, lastRows(5), { minCount: 2, blank: null });
      yield [`${statistic}, ${bits} bits, scale ${scale}`, () => windows()[statistic](), expected];
    }
    if (bits > 60) continue;
    const integers = () => rolling(units, { window: 5, minCount: 2 });
    yield [
      `std, ${bits} bits`,
      () => integers().std(),
      windowModel(units, 1n)('std', lastRows(5), { minCount: 2, blank: null }),
    ];
    const folds = { sum: (a, b) => a + b, min: (a, b) => (a - b < 0n ? a : b), max: (a, b) => (a - b > 0n ? a : b) };
    for (const [statistic, fold] of Object.entries(folds)) {
      const held = units.map((_, row) => units.slice(lastRows(5)(row), row + 1).filter((value) => value !== null));
      const expected = held.map((values) => (values.length < 2 ? null : values.reduce(fold)));
      yield [`${statistic}, ${bits} bits`, () => integers()[statistic](), expected];
    }
  }
});

sameBitsEverywhere('wide decimals over many tiles', function* () {
  const random = seededRandom(11);
  const signed = (bits) => signedBigInt(random, bits);
  const columns = [
    ['the widest', 18, () => random.pick([signed(128), 2n ** 127n - 1n, -(2n ** 127n)])],
    ['of any width', 22, () => signed(random.integer(1, 128))],
    ['far from 0', 4, () => 10n ** 30n + signed(3)],
    ['ties', 0, () => random.pick([2n ** 53n + 1n, -(2n ** 53n) - 3n, 2n ** 110n, 2n ** 57n, 1n, 0n])],
  ];
  const by = burstyTimes(random, 2100);
  for (const [name, scale, draw] of columns) {
    const units = Array.from(by, () => (random.chance(0.1) ? null : draw()));
    const [model, x] = [windowModel(units, 10n ** BigInt(scale)), decimals(units, scale)];
    for (const statistic of STATISTICS.slice(0, 4)) {
      const [window, minCount, ddof] = [random.pick([2, 3, 1100]), random.pick([0, 2]), random.pick([0, 1, 1.5])];
      const options = statistic === 'variance' || statistic === 'std' ? { ddof } : undefined;
      for (const [span, startOf] of [
        [{ window }, lastRows(window)],
        [{ by, period: 10 }, lastPeriod(by, 10)],
      ]) {
        const expected = model(statistic, startOf, { minCount, ddof, blank: null });
        yield [`${statistic}, ${name}`, () => rolling(x, { ...span, minCount })[statistic](options), expected];
      }
    }
  }
});

onEveryBackend('wide integers', () => {
  it('keep their totals from thread to thread, and from slice to slice', async () => {
    const times = BigInt64Array.from({ length: 30_001 }, (_, row) => 2n ** 60n + 512n * BigInt(row));
    for (const window of [3, 9001]) {
      const means = Float64Array.from(times, (time, row) => (Number(time) + Number(times[lastRows(window)(row)])) / 2);
      const variances = means.map((_, row) => Math.min(window, row + 1)).map((n) => (512 ** 2 * (n * n - 1)) / 12);
      for (const api of [samebits, load('samebits/promises')]) {
        const windows = api.rolling(times, { window, minCount: 1 });
        expectSameBits(await windows.mean(), means);
        expectSameBits(await windows.variance({ ddof: 0 }), variances);
      }
    }
  });
});

sameBitsEverywhere('groups', function* () {
  const random = seededRandom(9);
  for (const size of [3, 400]) {
    const x = spanning(random, 1300, -30, 20);
    const keys = Array.from(x, () => `key ${random.integer(1, size)}`);
    const rows = withNulls(x, random.present(x.length, 0.1));
    // Times rise within each group, and not across them.
    const by = burstyTimes(random, x.length).map((time, row) => time + 1000 * Number(keys[row].slice(4)));
    const model = (members) => windowModel(members.map((row) => rows[row]));
    const totals = byKey(keys, (members) => model(members)('sum', fromStart));
    yield ['cumsum', () => groupBy(keys).cumsum(rows), totals.map((total, row) => (rows[row] === null ? null : total))];
    const options = { minCount: 2, blank: null };
    for (const statistic of STATISTICS) {
      const ofRows = byKey(keys, (members) => model(members)(statistic, lastRows(6), options));
      yield [statistic, () => groupBy(keys).rolling(rows, { window: 6, minCount: 2 })[statistic](), ofRows];
      const inPeriod = (members) =>
        lastPeriod(
          members.map((row) => by[row]),
          50,
        );
      const ofTime = byKey(keys, (members) => model(members)(statistic, inPeriod(members), options));
      yield [
        `${statistic} by time`,
        () => groupBy(keys).rolling(rows, { by, period: 50, minCount: 2 })[statistic](),
        ofTime,
      ];
    }
  }
});
