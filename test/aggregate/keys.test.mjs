import { Dictionary, Int32, makeData, makeVector, TimestampMicrosecond, Utf8, vectorFromArray } from 'apache-arrow';
import { describe, expect, it } from 'vitest';
import { shardsOf } from '../exact/data.mjs';
import { onEveryBackend } from '../support/backends.mjs';
import { expectSameBits } from '../support/bits.mjs';
import { expectError } from '../support/errors.mjs';
import { seededRandom } from '../support/random.mjs';
import { load, samebits } from '../support/samebits.mjs';
import { compareKeys } from './model.mjs';

const { Aggregate, GroupedExactSum, configure, decimals, expr, info } = samebits;
const { dictionaryColumn, joinColumns, textColumn } = load('./dist/input/typed-column.js');

const SPEC = { by: 'k', measures: { rows: { count: true } } };
const counted = (...batches) => batches.reduce((totals, k) => totals.add({ k }), new Aggregate(SPEC));

/** Checks the keys and their counts, also after a merge and from bytes. */
function expectGroups(totals, keys, counts) {
  for (const each of [totals, new Aggregate(SPEC).merge(totals), Aggregate.fromBytes(totals.toBytes(), SPEC)]) {
    const { k, rows } = each.columns();
    expectSameBits(k, keys, 'keys');
    expectSameBits(rows, counts, 'counts');
  }
}

function textOf(strings) {
  const offsets = [0];
  for (const text of strings) offsets.push(offsets.at(-1) + Buffer.byteLength(text));
  return textColumn(Int32Array.from(offsets), new TextEncoder().encode(strings.join('')));
}

const DRAWS = {
  integers: (random) => random.integer(-3000, 3000) * 700_001,
  doubles: (random) => random.integer(-3000, 3000) / 7,
  'doubles of any size': (random) =>
    random.chance(0.02)
      ? random.pick([Number.NaN, Infinity, -Infinity, 0])
      : random.integer(-9, 9) / 7 ** random.integer(-9, 300) + 0,
  'unsigned longs': (random) => (BigInt(random.integer(1, 2047)) << 53n) + 1n,
  'text with long prefixes': (random) =>
    'ab'.repeat(random.integer(0, 20)) + '\0'.repeat(random.integer(0, 9)) + random.pick(['', 'a', 'ÿ']),
  longs: (random) => (BigInt(random.integer(-3000, 3000)) << 51n) + (1n << 53n) * 900n + 1n,
  'multiples of 2^64': (random) => BigInt(random.integer(1, 300) * random.pick([1, -1])) << 64n,
  'huge neighbours': (random) => BigInt(random.pick([1, -1])) * (10n ** 320n + BigInt(random.integer(-50, 50))),
  text: (random) => `customer-${random.pick(['', '\0', 'é', '\uffff', '😀', '\ud83d'])}${random.integer(0, 600)}`,
};

