// Fixed-size vectors: plain arrays of up to four numbers.

import { rangeError, typeError } from '../errors.js';

/** A vector in three dimensions. */
export type Vector3 = [number, number, number];

/** The plain arrays that `normalize` and `project` return as they came. */
export type Tuple =
  readonly [number] | readonly [number, number] | Readonly<Vector3> | readonly [number, number, number, number];

const LONGEST_TUPLE = 4;

export function isTuple(value: unknown): value is readonly number[] {
  if (!Array.isArray(value) || value.length === 0 || value.length > LONGEST_TUPLE) return false;
  for (let i = 0; i < value.length; i++) if (typeof value[i] !== 'number') return false;
  return true;
}

function checkVector3(name: string, value: unknown): void {
  if (isTuple(value) && value.length === 3) return;
  if (!Array.isArray(value) || value.length === 3) throw typeError(name, 'a tuple of 3 numbers', value);
  throw rangeError('ERR_SAMEBITS_LENGTH', `the length of ${name}`, '3', value.length);
}

/** The cross product of two 3-tuples. Any other length is a compile-time error. */
export function cross(a: Readonly<Vector3>, b: Readonly<Vector3>): Vector3 {
  checkVector3('a', a);
  checkVector3('b', b);
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}
