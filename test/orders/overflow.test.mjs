import { describe, expect, it } from 'vitest';
import { expectSameBits, powerOfTwo } from '../support/bits.mjs';
import { sameBitsEverywhere } from '../support/checks.mjs';
import { everyKind } from '../support/kinds.mjs';
import { load, samebits } from '../support/samebits.mjs';

const { column, cumsum, dot, groupBy, matrix, mean, norm, product, scan, squaredNorm, sum } = samebits;
const promises = load('./dist/promises.js');
const MAX = Number.MAX_VALUE;

const repeated = (pattern, length) => Float64Array.from({ length }, (_, i) => pattern[i % pattern.length]);
/** They overflow in lanes and from left to right, and add up to 3. */
const cancelling = (length) => repeated([1e308, 1e308, -1e308, -1e308], length + 1).fill(3, length);

/** Each is an operation, its rows, and the true result. */
const CASES = [
  ['mean', [1.5e308, 1.5e308], 1.5e308],
  ['mean', repeated([-MAX], 1000), -MAX],
  ['sum', repeated([1e308, -1e308], 128), 0],
  ...[4, 128, 20_000].flatMap((length) => [
    ['sum', cancelling(length), 3],
    ['mean', cancelling(length), 3 / (length + 1)],
  ]),
  ['sum', [1e308, 1e308, -Infinity], -Infinity],
  ['sum', [1e308, 1e308], Infinity],
  ['sum', [Infinity, -Infinity], NaN],
  ['mean', [1e308, NaN], NaN],
  ['mean', repeated([1, -Infinity], 200), -Infinity],
  ['variance', repeated([1.5e308], 200), 0],
  ['std', [1.5 * powerOfTwo(1023), 1.25 * powerOfTwo(1023), powerOfTwo(1023)], powerOfTwo(1021)],
];
const PRODUCTS = [
  [[powerOfTwo(1000), 3 * powerOfTwo(1000), powerOfTwo(-1070)], 3 * powerOfTwo(930)],
  [[powerOfTwo(-1074), -5 * powerOfTwo(-600), powerOfTwo(1023)], -5 * powerOfTwo(-651)],
  [[...repeated([0.5], 3000), ...repeated([2], 3001)], 2],
  [[1e200, -1e200, 0], -0],
  [[1e-200, 1e-200, Infinity], Infinity],
  [[1e200, 1e200], Infinity],
  [[-1e-200, 1e-200], -0],
  [[0, Infinity], NaN],
  [[2, NaN], NaN],
].map((own) => ['product', ...own]);

