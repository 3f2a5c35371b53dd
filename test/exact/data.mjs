import { powerOfTwo } from '../support/bits.mjs';
import { arrow } from '../support/kinds.mjs';

/** Doubles of both signs with full mantissas, whose exponents run from `least` to `most`. */
export function spanning(random, length, least, most) {
  const draw = () => random.pick([1, -1]) * (1 + random.fraction()) * powerOfTwo(random.integer(least, most));
  return Float64Array.from({ length }, draw);
}

/** Exponent ranges that reach each depth of the fast path, the slow path, overflow and the subnormals. */
export const SPANS = [
  [0, 0],
  [-8, 8],
  [-30, 20],
  [-60, 60],
  [-300, 300],
  [-1074, 1023],
  [1015, 1023],
  [-1074, -1015],
  [-545, -470],
  [465, 515],
];

/** The values among pairs that cancel, so that an error anywhere shows in the total. */
export const buried = (random, values, noise) =>
  random.shuffled(Float64Array.from([...values, ...noise, ...noise.map((x) => -x)]));

export const money = (random, length) => Float64Array.from({ length }, () => random.integer(-1e5, 1e6) / 100);

/** An Arrow vector of 128-bit decimals, from bigint units and nulls. */
export function decimals(units, scale) {
  const words = new BigUint64Array(units.flatMap((value) => [value ?? 7n, (value ?? 7n) >> 64n]));
  const nullBitmap = new Uint8Array(Math.ceil(units.length / 8));
  for (const [i, value] of units.entries()) if (value !== null) nullBitmap[i >> 3] |= 1 << (i & 7);
  const type = new arrow.Decimal(scale, 38, 128);
  return arrow.makeVector(
    arrow.makeData({ type, length: units.length, data: new Uint32Array(words.buffer), nullBitmap }),
  );
}

/** Consecutive parts of an array, some perhaps empty. */
export function shardsOf(random, rows, count) {
  let end = 0;
  return random.chunks(rows.length, count).map((length) => {
    end += length;
    return rows.slice(end - length, end);
  });
}
