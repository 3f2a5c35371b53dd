// Array results: the `out` option, overlap with the inputs, and nulls.

import { typeError } from '../errors.js';
import { ARRAY_CLASSES, allocate } from '../kernels/allocate.js';
import { bytesFor } from '../kernels/js/bitmap.js';
import { columnsOf } from '../kernels/program.js';
import { countPresent } from '../kernels/sliced/chains.js';
import { evaluateInto } from '../kernels/sliced/evaluate.js';
import {
  detachedError,
  ElementType,
  type FloatArray,
  type NumberArray,
  type Piece,
  type Source,
} from '../kernels/source.js';
import { andThen, chain, done, type Steps, sliceLength } from '../kernels/steps.js';
import { attachedLength, elementTypeOf } from './arrays.js';
import { Column } from './column.js';
import { checkLength } from './source.js';

export const FLOAT_TYPES = [ElementType.Float64, ElementType.Float32];

// Past this, a result would only push its operands out of the cache.
const FEWEST_STREAMED_ROWS = 2 << 20;

/** The array that `out` names, which must have one of `types`. A Column stands for its values. */
export function checkOut(out: unknown, types: readonly ElementType[], length: number): NumberArray | undefined {
  if (out === undefined) return undefined;
  const values = out instanceof Column ? out.values : out;
  if (!types.includes(elementTypeOf(values) as ElementType)) {
    throw typeError('out', `a ${types.map((type) => ARRAY_CLASSES[type].name).join(' or ')}`, out);
  }
  checkLength('out', attachedLength(values, 'out'), 'the result', length);
  return values;
}

export const enum Overlap {
  None,
  /** Each row is stored where it is read, which any kernel that reads a row before it writes it can honour. */
  InPlace,
  Other,
}

function isShared(buffer: ArrayBufferLike): boolean {
  return (buffer as SharedArrayBuffer)[Symbol.toStringTag] === 'SharedArrayBuffer';
}

function bytesMeet(a: NumberArray, b: NumberArray): boolean {
  return a.byteOffset < b.byteOffset + b.byteLength && b.byteOffset < a.byteOffset + a.byteLength;
}

/** Two SharedArrayBuffer objects can be the same memory, and nothing tells. */
function mayShareBytes(out: NumberArray, buffer: ArrayBufferLike, values: NumberArray): boolean {
  if (values === out) return true;
  const other = values.buffer;
  return (other === buffer || (isShared(buffer) && isShared(other))) && bytesMeet(out, values);
}

function overlapWithPiece(out: NumberArray, buffer: ArrayBufferLike, piece: Piece): Overlap {
  if (piece.validity !== undefined && mayShareBytes(out, buffer, piece.validity)) return Overlap.Other;
  const values = piece.values as NumberArray;
  if (Array.isArray(values) || !mayShareBytes(out, buffer, values)) return Overlap.None;
  if (piece.stride !== 1 || piece.panelLength !== 0 || piece.decode !== undefined || piece.type === ElementType.Bit)
    return Overlap.Other;
  if (values === out) return piece.offset === piece.start ? Overlap.InPlace : Overlap.Other;
  const size = values.BYTES_PER_ELEMENT;
  const isAligned =
    size === out.BYTES_PER_ELEMENT && values.byteOffset + piece.offset * size === out.byteOffset + piece.start * size;
  return isAligned ? Overlap.InPlace : Overlap.Other;
}

export function overlapOf(out: NumberArray, source: Source): Overlap {
  const { buffer } = out;
  let worst = Overlap.None;
  for (const column of columnsOf(source)) {
    for (const piece of column.pieces) worst = Math.max(worst, overlapWithPiece(out, buffer, piece));
  }
  return worst;
}

/** Copies a result that could not be written to `out` directly, because of an overlap. */
export function copyInto(out: NumberArray, values: NumberArray, like: Source): Steps<void> {
  return chain(0, values.length, sliceLength(like, 2), (from, to) => {
    if (out.length < values.length) throw detachedError('out');
    out.set(values.subarray(from, to) as never, from);
  });
}

function* plainArraysHoldNulls(source: Source): Steps<boolean> {
  let result = false;
  for (const column of columnsOf(source)) {
    if (Array.isArray(column.pieces[0]?.values) && (yield* countPresent(column)) < column.length) result = true;
  }
  return result;
}

/**
 * Whether array results from a source are a Column. It reads every plain array through, so a bad element is refused
 * before anything is written.
 */
export function givesColumn(source: Source): Steps<boolean> {
  if (!source.nullable || source.longestSlice === 0) return done(source.givesColumn);
  return andThen(plainArraysHoldNulls(source), (holdNulls) => done(holdNulls || source.givesColumn));
}

export type Stored = FloatArray | Uint8Array;

/** The rows of `x` in `out`, or in a new array of `type`. */
export function materialize(x: Source, type: ElementType, out: Stored | undefined): Steps<Stored | Column<Stored>> {
  return andThen(givesColumn(x), (hasNulls) => {
    const validity = hasNulls ? new Uint8Array(bytesFor(x.length)) : undefined;
    const storedType = out === undefined ? type : (elementTypeOf(out) as ElementType);
    const overlap = out === undefined ? Overlap.Other : overlapOf(out, x);
    const values = overlap === Overlap.Other ? (allocate(storedType, x.length) as Stored) : (out as Stored);
    // A new array's pages are in the cache from being zeroed.
    const streaming = overlap === Overlap.None && x.length >= FEWEST_STREAMED_ROWS;
    let steps = evaluateInto(x, { type: storedType, values, validity, streaming });
    if (out !== undefined && values !== out) steps = andThen(steps, () => copyInto(out, values, x));
    return andThen(steps, () => done(hasNulls ? new Column(out ?? values, validity) : (out ?? values)));
  });
}
