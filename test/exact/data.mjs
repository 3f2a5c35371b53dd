import { cut } from '../models/rows.mjs';
import { powerOfTwo } from '../support/bits.mjs';
import { arrow, bitmap } from '../support/kinds.mjs';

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
  [-110, 110],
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

/** An Arrow vector of decimals, from bigint units and nulls. Under each null lies a large number. */
export function decimals(units, scale, bitWidth = 128) {
  const shifts = Array.from({ length: bitWidth / 64 }, (_, word) => BigInt(64 * word));
  const words = new BigUint64Array(units.flatMap((value) => shifts.map((shift) => (value ?? 10n ** 30n) >> shift)));
  const [data, nullBitmap] = [new Uint32Array(words.buffer), bitmap(units.map((value) => value !== null))];
  const type = new arrow.Decimal(scale, 38, bitWidth);
  return arrow.makeVector(arrow.makeData({ type, length: units.length, data, nullBitmap }));
}

/** Consecutive parts of an array, some perhaps empty. */
export const shardsOf = (random, rows, count) => cut(rows, random.chunks(rows.length, count));