sameBitsEverywhere('a call that names no order is right whenever its answer fits', function* () {
  for (const [operation, list, expected] of [...CASES, ...PRODUCTS]) {
    const rows = Float64Array.from(list);
    const { length } = rows;
    const [reduce, label] = [samebits[operation], `${operation} of ${length} rows from ${rows[0]}`];
    for (const { kind, input } of everyKind(rows)) yield [`${label}, ${kind}`, () => reduce(input), expected];
    if (!rows.includes(NaN))
      yield [`${label}, skipping`, () => reduce([null, ...rows, NaN], { nan: 'skip' }), expected];

    // The line or group lies between two ordinary ones.
    const ones = reduce(repeated([1], length));
    const table = Float64Array.from({ length: 3 * length }, (_, i) => (i % 3 === 1 ? rows[(i - 1) / 3] : 1));
    const columns = matrix(table, { rows: length, cols: 3, layout: 'row-major' });
    const stacked = new Float64Array(3 * length).fill(1);
    stacked.set(rows, length);
    const lines = matrix(stacked, { rows: 3, cols: length, layout: 'row-major' });
    yield [`${label}, as a column`, () => reduce(columns, { axis: 0 }), [ones, expected, ones]];
    yield [`${label}, as a row`, () => reduce(lines, { axis: 1 }), [ones, expected, ones]];
    const groups = () => groupBy(Uint8Array.from(table, (_, i) => i % 3))[operation](table);
    if (operation !== 'product') yield [`${label}, as a group`, groups, [ones, expected, ones]];
  }

  const huge = powerOfTwo(1000);
  yield ['dot of tuples', () => dot([huge, huge, 2], [huge, -huge, 3]), 6];
  for (const length of [4, 128, 20_000]) {
    yield [`dot of ${length}`, () => dot(cancelling(length), repeated([huge], length + 1)), 3 * huge];
    yield [`dot of ${length} with a null`, () => dot([...cancelling(length), null], repeated([2], length + 2)), 6];
  }
  yield ['dot with a NaN', () => dot(repeated([1, NaN], 300), repeated([2], 300)), NaN];
  yield ['dot with a NaN that faces a null', () => dot([huge, huge, NaN, 2], [huge, -huge, null, 3]), 6];
  yield ['dot of an infinity and a tiny decimal', () => dot([Infinity], samebits.decimals(['1e-400'])), Infinity];
  for (const [a, b, expected] of [
    [[huge, Infinity], [-huge, Number.MIN_VALUE], Infinity],
    [[huge, 1], [huge, -Infinity], -Infinity],
    [[Infinity, 1], [1, -Infinity], NaN],
    [[Infinity, 1], [0, 1], NaN],
  ])
    yield [`dot of ${a} and ${b}`, () => dot(repeated(a, 301), repeated(b, 301)), expected];
  // The first addition rounds up, and the second is then a tie with overflow.
  const brink = [MAX - powerOfTwo(971), 0.625 * powerOfTwo(971), powerOfTwo(970)];
  yield ['norm with p = 1', () => [norm(brink, { p: 1 }), norm(brink, { p: 1, order: 'tiled' })], [MAX, Infinity]];
  for (const [row, expected] of [
    [-Infinity, Infinity],
    [NaN, NaN],
  ]) {
    const rows = repeated([1, Infinity, row], 100);
    yield [`magnitudes with ${row}`, () => [squaredNorm(rows), norm(rows, { p: 1 })], [expected, expected]];
  }
  yield ['squares that do not fit', () => squaredNorm(repeated([1e200], 100)), Infinity];
});

const HUGE = powerOfTwo(1023);
const [BIG, TINY] = [powerOfTwo(600), powerOfTwo(-600)];
/** Each is an operator, its identity, some rows whose last prefix is that again, and their true prefixes. */
const SCANS = [
  ['add', 0, [0, HUGE, HUGE, -HUGE, -HUGE, 0, 0, 0], [0, HUGE, Infinity, HUGE, 0, 0, 0, 0]],
  ['add', 0, [-HUGE, 0, HUGE, HUGE, -HUGE, 0, 0, 0], [-HUGE, -HUGE, 0, HUGE, 0, 0, 0, 0]],
  ['mul', 1, [1, BIG, BIG, TINY, TINY, 1, 1, 1], [1, BIG, Infinity, BIG, 1, 1, 1, 1]],
  ['mul', 1, [1, -TINY, TINY, BIG, -BIG, 1, 1, 1], [1, -TINY, -0, -TINY, 1, 1, 1, 1]],
];