onEveryBackend('the keys of an Aggregate', () => {
  it.each(Object.keys(DRAWS))('are counted and sorted when they are %s', (kind) => {
    const random = seededRandom(kind.length);
    const keys = Array.from({ length: 3000 }, () => (random.chance(0.01) ? null : DRAWS[kind](random)));
    const counts = new Map();
    for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
    const sorted = [...counts.keys()].sort(compareKeys);
    expectGroups(
      counted(...shardsOf(random, keys, 4)),
      sorted,
      sorted.map((key) => counts.get(key)),
    );
  });

  it('are one for equal integers, whatever their types and the order of those', () => {
    const batches = [
      Int8Array.of(-1, 7),
      Uint32Array.of(7, 2 ** 32 - 1),
      Float64Array.of(-0, 7, 2 ** 60, 0.5, NaN, Infinity, -Infinity),
      BigInt64Array.of(-1n, 0n, 2n ** 60n, 2n ** 60n + 1n),
      BigUint64Array.of(7n, 2n ** 64n - 1n),
      [7n, 7, null, 2n ** 70n, 2 ** 70],
    ];
    const keys = [
      -Infinity,
      -1,
      0,
      0.5,
      7,
      2 ** 32 - 1,
      2n ** 60n,
      2n ** 60n + 1n,
      2n ** 64n - 1n,
      2n ** 70n,
      Infinity,
      NaN,
      null,
    ];
    const random = seededRandom(1);
    for (let trial = 0; trial < 12; trial++) {
      const totals = counted(...random.shuffled(batches));
      expectGroups(totals, keys, [1, 2, 2, 1, 6, 1, 2, 1, 1, 2, 1, 1, 1]);
      expectSameBits(totals.toBytes(), counted(...batches).toBytes());
    }
  });

  it('put null after the largest integers', () => {
    expectGroups(counted([null, 2 ** 31 - 1]), [2 ** 31 - 1, null], [1, 1]);
    expectGroups(counted([null, 2n ** 64n - 1n]), [2n ** 64n - 1n, null], [1, 1]);
  });

  it('are one for equal text, as strings, as Arrow text and in dictionaries', () => {
    const texts = ['b', null, '', 'é'.repeat(20), 'b'];
    const totals = counted(texts, vectorFromArray(texts, new Utf8()), vectorFromArray(texts), [null]);
    expectGroups(totals, ['', 'b', 'é'.repeat(20), null], [3, 6, 3, 4]);
  });

  it('leave out the entries of a dictionary that no row has, as it grows and is replaced', () => {
    const first = textOf(['unused', 'b', 'a']);
    const grown = joinColumns([first, textOf(['c', 'a'])]);
    const ids = (...some) => Int16Array.from({ length: 60 }, (_, row) => some[row % some.length]);
    const totals = counted(
      dictionaryColumn(ids(2, 1), first),
      dictionaryColumn(ids(3, 4), grown),
      dictionaryColumn(ids(1), first, { validity: new Uint8Array(8).fill(0x55) }),
      dictionaryColumn(ids(3), grown),
      dictionaryColumn(BigInt64Array.of(0n), textOf(['d'])),
    );
    expectGroups(totals, ['a', 'b', 'c', 'd', null], [60, 60, 90, 1, 30]);
    expectError(
      () => totals.add({ k: dictionaryColumn(ids(0, 0, 3), first) }),
      RangeError,
      'of k',
      '3 values',
      'row 2',
    );
    expectError(() => totals.add({ k: dictionaryColumn(ids(-1), first) }), RangeError, 'row 0');
  });

  it.each([1, 8, 9, 63, 64, 65, 256, 257, 511, 512])('come from a dictionary of %i entries, and no other', (size) => {
    const texts = Array.from({ length: size }, (_, code) => String(9999 - code));
    const random = seededRandom(size);
    const codes = Int32Array.from({ length: 3000 }, (_, row) => (row < size ? row : random.integer(0, size - 1)));
    const totals = counted(texts.toReversed(), dictionaryColumn(codes, textOf(texts)));
    const counts = texts.map((_, own) => 1 + codes.filter((code) => code === own).length);
    expectGroups(totals, texts.toReversed(), counts.toReversed());
    for (const code of [size, 512, 65_536, -1]) {
      const k = dictionaryColumn(codes.with(1500, code), textOf(texts));
      expectError(() => totals.add({ k }), RangeError, 'row 1500');
    }
  });

  it('get ids of 8, 16 and 32 bits as they grow, in one column and in two', () => {
    const k = Int32Array.from({ length: 70_000 }, (_, row) => 69_999 - row);
    const totals = counted(k.subarray(0, 200), k.subarray(0, 300), k);
    expectSameBits(totals.columns().k, k.toReversed());
    expectSameBits(
      totals.columns().rows,
      k.map((_, key) => (key < 69_700 ? 1 : key < 69_800 ? 2 : 3)),
    );
    const pairs = new Aggregate({ by: ['low', 'high'], measures: { total: { sum: 'k' } } });
    const { low, high, total } = pairs
      .add({ low: k.map((key) => key % 7), high: k.map((key) => key / 7), k })
      .columns();
    expectSameBits(
      total,
      low.map((each, row) => each + 7 * high[row]),
    );
    expect([low[9_999], high[9_999], low[10_000], high[10_000]]).toEqual([0, 9_999, 1, 0]);
  });
});

