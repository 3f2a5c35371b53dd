import { typeError } from '../errors.js';

const double = new Float64Array(1);
const bits = new BigInt64Array(double.buffer);

/** The place of a double among all doubles, with both zeros at 0. */
function rank(value: number): bigint {
  double[0] = Math.abs(value);
  return value < 0 ? -bits[0] : bits[0];
}

/** The steps from `origin` to `value`: negative if `value` is the smaller. */
export function ulpsFrom(origin: number, value: number): number {
  if (Number.isNaN(origin) || Number.isNaN(value)) return Object.is(origin, value) ? 0 : Number.NaN;
  return Number(rank(value) - rank(origin));
}

/**
 * The number of steps from one double to another, where each step goes to the next double. It is never negative.
 * The two zeros are 0 apart, and so are two NaNs. Between NaN and any other value it is NaN.
 */
export function ulpDistance(a: number, b: number): number {
  if (typeof a !== 'number') throw typeError('a', 'a number', a);
  if (typeof b !== 'number') throw typeError('b', 'a number', b);
  return Math.abs(ulpsFrom(a, b));
}
