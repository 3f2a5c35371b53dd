// Typed and plain arrays as pieces.

import { typeError } from '../errors.js';
import { clearBit } from '../kernels/js/bitmap.js';
import {
  type Decoder,
  densePiece,
  detachedError,
  ElementType,
  type NumberArray,
  type Piece,
} from '../kernels/source.js';

const typedArrayPrototype: Int8Array = Object.getPrototypeOf(Int8Array.prototype);

// It reads an internal slot, so it knows the arrays of every realm and is not fooled by a look-alike.
const tagOf = Object.getOwnPropertyDescriptor(typedArrayPrototype, Symbol.toStringTag)?.get as (
  this: unknown,
) => string | undefined;

const OTHER_TYPES = new Map<string | undefined, ElementType>([
  ['Float32Array', ElementType.Float32],
  ['Int8Array', ElementType.Int8],
  ['Uint8Array', ElementType.Uint8],
  ['Uint8ClampedArray', ElementType.Uint8],
  ['Int16Array', ElementType.Int16],
  ['Uint16Array', ElementType.Uint16],
  ['Int32Array', ElementType.Int32],
  ['Uint32Array', ElementType.Uint32],
  ['BigInt64Array', ElementType.Int64],
  ['BigUint64Array', ElementType.Uint64],
]);

/** Undefined for what is not a typed array. */
export function elementTypeOf(value: unknown): ElementType | undefined {
  const tag = tagOf.call(value);
  return tag === 'Float64Array' ? ElementType.Float64 : OTHER_TYPES.get(tag);
}

/** Whether it is a Float64Array with at least one element, and so not detached. */
export function isDoubles(value: unknown): value is Float64Array {
  return tagOf.call(value) === 'Float64Array' && (value as Float64Array).length > 0;
}

/** The length of a typed array. A detached one would pass for empty. */
export function attachedLength(values: NumberArray, name: string): number {
  const { length } = values;
  if (length > 0) return length;
  try {
    typedArrayPrototype.at.call(values, 0);
  } catch {
    throw detachedError(name);
  }
  return 0;
}

const decodeNumbers: Decoder = (piece, first, count, to, at, validity) => {
  const { values, stride } = piece;
  let nulls = 0;
  for (let i = at, index = first; i < at + count; i++, index += stride) {
    const value = values[index];
    if (typeof value === 'number') {
      to[i] = value;
    } else if (value === null || value === undefined) {
      clearBit(validity, i);
      nulls++;
    } else {
      throw typeError(`${piece.name}[${index}]`, 'a number, null or undefined', value);
    }
  }
  return nulls;
};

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

/** The whole of a typed or plain array. */
export function storagePiece(values: unknown, name: string): Piece {
  if (Array.isArray(values)) return plainPiece(values, name);
  const type = elementTypeOf(values);
  if (type === undefined) throw typeError(name, 'a typed array or an array', values);
  return densePiece(name, values as NumberArray, type, attachedLength(values as NumberArray, name));
}
