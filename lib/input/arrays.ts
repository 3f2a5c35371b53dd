// Typed and plain arrays as pieces.

import { typeError } from '../errors.js';
import { clearBit } from '../kernels/rows/bitmap.js';
import { decodeNumbers, decodeUnbrokenNumbers, LONGEST_UNBROKEN } from '../kernels/rows/numbers.js';
import {
  type Decoder,
  densePiece,
  detachedError,
  ElementType,
  lengthOfArray,
  type NumberArray,
  type Piece,
  type Source,
  storedSource,
} from '../kernels/source.js';

const typedArrayPrototype: Int8Array = Object.getPrototypeOf(Int8Array.prototype);

// It reads an internal slot, so it knows the arrays of every realm and is not fooled by a look-alike.
const tagOf = Object.getOwnPropertyDescriptor(typedArrayPrototype, Symbol.toStringTag)?.get as (
  this: unknown,
) => string | undefined;

// A Map would take longer than all these comparisons.
function otherTypeOf(tag: string): ElementType | undefined {
  if (tag === 'Float32Array') return ElementType.Float32;
  if (tag === 'Uint8Array' || tag === 'Uint8ClampedArray') return ElementType.Uint8;
  if (tag === 'Int32Array') return ElementType.Int32;
  if (tag === 'Uint32Array') return ElementType.Uint32;
  if (tag === 'Int8Array') return ElementType.Int8;
  if (tag === 'Int16Array') return ElementType.Int16;
  if (tag === 'Uint16Array') return ElementType.Uint16;
  if (tag === 'BigInt64Array') return ElementType.Int64;
  return tag === 'BigUint64Array' ? ElementType.Uint64 : undefined;
}

/** Undefined for what is not a typed array. */
export function elementTypeOf(value: unknown): ElementType | undefined {
  const tag = tagOf.call(value);
  if (tag === undefined) return undefined;
  return tag === 'Float64Array' ? ElementType.Float64 : otherTypeOf(tag);
}

/** Kernels have no such element type, so it is not among the typed arrays above. */
export function isHalfArray(value: unknown): boolean {
  return tagOf.call(value) === 'Float16Array';
}

/** Whether it is a Float64Array with at least one element, and so not detached. */
export function isDoubles(value: unknown): value is Float64Array {
  return tagOf.call(value) === 'Float64Array' && 0 in (value as Float64Array);
}

function checkAttached(values: NumberArray, name: string): void {
  try {
    typedArrayPrototype.at.call(values, 0);
  } catch {
    throw detachedError(name);
  }
}

/** The length of a typed array. A detached one would pass for empty. */
export function attachedLength(values: NumberArray, name: string): number {
  const length = lengthOfArray(values);
  if (length === 0) checkAttached(values, name);
  return length;
}

/** A whole plain array. V8 answers both searches at once for an array that it stores as numbers. */
export function numbersSource(values: readonly unknown[], name: string): Source {
  const isUnbroken = values.length < LONGEST_UNBROKEN && values.indexOf(null) < 0 && values.indexOf(undefined) < 0;
  return storedSource(ElementType.Float64, [
    plainPiece(values, name, isUnbroken ? decodeUnbrokenNumbers : decodeNumbers),
  ]);
}

export const decodeBooleans: Decoder = (piece, first, count, to, at, validity) => {
  let nulls = 0;
  for (let i = 0; i < count; i++) {
    const value = piece.values[first + i];
    if (typeof value === 'boolean') {
      to[at + i] = +value;
    } else if (value === null || value === undefined) {
      clearBit(validity, at + i);
      nulls++;
    } else {
      throw typeError(`${piece.name}[${first + i}]`, 'a boolean, null or undefined', value);
    }
  }
  return nulls;
};

export function plainPiece(values: readonly unknown[], name: string, decode: Decoder = decodeNumbers): Piece {
  const piece = densePiece(name, values, ElementType.Float64, values.length);
  piece.decode = decode;
  return piece;
}

const copyHalves: Decoder = ({ values, stride }, first, count, to, at) => {
  if (stride === 1) to.set((values as Float32Array).subarray(first, first + count), at);
  else for (let i = 0; i < count; i++) to[at + i] = values[first + i * stride] as number;
  return 0;
};

function halvesPiece(values: NumberArray, name: string): Piece {
  const piece = densePiece(name, values, ElementType.Float64, attachedLength(values, name));
  piece.decode = copyHalves;
  piece.isHalf = true;
  return piece;
}

/** The whole of a typed or plain array. */
export function storagePiece(values: unknown, name: string): Piece {
  if (Array.isArray(values)) return plainPiece(values, name);
  const type = elementTypeOf(values);
  if (isHalfArray(values)) return halvesPiece(values as NumberArray, name);
  if (type === undefined) throw typeError(name, 'a typed array or an array', values);
  return densePiece(name, values as NumberArray, type, attachedLength(values as NumberArray, name));
}
