import { expect, it } from 'vitest';
import { decimals as vectorOfUnits } from '../exact/data.mjs';
import { modelledDecimals, statisticsOf } from '../exact/statistics-model.mjs';
import { onEveryBackend } from '../support/backends.mjs';
import { powerOfTwo } from '../support/bits.mjs';
import { sameBitsEverywhere } from '../support/checks.mjs';
import { expectError } from '../support/errors.mjs';
import { arrow } from '../support/kinds.mjs';
import { seededRandom } from '../support/random.mjs';
import { load, samebits } from '../support/samebits.mjs';

const { argMax, argMin, decimals, dot, expr, groupBy, max, mean, min, sum, variance } = samebits;
const EXACT = { order: 'exact' };
const { decimalColumn } = load('./dist/input/typed-column.js');

function columnOfUnits(units, words, scale) {
  const limbs = new Uint32Array(units.length * words);
  limbs.forEach((_, i) => {
    limbs[i] = Number(BigInt.asUintN(32, units[Math.floor(i / words)] >> BigInt(32 * (i % words))));
  });
  return decimalColumn(limbs, { words, scale });
}

// V8 reads a decimal of any length as its nearest double.
sameBitsEverywhere('a decimal is read as its nearest double', function* () {
  const random = seededRandom(5);
  const ofBits = (bits) =>
    BigInt.asIntN(
      bits,
      [...random.integers(13, BigUint64Array)].reduce((a, b) => (a << 64n) | b),
    );
  for (const words of [1, 2, 3, 4, 8, 26]) {
    const bits = 32 * words;
    for (const scale of [-3, 0, 2, 18, 22, 23, 38, 76, 77, 250]) {
      const ties = Array.from({ length: 60 }, (_, i) => {
        const odd = ((1n << 53n) | BigInt.asUintN(53, ofBits(53)) | 1n) << BigInt(i % 4);
        return odd * 5n ** BigInt(Math.max(scale, 0)) + BigInt((i % 3) - 1);
      });
      const edges = [0n, 1n, -1n, 2n ** 51n, -(2n ** 51n) - 1n, -(2n ** 64n), -(2n ** BigInt(bits - 1))];
      const wide = [...edges, ...ties, ...Array.from({ length: 400 }, () => ofBits(random.integer(1, bits)))];
      const small = Array.from({ length: 100 }, () => ofBits(Math.min(bits, 52)));
      for (const all of [wide, small]) {
        const units = all.filter((each) => BigInt.asIntN(bits, each) === each);
        const x = columnOfUnits(units, words, scale);
        const doubles = units.map((each) => Number(`${each}e${-scale}`));
        const label = `${words} words at scale ${scale}`;
        yield [label, () => expr(x).evaluate(), doubles];
        yield [`${label}, extremes`, () => [min(x), max(x)], [Math.min(...doubles), Math.max(...doubles)]];
      }
    }
  }
});

it('decimals keeps every digit, at the greatest scale', () => {
  expect([...decimals(['12.50', null, '-0.075', undefined, '+3', '.5', '7.', '-0', '007'])]).toEqual([
    '12.500',
    null,
    '-0.075',
    null,
    '3.000',
    '0.500',
    '7.000',
    '0.000',
    '7.000',
  ]);
  expect([...decimals(['1.5E3', '25e-3', 0.1, 12n])]).toEqual(['1500.000', '0.025', '0.100', '12.000']);
  expect([...decimals(arrow.vectorFromArray(['1.5', null]))]).toEqual(['1.5', null]);
  expect(decimals([])).toHaveLength(0);
  for (const digits of [9, 10, 18, 19, 20, 38, 39, 76, 77, 78, 1000]) {
    const nines = '9'.repeat(digits);
    for (const texts of [[nines, `-${nines}`], [`0.${nines}`], [`-${nines}.${nines}`]])
      expect([...decimals(texts)]).toEqual(texts);
  }
});

it('decimals are totalled exactly, and are keys', () => {
  expect(sum(decimals(['0.1', '0.2']))).toBe(0.3);
  expect(mean(decimals(['1e300', '0.3', null, '-1e300']))).toBe(0.1);
  expect(groupBy(decimals(['1.5', '1.50', null, '-2'])).keys).toEqual(['1.50', null, '-2.00']);
  expect(sum(decimalColumn(BigInt64Array.of(2n ** 62n, 1n, -(2n ** 62n)), { scale: 2 }))).toBe(0.01);
});

