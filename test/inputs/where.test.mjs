import { expect, it } from 'vitest';
import { expectSameBits } from '../support/bits.mjs';
import { sameBitsEverywhere } from '../support/checks.mjs';
import { expectError } from '../support/errors.mjs';
import { arrow, bitmap, columnOf, everyKind } from '../support/kinds.mjs';
import { seededRandom } from '../support/random.mjs';
import { load, samebits } from '../support/samebits.mjs';

const { argMax, argMin, decimals, expr, groupBy, matrix, sum } = samebits;
const promises = load('samebits/promises');
const { booleanColumn, decimalColumn, joinColumns, numberColumn } = load('./dist/input/typed-column.js');
const { ordersOf } = load('./dist/orders/table.js');

const REDUCTIONS = ['sum', 'mean', 'product', 'squaredNorm', 'norm', 'variance', 'std', 'min', 'max', 'count'];
const kept = (rows, mask) => rows?.filter((_, i) => mask[i]);

function keptChunks(chunks, mask) {
  let end = 0;
  const lengths = chunks?.map((length) => {
    end += length;
    return mask.slice(end - length, end).filter(Boolean).length;
  });
  return lengths?.filter((length) => length > 0);
}

/** The call with `where`, beside the same call on a copy of the kept rows. */
const check = (label, call, whole, copy, mask, options) => [
  `${label} ${JSON.stringify(options)}`,
  () => call(whole, { ...options, where: mask }),
  call(copy, options),
];

sameBitsEverywhere('where gives the bits of the kept rows, of every kind of input', function* () {
  const random = seededRandom(6);
  for (const [length, share] of [
    [0, 0.5],
    [9, 0],
    [65, 1],
    [1100, 0.98],
    [2049, 0.04],
  ]) {
    const mask = random.present(length, 1 - share);
    const bytes = Uint8Array.from(mask);
    const arrays = [random.floats(length), random.floats(length, Float32Array)];
    arrays.push(...[Int8Array, Uint16Array, BigInt64Array].map((Type) => random.integers(length, Type)));
    for (const [values, present] of arrays.flatMap((each) => [[each], [each, random.present(length, 0.2)]])) {
      for (const { kind, input, chunks, widened } of everyKind(values, present)) {
        const rows = widened ? Float64Array.from(values) : values;
        const copy = columnOf(kept(rows, mask), kept(present, mask), keptChunks(chunks, mask));
        const label = `${length} rows of ${values.constructor.name} as ${kind}`;
        yield check(label, sum, input, copy, bytes, { order: 'polars' });
        yield check(`${label}, max`, samebits.max, input, copy, bytes);
      }
    }
  }
});

sameBitsEverywhere('where gives the bits of the kept rows, in every order', function* () {
  const random = seededRandom(7);
  const length = 70_001;
  const [values, other] = [random.factors(length), random.floats(length)];
  const present = random.present(length, 0.1);
  const chunks = [3, 30_000, 0, 39_998];
  const flags = Array.from(other, (x, i) => x > -1 && (i < 20_000 || i > 26_000));
  const mask = expr(other)
    .gt(-1)
    .and(Uint8Array.from(other, (_, i) => i < 20_000 || i > 26_000));
  const whole = columnOf(values, present, chunks);
  const copy = columnOf(kept(values, flags), kept(present, flags), keptChunks(chunks, flags));
  const inOrders = (operation) => [{}, ...ordersOf(operation).map((order) => ({ order }))];
  for (const name of REDUCTIONS)
    for (const options of inOrders(name)) yield check(name, samebits[name], whole, copy, mask, options);
  for (const options of inOrders('dot')) {
    const expected = samebits.dot(copy, kept(other, flags), options);
    yield [`dot ${options.order}`, () => samebits.dot(whole, other, { ...options, where: mask }), expected];
  }
  for (const name of ['covariance', 'correlation'])
    yield [name, () => samebits[name](whole, other, { where: mask }), samebits[name](copy, kept(other, flags))];
  const weighted = samebits.mean(copy, { weights: kept(other, flags) });
  yield ['weighted mean', () => samebits.mean(whole, { weights: other, where: mask }), weighted];
  const formula = (x, y) => expr(x).mul(y).add(expr(y).sqrt());
  yield check('a formula', sum, formula(whole, other), formula(copy, kept(other, flags)), mask, { nan: 'skip' });

  const ids = Int32Array.from(other, () => random.integer(0, 9));
  const [groups, keptGroups] = [ids, kept(ids, flags)].map((each) => groupBy(each, { groups: 11 }));
  for (const name of ['sum', 'mean', 'variance', 'std', 'min', 'max', 'count']) {
    for (const options of name === 'sum' ? inOrders('groupSum') : [{}]) {
      const label = `groups, ${name} ${options.order}`;
      yield [label, () => groups[name](whole, { ...options, where: mask }), keptGroups[name](copy, options)];
    }
  }
  yield ['groups, rows', () => groups.count(undefined, { where: mask }), keptGroups.count()];
  const covariances = keptGroups.covariance(copy, kept(other, flags));
  yield ['groups, covariance', () => groups.covariance(whole, other, { where: mask }), covariances];
  const longs = random.integers(length, BigInt64Array).map((x) => x >> 16n);
  yield ['groups, integers', () => groups.sum(longs, { where: mask }), keptGroups.sum(kept(longs, flags))];
  const texts = Array.from(longs, (x, i) => (present[i] ? `${x}.123456789` : null));
  const [amounts, keptAmounts] = [decimals(texts), decimals(kept(texts, flags))];
  yield ['groups, decimals', () => groups.sum(amounts, { where: mask }), keptGroups.sum(keptAmounts)];
  for (const name of ['sum', 'mean', 'min', 'variance'])
    yield check(`decimals, ${name}`, samebits[name], amounts, keptAmounts, mask);
  const bits = arrow.vectorFromArray(present);
  yield ['booleans', () => sum(bits, { where: mask }), kept(present, flags).filter(Boolean).length];
  yield ['a mask of bits', () => sum(other, { where: bits }), sum(kept(other, present))];

  const rows = [...flags.keys()].filter((row) => flags[row]);
  for (const search of [argMin, argMax]) yield [search.name, () => search(whole, { where: mask }), rows[search(copy)]];
  yield ['argMax of nothing', () => argMax(whole, { where: new Uint8Array(length) }), -1];
});

