// Batches long enough for the addon to total all measures in one pass. The kernels for whole columns are the reference.

import { expect, it } from 'vitest';
import { spanning } from '../exact/data.mjs';
import { onEveryBackend } from '../support/backends.mjs';
import { columnOf } from '../support/kinds.mjs';
import { seededRandom } from '../support/random.mjs';
import { samebits } from '../support/samebits.mjs';

const { Aggregate, covariance, expr, mean, std, sum } = samebits;
const EXACT = { order: 'exact' };

const NARROW_MEASURES = {
  a: { sum: 'price' },
  b: { std: 'price' },
  c: { mean: 'sparse' },
  d: { sum: (t) => expr(t.price).mul(t.sparse) },
  e: { covariance: ['price', 'sparse'] },
  present: { count: 'sparse' },
  rows: { count: true },
  rowsAgain: { count: true },
};
const MEASURES = { ...NARROW_MEASURES, f: { sum: 'wide' }, g: { mean: 'longs' } };

function narrowMeasured(rows, t) {
  const pick = (values) => rows.map((row) => values[row]);
  const [price, sparse] = [pick(t.price), pick(t.nullable)];
  return {
    a: sum(price, EXACT),
    b: std(price, { ...EXACT, ddof: 1 }),
    c: mean(sparse, EXACT),
    d: sum(expr(price).mul(sparse), EXACT),
    e: covariance(price, sparse, { ddof: 1 }),
    present: sparse.filter((value) => value !== null).length,
    rows: rows.length,
    rowsAgain: rows.length,
  };
}

function measured(rows, t) {
  const pick = (values) => rows.map((row) => values[row]);
  return {
    ...narrowMeasured(rows, t),
    f: sum(pick(t.wide), EXACT),
    g: mean(BigInt64Array.from(pick(t.longs)), EXACT),
  };
}

function caseOf([length, groups, keptShare], seed) {
  const random = seededRandom(seed);
  const drawn = (Type, draw) => Type.from({ length }, (_, row) => draw(row));
  // A whole tile is dropped too, and the first row.
  const keep = drawn(Uint8Array, (row) => keptShare === 1 || (row > 0 && row >> 10 !== 2 && random.chance(keptShare)));
  const orRubbish = (row, value) => (keep[row] ? value : random.pick([value, value, value, Number.NaN, 1e300]));
  const present = random.present(length, 0.1);
  const t = {
    keep,
    major: drawn(Int32Array, () => random.integer(0, groups - 1)),
    minor: drawn(Uint8Array, (row) => (keep[row] ? (row > length / 2 ? row % 3 : 0) : 9)),
    price: drawn(Float64Array, (row) => orRubbish(row, row % 5003 === 70 ? 1e-40 : random.integer(-1e5, 1e6) / 100)),
    rates: drawn(Float64Array, (row) => orRubbish(row, random.integer(1, 99) / 7)),
    wide: spanning(random, length, -500, 500),
    longs: random.integers(length, BigInt64Array),
  };
  t.sparse = columnOf(t.rates, present);
  t.nullable = Array.from(t.rates, (value, row) => (present[row] ? value : null));
  const rowsOf = Array.from({ length: 3 * groups }, () => []);
  for (let row = 0; row < length; row++) if (keep[row]) rowsOf[3 * t.major[row] + t.minor[row]].push(row);
  const expected = rowsOf.flatMap((rows, g) =>
    rows.length === 0 ? [] : [{ major: Math.floor(g / 3), minor: g % 3, ...measured(rows, t) }],
  );
  return { length, groups, keptShare, t, expected };
}

const cases = [
  [40_011, 1, 0.95],
  [9001, 4, 1],
  [9100, 20, 0.92],
  [9033, 4, 0.2],
  [8000, 300, 0.97],
].map(caseOf);

/** Later batches have only known pairs of keys, or a new one in a dropped row, or a new one in a kept row. */
function fewGroupsOf([groups, misfits], seed) {
  const random = seededRandom(seed);
  const length = 20_003;
  const batches = ['known', 'known', 'dropped', 'kept'].map((oddPair) => {
    const drawn = (Type, draw) => Type.from({ length }, (_, row) => draw(row));
    const keep = drawn(Uint8Array, (row) => (row === length - 9 ? oddPair === 'kept' : random.chance(0.9)));
    // Most rows are one group's, and far greater than the first, so that its cell fills.
    const group = drawn(Int32Array, () => (random.chance(0.8) ? 0 : random.integer(0, groups - 1)));
    if (oddPair !== 'known') group[length - 9] = groups;
    const amount = (row) =>
      row % misfits === misfits - 1 ? 1e-40 : random.integer(-1e4, 1e6) / (row < 99 ? 2000 : 100);
    const price = drawn(Float64Array, (row) => (keep[row] ? amount(row) : Number.NaN));
    const rates = drawn(Float64Array, () => random.integer(1, 99) / 7);
    const present = random.present(length, 0.1);
    const nullable = Array.from(rates, (value, row) => (present[row] ? value : null));
    const [major, minor] = [group.map((id) => id >> 1), group.map((id) => id & 1)];
    return { keep, group, major, minor, price, sparse: columnOf(rates, present), nullable };
  });
  const [keep, group, price, nullable] = ['keep', 'group', 'price', 'nullable'].map((name) =>
    batches.flatMap((batch) => Array.from(batch[name])),
  );
  const expected = Array.from({ length: groups + 1 }, (_, id) => {
    const rows = [...keep.keys()].filter((row) => keep[row] && group[row] === id);
    return { major: id >> 1, minor: id & 1, ...narrowMeasured(rows, { price, nullable }) };
  });
  return { groups, misfits, batches, expected };
}