it('decimals names the row that it cannot read', () => {
  for (const text of ['', '-', '.', 'NaN', 'Infinity', '1,5', ' 1', '1 ', '1.2.3', '1e', '1e1.5', '0x10', '--1'])
    expectError(() => decimals(['1', text]), RangeError, 'values[1]', JSON.stringify(text));
  expectError(() => decimals([NaN]), RangeError, 'values[0]');
  expectError(() => decimals(['1', true]), TypeError, 'values[1]');
  for (const text of ['1e1000', '1e-1001', `1e${'9'.repeat(400)}`])
    expectError(() => decimals([null, text]), RangeError, 'values[1]', 'at most 1000 digits');
  expectError(() => decimals('12'), TypeError, 'an array of strings');
});

sameBitsEverywhere('argMin and argMax of decimals that share a nearest double', function* () {
  const random = seededRandom(21);
  for (const base of [10n ** 17n, -(2n ** 64n), 10n ** 30n, -(10n ** 70n), 10n ** 400n]) {
    const units = Array.from({ length: 300 }, () => (random.chance(0.2) ? null : base + BigInt(random.integer(-9, 9))));
    const x = decimals(units.map((each) => each && `${each}e-3`));
    const where = units.map(() => random.chance(0.5));
    const kept = units.map((each, row) => (where[row] ? each : null));
    for (const [options, rows] of [
      [{}, units],
      [{ where }, kept],
    ]) {
      const sorted = rows.filter((each) => each !== null).sort((a, b) => Number(a - b));
      yield [`argMin near ${base}`, () => argMin(x, options), rows.indexOf(sorted[0])];
      yield [`argMax near ${base}`, () => argMax(x, options), rows.indexOf(sorted.at(-1))];
    }
  }
  const rare = Array.from({ length: 3000 }, (_, row) => `${row % 1000}.${'0'.repeat(18)}`);
  [rare[999], rare[1999], rare[2999]] = [1, 2, 2].map((last) => `999.${'0'.repeat(17)}${last}`);
  yield ['few ties', () => [argMax(decimals(rare)), argMin(decimals(rare.slice(1)))], [1999, 999]];
  const where = rare.map((_, row) => row !== 1999);
  yield ['few ties, filtered', () => argMax(decimals(rare), { where }), 2999];
  yield ['nulls', () => argMax(decimals([null])), -1];
});

sameBitsEverywhere('the extremes of long columns of decimals of each width', function* () {
  const random = seededRandom(22);
  for (const [words, length] of [
    [1, 700],
    [2, 700],
    [4, 700],
    [8, 700],
    [4, 20_011],
  ]) {
    // Each word has few values, so that any of them may decide.
    const word = () => random.pick([0n, 1n, 2n ** 31n - 1n, 2n ** 31n, 2n ** 32n - 1n]);
    const draw = () =>
      BigInt.asIntN(
        32 * words,
        Array.from({ length: words }, word).reduce((a, b) => (a << 32n) + b),
      );
    const units = Array.from({ length }, draw);
    const sorted = units.toSorted((a, b) => Number(a - b));
    const ends = [sorted[0], sorted.at(-1)];
    const x = columnOfUnits(units, words, 18);
    const expected = [...ends.map((end) => units.indexOf(end)), ...ends.map((end) => Number(`${end}e-18`))];
    yield [`${length} rows of ${words} words`, () => [argMin(x), argMax(x), min(x), max(x)], expected];
  }
  const chunk = (...ends) => vectorOfUnits([...new Array(600).fill(null), ...ends], 2);
  const chunks = chunk(-9n).slice(3).concat(chunk(-8n, -9n), chunk(-8n));
  yield ['chunks with nulls', () => [argMin(chunks), argMax(chunks), max(chunks)], [597, 1198, -0.08]];
  yield ['only nulls', () => [argMax(chunk()), max(chunk())], [-1, NaN]];
});