sameBitsEverywhere('where works on matrices', function* () {
  const random = seededRandom(8);
  for (const layout of ['row-major', 'column-major']) {
    const block = matrix(random.floats(160 * 130), { rows: 160, cols: 130, layout }).block(1, 2, 150, 120);
    const mask = expr(block).gt(0);
    const positive = (view) => [...view].filter((x) => x > 0);
    yield [`${layout}, whole`, () => sum(block, { where: mask }), sum(positive(block))];
    for (const axis of [0, 1]) {
      const lines = Array.from({ length: axis === 0 ? 120 : 150 }, (_, i) => [
        ...(axis === 0 ? block.col(i) : block.row(i)),
      ]);
      const least = lines.map((line) => line.indexOf(Math.min(...positive(line))));
      yield [`${layout}, ${axis}`, () => sum(block, { axis, where: mask }), lines.map((line) => sum(positive(line)))];
      const means = lines.map((line) => samebits.mean(positive(line), { order: 'exact' }));
      for (const weights of [lines[0].map(() => 2), expr(lines[0]).mul(0).add(2)])
        yield [`${layout}, ${axis}, weights`, () => samebits.mean(block, { axis, weights, where: mask }), means];
      yield [`${layout}, ${axis}, argMin`, () => argMin(block, { axis, where: mask }), least];
    }
  }
});

it('promises take where', async () => {
  const values = seededRandom(9).floats(200_000);
  const where = expr(values).gt(-3);
  for (const name of [...REDUCTIONS, 'argMin'])
    expectSameBits(await promises[name](values, { where }), samebits[name](values, { where }), name);
  const signs = expr(values).gt(0);
  expectSameBits(await (await promises.groupBy(signs)).sum(values, { where }), groupBy(signs).sum(values, { where }));
});

it('a null drops its row, and a group without rows stays', () => {
  expect(sum([1, 2, 4], { where: [true, null, false] })).toBe(1);
  expect(groupBy(['a', 'b']).mean([1, 2], { where: [false, true] })).toEqual(Float64Array.of(NaN, 2));
});

it('a mask that does not fit is refused', () => {
  expectError(() => sum([1, 2], { where: [true] }), RangeError, 'the length of where');
  expectError(() => sum([1, 2], { where: Float64Array.of(1, 0) }), TypeError, 'where');
  expectError(() => sum([1, 2], { where: null }), TypeError, 'where');
  expectError(() => groupBy([1, 2]).count(undefined, { where: [true] }), RangeError, 'the length of where');
});

sameBitsEverywhere('where makes a vector of a block, even if it drops no row', function* () {
  const values = seededRandom(3).floats(40 * 41);
  const block = matrix(values, { rows: 40, cols: 37, layout: 'row-major', outerStride: 41 });
  const packed = values.filter((_, i) => i % 41 < 37);
  const where = new Uint8Array(packed.length).fill(1);
  for (const order of ['eigen-avx2', 'numpy'])
    yield [order, () => sum(block, { order, where }), sum(packed, { order })];
});

it('integers kept from more chunks than a call takes stay exact', () => {
  const random = seededRandom(14);
  const length = 65_537;
  const where = Uint8Array.from({ length }, () => random.chance(0.02));
  const validity = bitmap(random.present(length, 0.1));
  const [short, long] = [Int16Array, BigInt64Array].map((Type) => random.integers(length, Type));
  const bits = random.integers(length, Uint8Array);
  const kinds = {
    Int16: (start, end, presence) => numberColumn(short.subarray(start, end), presence),
    Int64: (start, end, presence) => numberColumn(long.subarray(start, end), presence),
    decimals: (start, end, presence) => decimalColumn(long.subarray(start, end), { scale: 2, ...presence }),
    booleans: (start, end, presence) => booleanColumn(bits, end - start, presence),
  };
  for (const [kind, columnOfRows] of Object.entries(kinds)) {
    const chunk = (start, end) => columnOfRows(start, end, { validity, validityOffset: start });
    const chunked = joinColumns(Array.from({ length }, (_, row) => chunk(row, row + 1)));
    for (const name of ['sum', 'max'])
      expectSameBits(
        samebits[name](chunked, { where }),
        samebits[name](chunk(0, length), { where }),
        `${name} of ${kind}`,
      );
  }
});

it('chunks before and after the kept rows do not count towards the limit of a call', () => {
  const [length, words] = [40_000, 8];
  const units = seededRandom(15).integers(length * words, Uint32Array);
  const rows = (start, end) => decimalColumn(units.subarray(start * words, end * words), { words, scale: 2 });
  const chunked = joinColumns(Array.from({ length }, (_, row) => rows(row, row + 1)));
  const where = new Uint8Array(length).fill(1, 20_000, 20_400);
  const copy = rows(20_000, 20_400);
  expectSameBits(
    samebits.dot(chunked, chunked, { order: 'exact', where }),
    samebits.dot(copy, copy, { order: 'exact' }),
  );
});