describe('the keys of an Aggregate', () => {
  it('may be booleans, dates, and decimals of any scale', () => {
    expectGroups(
      counted([true, null], vectorFromArray([false, true]), expr([1, 2]).gt(1)),
      [false, true, null],
      [2, 3, 1],
    );
    expectGroups(counted([new Date(5), new Date(-1)], vectorFromArray([new Date(5)])), [-1, 5], [1, 2]);
    const close = '0.100000000000000000000001';
    const totals = counted(decimals(['10', '-2.50', '0.1']), decimals(['9.000', '-2.5', '10.0', close, null]));
    expectGroups(totals, ['-2.5', '0.1', close, '9', '10', null], [2, 1, 1, 1, 2, 1]);
  });

  it('may be very long', () => {
    const long = Array.from({ length: 60 }, (_, k) => `${'x'.repeat(20_000)}${100 + k}`);
    expectGroups(counted(long.toReversed(), long), long, Array(60).fill(2));
  });

  it('keep their kind', () => {
    expectError(() => counted([1], [null, 'a']), TypeError, 'k[1]', 'numbers', '"a"');
    expectError(() => counted(['a'], Int32Array.of(1)), TypeError, 'k to be text');
    expectError(() => counted([1, true]), TypeError, 'k[1]');
    expectError(() => counted([{}]), TypeError, 'k[0]');
    expectError(() => counted([1]).merge(counted(['1'])), TypeError, 'numbers', 'text');
    expectError(
      () => counted([new Date(1)], vectorFromArray([1], new TimestampMicrosecond())),
      TypeError,
      'microseconds',
    );
  });

  it('take no kind from a batch that failed', () => {
    const totals = counted([null]);
    expectError(() => totals.add({ k: ['a', 1] }), TypeError, 'k[1]');
    expectGroups(totals.add({ k: [1, null] }), [1, null], [1, 2]);
  });

  it('are found again after the backend has changed', () => {
    const { backend } = info();
    const k = Array.from({ length: 300 }, (_, key) => `key ${key}`);
    const totals = counted(vectorFromArray(k, new Utf8()));
    configure({ backend: 'js' });
    try {
      expect(totals.add({ k }).size).toBe(300);
    } finally {
      configure({ backend });
    }
  });
});

describe('a shared dictionary', () => {
  it.each([
    ['an Aggregate', () => new Aggregate(SPEC), (totals, k) => totals.add({ k })],
    ['a GroupedExactSum', () => new GroupedExactSum(), (totals, k) => totals.add(k, [1])],
  ])('is decoded once by %s', (_, create, add) => {
    const dictionary = vectorFromArray(['a', 'b', 'c'], new Utf8());
    const [chunk] = dictionary.data;
    const { values } = chunk;
    let reads = 0;
    Object.defineProperty(chunk, 'values', { get: () => ++reads && values });
    const type = new Dictionary(new Utf8(), new Int32());
    const totals = create();
    for (const id of [0, 2, 2, 1]) add(totals, makeVector(makeData({ type, data: Int32Array.of(id), dictionary })));
    expect([totals.size, reads]).toEqual([3, 1]);
  });
});

describe('the keys of a GroupedExactSum', () => {
  it('may be long strings and wide bigints, and come and go', () => {
    const keys = Array.from({ length: 200 }, (_, k) => (k % 2 ? BigInt(k) << 64n : `${'x'.repeat(20_000)}${k}`));
    const totals = new GroupedExactSum().add(keys, Array(200).fill(1));
    for (let round = 0; round < 200; round++) totals.add(round, null).add(round, 1).subtract(round, 1);
    totals.subtract(keys[0], 1).add(keys[1], 1).add(keys[0], 5);
    expectSameBits([...totals.keys()], [...keys.slice(1), keys[0]]);
    expect([totals.get(keys[0]).value(), totals.get(keys[1]).value(), totals.has(3)]).toEqual([5, 2, false]);
  });
});