sameBitsEverywhere('the total of decimals of each width', function* () {
  const random = seededRandom(23);
  const totalOf = (units) => units.reduce((total, each) => total + (each ?? 0n), 0n);
  for (const words of [1, 2, 4, 8]) {
    const word = () => random.pick([0n, 2n ** 31n, 2n ** 32n - 1n, BigInt(random.integer(0, 2 ** 32 - 1))]);
    const draw = () =>
      BigInt.asIntN(
        32 * words,
        Array.from({ length: words }, word).reduce((a, b) => (a << 32n) + b),
      );
    for (const pairs of [31, 512, 513, 20_011]) {
      // Each pair adds up to −1, so that an error in any word shows in the double.
      const halves = Array.from({ length: pairs }, draw);
      const x = columnOfUnits([...halves, 7n, ...halves.map((each) => ~each).reverse()], words, 3);
      yield [`${pairs} pairs of ${words} words`, () => sum(x), (7 - pairs) / 1000];
    }
  }
  const units = Array.from({ length: 3000 }, () => (random.chance(0.3) ? null : BigInt(random.integer(-999, 999))));
  const [front, back] = [units.slice(3, 1100), units.slice(1105)];
  const whole = vectorOfUnits(units, 0);
  const total = Number(totalOf([...front, ...back]));
  yield ['chunks with nulls', () => sum(whole.slice(3, 1100).concat(whole.slice(1105))), total];
  const values = BigInt64Array.from(units, (each) => each ?? -(2n ** 62n));
  const validity = new Uint8Array(375);
  for (const [row, each] of units.entries()) validity[row >> 3] |= Number(each !== null) << (row & 7);
  yield ['values under nulls', () => sum(decimalColumn(values, { scale: 0, validity })), Number(totalOf(units))];
});

sameBitsEverywhere('the products of decimals of 128 bits', function* () {
  const random = seededRandom(24);
  const wide = () =>
    BigInt.asIntN(
      128,
      random.integers(2, BigUint64Array).reduce((a, b) => (a << 64n) | b),
    );
  for (const [kind, draw] of [
    ['any', () => wide() >> BigInt(random.integer(0, 127))],
    ['the greatest', () => 2n ** 127n - 1n - BigInt(random.integer(0, 1))],
    ['the least', () => -(2n ** 127n) + BigInt(random.integer(0, 1))],
  ]) {
    for (const length of [67, 1024, 9001]) {
      // The last row leaves so little that an error in any digit shows in the double.
      const [a, b] = [draw, draw].map((each) => Array.from({ length }, each));
      const cancelled = [
        [...a, ...a, 3n],
        [...b, ...b.map((each) => ~each), 5n],
      ].map((units) => columnOfUnits(units, 4, 0));
      const label = `${length} rows of ${kind}`;
      const total = a.reduce((sum, each) => sum + each, 0n);
      yield [label, () => dot(...cancelled, EXACT), Number(15n - total)];
      const spread = BigInt(length) * a.reduce((sum, each) => sum + each * each, 0n) - total * total;
      const x = columnOfUnits(a, 4, 0);
      const expected = Number(((spread << 300n) / BigInt(length * length)) | 1n) / powerOfTwo(300);
      yield [`${label}, squared`, () => variance(x, { ddof: 0, ...EXACT }), expected];
    }
  }
  const holed = () => Array.from({ length: 2500 }, () => (random.chance(0.2) ? null : wide() >> 50n));
  const [a, b] = [holed(), holed()];
  const inChunks = (units, cut) => vectorOfUnits(units, 0).slice(0, cut).concat(vectorOfUnits(units, 0).slice(cut));
  const products = a.reduce((sum, each, row) => sum + (each ?? 0n) * (b[row] ?? 0n), 0n);
  yield ['chunks with nulls', () => dot(inChunks(a, 13), inChunks(b, 1301), EXACT), Number(products)];
  const [x, y] = [a, b].map((units) => modelledDecimals(units, 18));
  const { covariance } = statisticsOf(x, y, [...a.keys()], 1);
  yield ['the count beside nulls', () => samebits.covariance(x.input, y.input), covariance];
});

onEveryBackend('the promise of an extreme of decimals', () => {
  it('keeps the first of the best from slice to slice', async () => {
    const promises = load('samebits/promises');
    const units = new BigInt64Array(2_500_000).fill(2n ** 60n).fill(2n ** 60n + 1n, 1_200_000);
    const x = decimalColumn(units, { scale: 4 });
    expect([await promises.argMin(x), await promises.argMax(x)]).toEqual([0, 1_200_000]);
  });
});