const fewGroups = [
  [1, Infinity],
  [3, 7001],
  [7, Infinity],
  [8, 900],
  [12, 7001],
  [15, Infinity],
].map(fewGroupsOf);

onEveryBackend('many measures in one pass', () => {
  it.each(cases)('of $length rows in $groups groups, $keptShare of them kept', ({ t, expected }) => {
    const totals = new Aggregate({ by: ['major', 'minor'], where: 'keep', measures: MEASURES });
    expect(totals.add(t).rows()).toEqual(expected);
  });

  it.each(fewGroups)('of $groups groups, whose terms all fit but in one row of $misfits', ({ batches, expected }) => {
    const totals = new Aggregate({ by: ['major', 'minor'], where: 'keep', measures: NARROW_MEASURES });
    for (const batch of batches) totals.add(batch);
    expect(totals.rows()).toEqual(expected);
  });

  it.each([2, 40])('of %i groups, with terms at the edges of what the first rows leave room for', (groups) => {
    const length = 4096;
    const key = Uint8Array.from({ length }, (_, row) => row % groups);
    const measures = { total: { sum: 'x' }, paired: { covariance: ['x', 'y'] } };
    const edges = [2 ** 11, 2 ** 11 - 2 ** -42, 2 ** 11 + 2 ** -41, 2 ** 12, 2 ** 13, 2 ** -90, 2 ** -91];
    const pairs = [
      ...edges.flatMap((edge) => [edge, -edge]).map((edge) => [edge, 1]),
      [1e-305, 1e305],
      [1e305, 1e-305],
    ];
    for (const pair of pairs) {
      const [x, y] = pair.map((value) => Float64Array.from(key, (id, row) => (row === 3000 ? value : id ? 1 : 0)));
      const [ownX, ownY] = [x, y].map((values) => values.filter((_, row) => key[row] === 0));
      const [first] = new Aggregate({ by: 'key', measures }).add({ key, x, y }).rows();
      expect(first).toEqual({ key: 0, total: pair[0], paired: covariance(ownX, ownY, { ddof: 1 }) });
    }
  });

  it('keep every digit of products that span more than doubles do', () => {
    const random = seededRandom(6);
    const length = 3001;
    const key = Uint8Array.from({ length }, () => random.integer(0, 4));
    const [x, y] = [spanning(random, length, -1000, 1000), spanning(random, length, -1000, 1000)];
    const spec = { by: 'key', measures: { spread: { std: 'x' }, paired: { covariance: ['x', 'y'] } } };
    const inBatchesOf = (rows) => {
      const totals = new Aggregate(spec);
      for (let from = 0; from < length; from += rows) {
        const part = (values) => values.subarray(from, from + rows);
        totals.add({ key: part(key), x: part(x), y: part(y) });
      }
      return totals;
    };
    // The short batches are added row by row.
    const [whole, rowByRow] = [inBatchesOf(1600), inBatchesOf(300)];
    expect(whole.rows()).toEqual(rowByRow.rows());
    expect(whole.toBytes()).toEqual(rowByRow.toBytes());
  });

  it('go on from batch to batch, while the pairs of keys outgrow their list', () => {
    const random = seededRandom(5);
    const totals = new Aggregate({ by: ['a', 'b', 'c'], measures: { total: { sum: 'x' }, rows: { count: true } } });
    const model = new Map();
    for (const [as, bs] of [
      [1, 1],
      [2, 1],
      [2, 3],
      [2, 3],
      [5, 3],
      [300, 200],
      [2, 2],
    ]) {
      const [a, b, c, x] = [as, bs, 2, 1000].map((most) =>
        Int32Array.from({ length: 2100 }, () => random.integer(0, most - 1)),
      );
      totals.add({ a, b, c, x });
      for (const [row, value] of x.entries()) {
        const key = (a[row] * 200 + b[row]) * 2 + c[row];
        const { total = 0, rows = 0 } = model.get(key) ?? {};
        model.set(key, { a: a[row], b: b[row], c: c[row], total: total + value, rows: rows + 1 });
      }
    }
    expect(totals.rows()).toEqual([...model].sort(([p], [q]) => p - q).map(([, row]) => row));
  });
});