sameBitsEverywhere('a scan that names no order is right wherever its prefix fits', function* () {
  for (const [operator, identity, list, prefixes] of SCANS) {
    for (const [length, at] of [
      [8, 0],
      [100, 40],
      [70_000, 66_000],
    ]) {
      const among = (some) => Float64Array.from({ length }, (_, i) => some[i - at] ?? identity);
      const [rows, expected, label] = [among(list), among(prefixes), `${operator} of ${length} from ${list}`];
      const heads = new Uint8Array(length).fill(1, at + list.length);
      const calls = [(values, options) => scan(values, operator, options), ...(operator === 'add' ? [cumsum] : [])];
      for (const call of calls) {
        yield [label, () => call(rows), expected];
        yield [`${label}, in segments`, () => call(rows, { heads }), expected];
        yield [`${label}, as floats`, () => call(rows, { out: new Float32Array(length) }), Float32Array.from(expected)];
        const inPlace = (copy) => call(copy, { out: copy });
        yield [`${label}, in place`, () => inPlace(rows.slice()), expected];
      }
      yield [`${label}, exclusive`, () => scan(rows, operator, { exclusive: true }), among([identity, ...prefixes])];
    }
    // The second segment starts at a null.
    const holed = column(Float64Array.of(5, NaN, ...list));
    const options = { nan: 'skip', heads: [true, true, ...list.map(() => false)] };
    yield [`${operator} past a null`, () => scan(holed, operator, options), [5, null, ...prefixes]];
  }
  const unbounded = repeated([0.5], 200).fill(Infinity, 70, 71).fill(-Infinity, 150, 151);
  const totals = unbounded.map((_, row) => (row < 70 ? (row + 1) / 2 : row < 150 ? Infinity : NaN));
  yield ['infinities', () => [...cumsum(unbounded), ...scan(unbounded, 'add')], [...totals, ...totals]];
  const beside = [HUGE, HUGE, -HUGE, -Infinity];
  yield ['overflow beside an infinity', () => cumsum(beside), [HUGE, Infinity, HUGE, -Infinity]];
  const rounded = [0.1, 0.2, 0.3, 1e308, 1e308, -1e308, NaN];
  yield [
    'finite outputs keep their bits',
    () => cumsum(rounded),
    [0.1, 0.1 + 0.2, 0.1 + 0.2 + 0.3, 1e308, Infinity, 1e308, NaN],
  ];
  for (const order of ['sequential', 'tree'])
    yield [order, () => cumsum([HUGE, HUGE, -HUGE], { order }), [HUGE, Infinity, Infinity]];
});

sameBitsEverywhere('a scan into floats rounds what it gives as doubles', function* () {
  // Each fourth output stands as a double. It is past the floats, and would not be if it were redone.
  const [lost, faint] = [powerOfTwo(200), powerOfTwo(-537)];
  for (const length of [4, 100]) {
    const terms = Float64Array.from({ length }, (_, i) => [HUGE, lost, -HUGE, -lost][i] ?? 0);
    const factors = Float64Array.from({ length }, (_, i) => [faint, 0.51 * faint, BIG, 1.2 * powerOfTwo(602)][i] ?? 1);
    for (const heads of [undefined, new Uint8Array(length)]) {
      const calls = [
        ['cumsum', (out) => cumsum(terms, { heads, out }), -Infinity],
        ['add', (out) => scan(terms, 'add', { heads, out }), -Infinity],
        ['mul', (out) => scan(factors, 'mul', { heads, out }), Infinity],
      ];
      for (const [name, call, expected] of calls)
        yield [`${name} of ${length}`, () => call(new Float32Array(length))[3], expected];
    }
  }
});

describe('overflow', () => {
  it('is mended in promises', async () => {
    for (const [operation, rows, expected] of [...CASES, ...PRODUCTS])
      expectSameBits(await promises[operation](rows), expected, operation);
    expect((await promises.cumsum(cancelling(20_000))).at(-1)).toBe(3);
    expect(await promises.dot(cancelling(20_000), repeated([2], 20_001))).toBe(6);
    expectSameBits(await (await promises.groupBy([0, 0])).mean([MAX, MAX]), [MAX]);
  });

  it('stays where an order is named', () => {
    expect(mean([1.5e308, 1.5e308], { order: 'pairwise' })).toBe(Infinity);
    expect(sum(repeated([1e308, -1e308], 128), { order: 'pairwise' })).toBe(NaN);
    expect(dot([1e200, 1e200], [1e200, -1e200], { order: 'tiled' })).toBe(NaN);
    expect(product([1e200, 1e200, 1e-200], { order: 'sequential' })).toBe(Infinity);
    expect(groupBy([0, 0]).mean([MAX, MAX], { order: 'kahan' })[0]).toBe(Infinity);
  });

  it('in one group or line changes no other', () => {
    const rows = [MAX, MAX, -MAX, 1, 1e100, -1e100];
    expectSameBits(groupBy([0, 0, 0, 1, 1, 1]).sum(rows), [MAX, 0]);
    expectSameBits(sum(matrix(Float64Array.from(rows), { rows: 2, cols: 3, layout: 'row-major' }), { axis: 1 }), [
      MAX,
      0,
    ]);
  });
});
