import { expect, it } from 'vitest';
import { onEveryBackend } from '../support/backends.mjs';
import { expectSameBits } from '../support/bits.mjs';
import { expectError } from '../support/errors.mjs';
import { atOffset, columnOf } from '../support/kinds.mjs';
import { range } from '../support/lengths.mjs';
import { seededRandom } from '../support/random.mjs';
import { samebits } from '../support/samebits.mjs';
import { maskOf } from './inputs.mjs';

const { compact, cumsum, expr, indicesOf, scan, strided } = samebits;
const random = seededRandom(1);

const CALLS = [
  ['scan', (x, options) => scan(x, 'add', options)],
  ['an exclusive scan', (x, options) => scan(x, 'max', { ...options, exclusive: true })],
  ['cumsum', cumsum],
];

onEveryBackend('out', () => {
  it.each(CALLS)('of %s may be any array, and nothing around it is written', (_, call) => {
    for (const length of [7, 1029, 50_003]) {
      const x = random.floats(length);
      const expected = call(x);
      for (const Type of [Float64Array, Float32Array]) {
        const out = atOffset(new Type(length), 3);
        expect(call(x, { out })).toBe(out);
        expectSameBits(new Type(out.buffer), new Type(atOffset(Type.from(expected), 3).buffer));
      }
      for (const shift of [-1, 0, 1]) {
        const input = atOffset(x, 1);
        expectSameBits(call(input, { out: new Float64Array(input.buffer, 8 + 8 * shift, length) }), expected);
      }
      const reversed = x.toReversed();
      expectSameBits(call(strided(reversed, { offset: length - 1, stride: -1 }), { out: reversed }), expected);
      const own = x.slice();
      expectSameBits(call(own, { heads: expr(own).gt(50), out: own }), call(x, { heads: expr(x).gt(50) }));
      const column = columnOf(x, random.present(length, 0.2));
      const withNulls = call(column, { nan: 'skip' });
      expectSameBits(call(column, { nan: 'skip', out: column }), withNulls);
      expectSameBits(column.values, withNulls.values);
    }
  });

  it('that is too large for the cache gets the same bits, wherever it starts in a line', () => {
    const x = new Float64Array(2 ** 21 + 77).fill(0.1);
    const bytesOf = (array) => Buffer.from(array.buffer, array.byteOffset, array.byteLength);
    const heads = new Uint8Array(x.length).fill(1, 5000, 5003);
    const withNaN = x.slice().fill(Number.NaN, 3000, 3010);
    const padded = new Float64Array(x.length + 9);
    const check = (call, offsets) => {
      const expected = call(x);
      for (const offset of offsets) {
        const out = padded.fill(-1).subarray(offset, offset + x.length);
        expect(bytesOf(call(x, { out })).equals(bytesOf(expected))).toBe(true);
        expect([padded[offset - 1], padded[offset + x.length]]).toEqual([-1, -1]);
      }
    };
    for (const [name, call] of CALLS) check(call, name === 'scan' ? range(1, 8) : [1]);
    check((values, options) => scan(values, 'add', { ...options, heads, exclusive: true }), [2]);
    check((_, options) => scan(withNaN, 'add', { ...options, nan: 'skip' }), [3]);
  });

  it('of a scan of 64-bit integers may be the input', () => {
    const x = new BigInt64Array(2000).fill(-3n);
    expect(cumsum(x, { out: x })).toBe(x);
    expectSameBits(
      x,
      x.map((_, i) => -3n * BigInt(i + 1)),
    );
  });

  it('of compact is filled from its front, and may be the input or the mask', () => {
    for (const length of [7, 1029, 70_003]) {
      const x = random.floats(length);
      const expected = x.filter((value) => value > -20);
      for (const shift of [-1, 0, 1]) {
        const input = atOffset(x, 1);
        const out = new Float64Array(input.buffer, 8 + 8 * shift, length);
        const rest = out.slice(expected.length);
        const result = compact(input, expr(input).gt(-20), { out });
        expectSameBits(result, expected);
        expect(result.buffer).toBe(out.buffer);
        expectSameBits(out.subarray(expected.length), rest);
      }
      const mask = maskOf(random, length, 0.7);
      const rows = indicesOf(mask);
      const out = new Uint32Array(rows.length);
      expect(indicesOf(mask, { out })).toBe(out);
      expectSameBits(out, rows);
      const bytes = mask.filter(Boolean);
      expectSameBits(compact(mask, mask, { out: mask }), bytes);
    }
  });
});

it('bad arguments are refused before anything is written', () => {
  const x = new Float64Array(20_000).fill(1);
  const out = new Float64Array(x.length);
  const all = new Uint8Array(x.length).fill(1);
  const detached = new Uint8Array(x.length);
  structuredClone(detached.buffer, { transfer: [detached.buffer] });
  const badMasks = [
    [all.subarray(1), RangeError, '19999'],
    [x, TypeError, 'Float64Array'],
    [expr(x).add(1), TypeError, 'comparison'],
    [Array.from(all, Boolean).with(-1, 1), TypeError, '[19999]'],
    [detached, TypeError, 'detached'],
    [null, TypeError, 'null'],
  ];
  for (const [mask, Class, word] of badMasks) {
    expectError(() => compact(x, mask, { out }), Class, 'mask', word);
    for (const [, call] of CALLS) expectError(() => call(x, { heads: mask, out }), Class, 'heads', word);
  }
  for (const call of [...CALLS.map(([, call]) => call), (values, options) => compact(values, all, options)]) {
    expectError(() => call(Array.from(x).with(-1, '1'), { out }), TypeError, 'values[19999]');
    expectError(() => call(x, { out: out.subarray(1) }), RangeError, 'out', '20000', '19999');
    expectError(() => call(x, { out: new Int32Array(x.length) }), TypeError, 'out', 'Int32Array');
    expectError(() => call(x, { out, head: all }), RangeError, '"head"');
  }
  expectError(() => scan(x, 'sum', { out }), RangeError, '"add"', '"sum"');
  expectError(() => scan(x, Math.max, { out }), TypeError, 'monoid');
  expectError(() => scan(x, 'add', { out, exclusive: 1 }), TypeError, 'exclusive');
  expectError(() => cumsum(x, { out, order: 'kahan' }), RangeError, '"sequential"', '"kahan"');
  expectError(() => cumsum(x, { out, nan: 'ignore' }), RangeError, '"skip"');
  expectError(() => cumsum(new BigInt64Array(x.length), { out }), TypeError, 'BigInt64Array');
  expectError(() => cumsum(Float32Array.from(x), { out, order: 'polars' }), TypeError, 'Float32Array');
  expectError(() => indicesOf(strided(all, { stride: 0, length: 2 ** 32 + 1 })), RangeError, 'at most');
  expectSameBits(out, new Float64Array(x.length));
});
