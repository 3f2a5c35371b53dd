// Array results: the `out` option, overlap with the inputs, and nulls.

import { typeError } from '../errors.js';
import { allocate } from '../kernels/allocate.js';
import { storedSourcesOf } from '../kernels/program.js';
import { bytesFor } from '../kernels/rows/bitmap.js';
import { countPresent } from '../kernels/sliced/chains.js';
import { evaluateInto } from '../kernels/sliced/evaluate.js';
import {
  ARRAY_CLASSES,
  checkHolds,
  ElementType,
  type FloatArray,
  type NumberArray,
  type Source,
} from '../kernels/source.js';
import { andThen, chain, done, type Steps, sliceLength } from '../kernels/steps.js';
import { attachedLength, elementTypeOf } from './arrays.js';
import { Column } from './column.js';
import { Overlap, overlapWith } from './overlap.js';
import { checkLength } from './source.js';

const ELEMENT_COST = 2;

export const FLOAT_TYPES = [ElementType.Float64, ElementType.Float32];

// Past this, a result would only push its operands out of the cache.
const FEWEST_STREAMED_BYTES = 16 << 20;
const ELEMENT_BYTES = ARRAY_CLASSES.map((Class) => Class.BYTES_PER_ELEMENT);

function outTypeError(out: unknown, types: readonly ElementType[]): TypeError {
  return typeError('out', `a ${types.map((type) => ARRAY_CLASSES[type].name).join(' or ')}`, out);
}

/** The array that `out` names, which must have one of `types`. A Column stands for its values. */
export function checkOut(out: unknown, types: readonly ElementType[], length: number): NumberArray | undefined {
  if (out === undefined) return undefined;
  const values = out instanceof Column ? out.values : out;
  if (!types.includes(elementTypeOf(values) as ElementType)) throw outTypeError(out, types);
  checkLength('out', attachedLength(values, 'out'), 'the result', length);
  return values;
}

/** Whether to write past the cache. Not to a new array, whose pages are there from being zeroed. */
export function isStreamed(type: ElementType, length: number, overlap: Overlap): boolean {
  return overlap === Overlap.None && length * ELEMENT_BYTES[type] >= FEWEST_STREAMED_BYTES;
}

/** Copies a result that could not be written to `out` directly, because of an overlap. */
function copyInto(out: NumberArray, values: NumberArray, like: Source): Steps<void> {
  return chain(0, values.length, sliceLength(like, ELEMENT_COST), (from, to) => {
    checkHolds(out, values.length, 'out');
    out.set(values.subarray(from, to) as never, from);
  });
}

/** The result, once `values` is complete. */
export function deliver<Values extends NumberArray>(
  values: Values,
  validity: Uint8Array | undefined,
  out: Values | undefined,
  like: Source,
  length = like.length,
): Steps<Values | Column<Values>> {
  // `out` may have shrunk before steps that go by its length, or in a pause after the last write.
  if (values === out) checkHolds(out, length, 'out');
  else if (out !== undefined)
    return andThen(copyInto(out, values, like), () => deliver(out, validity, out, like, length));
  return done(validity === undefined ? values : new Column(values, validity));
}

const YES = done(true);
const NO = done(false);

function* plainArraysHoldNulls(source: Source): Steps<boolean> {
  let result = false;
  for (const column of storedSourcesOf(source)) {
    if (Array.isArray(column.pieces[0]?.values) && (yield* countPresent(column)) < column.length) result = true;
  }
  return result;
}

/**
 * Whether array results from a source are a Column. It reads every plain array through, so a bad element is refused
 * before anything is written.
 */
export function givesColumn(source: Source | undefined): Steps<boolean> {
  if (source === undefined) return NO;
  if (!source.nullable || source.longestSlice === 0) return source.givesColumn ? YES : NO;
  return andThen(plainArraysHoldNulls(source), (holdNulls) => done(holdNulls || source.givesColumn));
}

export type Stored = FloatArray | Uint8Array;

function store(
  x: Source,
  type: ElementType,
  out: Stored | undefined,
  hasNulls: boolean,
): Steps<Stored | Column<Stored>> {
  const validity = hasNulls ? new Uint8Array(bytesFor(x.length)) : undefined;
  const storedType = out === undefined ? type : (elementTypeOf(out) as ElementType);
  const overlap = overlapWith(out, x);
  const values = overlap === Overlap.Other ? (allocate(storedType, x.length) as Stored) : (out as Stored);
  const streaming = isStreamed(storedType, x.length, overlap);
  const steps = evaluateInto(x, { type: storedType, values, validity, streaming });
  return andThen(steps, () => deliver(values, validity, out, x));
}

/** The rows of `x` in `out`, or in a new array of `type`. */
export function materialize(x: Source, type: ElementType, out: Stored | undefined): Steps<Stored | Column<Stored>> {
  return andThen(givesColumn(x), (hasNulls) => store(x, type, out, hasNulls));
}
