// Whether an `out` array shares memory with what is read to fill it.

import { programOf } from '../kernels/program.js';
import { ElementType, type NumberArray, type Piece, type Source } from '../kernels/source.js';

export const enum Overlap {
  None,
  /** Each row is stored where it is read, which any kernel that reads a row before it writes it can honour. */
  InPlace,
  Other,
}

// V8 never inlines this getter, and takes as long to find it as to run it.
const bufferOf = Object.getOwnPropertyDescriptor(Object.getPrototypeOf(Int8Array.prototype), 'buffer')?.get as (
  this: NumberArray,
) => ArrayBufferLike;

function isShared(buffer: ArrayBufferLike): boolean {
  return (buffer as SharedArrayBuffer)[Symbol.toStringTag] === 'SharedArrayBuffer';
}

function bytesMeet(a: NumberArray, b: NumberArray): boolean {
  return a.byteOffset < b.byteOffset + b.byteLength && b.byteOffset < a.byteOffset + a.byteLength;
}

/** Two SharedArrayBuffer objects can be the same memory, and nothing tells. */
function mayShareBytes(out: NumberArray, buffer: ArrayBufferLike, values: NumberArray): boolean {
  if (values === out) return true;
  const other = bufferOf.call(values);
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

function overlapWithStored(out: NumberArray, buffer: ArrayBufferLike, { pieces }: Source): Overlap {
  let worst = Overlap.None;
  for (let p = 0; p < pieces.length; p++) worst = Math.max(worst, overlapWithPiece(out, buffer, pieces[p]));
  return worst;
}

function overlapOf(out: NumberArray, buffer: ArrayBufferLike, source: Source): Overlap {
  if (source.formula === undefined) return overlapWithStored(out, buffer, source);
  let worst = Overlap.None;
  const { columns } = programOf(source);
  for (let c = 0; c < columns.length; c++) worst = Math.max(worst, overlapWithStored(out, buffer, columns[c]));
  return worst;
}

/** No `out` counts as an overlap, since both need a new array. */
export function overlapWith(out: NumberArray | undefined, x: Source, other?: Source): Overlap {
  if (out === undefined) return Overlap.Other;
  const buffer = bufferOf.call(out);
  return Math.max(overlapOf(out, buffer, x), other ? overlapOf(out, buffer, other) : Overlap.None);
}
