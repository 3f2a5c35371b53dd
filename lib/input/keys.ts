// Keys of every kind become dense ids.

import { typeError } from '../errors.js';
import { chain, type Steps } from '../kernels/steps.js';
import { elementTypeOf } from './arrays.js';
import { isArrowVector } from './arrow.js';
import { checkLength } from './source.js';
import type { ArrowVector } from './types.js';

/** One key. 64-bit integers are bigints, `undefined` is null, −0 is 0 and all NaNs are one key. */
export type Key = string | number | bigint | boolean | null;

export interface ResolvedKeys {
  /** For each row, the index of its key. */
  readonly ids: Uint32Array;
  /** In order of first appearance. With several inputs each is an array, with one key from every input. */
  readonly keys: Key[] | Key[][];
}

const ROWS_A_STEP = 4096;

function* resolve(length: number, keyAt: (row: number) => Key): Steps<{ ids: Uint32Array; keys: Key[] }> {
  const ids = new Uint32Array(length);
  const known = new Map<Key, number>();
  yield* chain(0, length, ROWS_A_STEP, (from, to) => {
    for (let row = from; row < to; row++) {
      const key = keyAt(row);
      if (!known.has(key)) known.set(key, known.size);
      ids[row] = known.get(key) as number;
    }
  });
  return { ids, keys: [...known.keys()] };
}

function resolveInput(input: unknown): Steps<{ ids: Uint32Array; keys: Key[] }> {
  if (isArrowVector(input)) {
    const vector = input as unknown as ArrowVector<Key>;
    return resolve(vector.length, (row) => vector.get(row));
  }
  if (!Array.isArray(input) && elementTypeOf(input) === undefined) {
    throw typeError('keys', 'a typed array, an array or an Arrow vector', input);
  }
  return resolve((input as Key[]).length, (row) => (input as Key[])[row] ?? null);
}

/** The groups of one key input, or of the combinations of several. */
export function* resolveKeys(inputs: readonly unknown[]): Steps<ResolvedKeys> {
  const first = yield* resolveInput(inputs[0]);
  if (inputs.length === 1) return first;
  let joint = { ids: first.ids, keys: first.keys.map((key) => [key]) };
  for (const input of inputs.slice(1)) {
    const [left, right] = [joint, yield* resolveInput(input)];
    checkLength('keys', right.ids.length, 'the first keys', left.ids.length);
    const size = right.keys.length;
    const { ids, keys } = yield* resolve(left.ids.length, (row) => left.ids[row] * size + right.ids[row]);
    const tupleOf = (pair: number): Key[] => [...left.keys[Math.floor(pair / size)], right.keys[pair % size]];
    joint = { ids, keys: (keys as number[]).map(tupleOf) };
  }
  return joint;
}
