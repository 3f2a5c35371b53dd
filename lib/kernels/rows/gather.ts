// Stored rows as dense doubles, whatever their type, stride and pieces.

import { unusableError } from '../../errors.js';
import {
  ARRAY_CLASSES,
  type BigIntArray,
  checkPiece,
  type Decoder,
  ElementType,
  elementIndex,
  isBigInteger,
  type KeptRows,
  type NumberArray,
  type Piece,
  pieceIndexAt,
  type Source,
} from '../source.js';
import { bitAt, clearBit, intersectBits, isSet, setAll } from './bitmap.js';
import { keptRow } from './ranks.js';

export const TILE_LENGTH = 1024;

// Below this, making a view costs more than the loop that it saves.
const SHORTEST_BULK_COPY = 24;

// Floats have loops of their own, which stay fast however many other array types a program uses.
function copyFloats(
  values: Float64Array,
  index: number,
  stride: number,
  count: number,
  to: Float64Array,
  at: number,
): void {
  for (let i = 0; i < count; i++, index += stride) to[at + i] = values[index];
}

/** The upper half scales without rounding, so the sum rounds once, as `Number` would. That is ten times slower. */
function convertBigIntegers(piece: Piece, index: number, count: number, to: Float64Array, at: number): void {
  const values = piece.values as BigIntArray;
  const { stride } = piece;
  if (count < SHORTEST_BULK_COPY) {
    for (let i = 0; i < count; i++, index += stride) to[at + i] = Number(values[index]);
    return;
  }
  const words = new Int32Array(values.buffer, values.byteOffset, 2 * values.length);
  const isSigned = piece.type === ElementType.Int64;
  for (let i = 0, word = 2 * index; i < count; i++, word += 2 * stride) {
    const upper = isSigned ? words[word + 1] : words[word + 1] >>> 0;
    to[at + i] = upper * 0x1_0000_0000 + (words[word] >>> 0);
  }
}

function convertRun(piece: Piece, index: number, count: number, to: Float64Array, at: number): void {
  const { type, stride } = piece;
  const values = piece.values as Float64Array;
  if (type === ElementType.Bit) {
    for (let i = 0; i < count; i++) to[at + i] = bitAt(piece.values as Uint8Array, index + i);
  } else if (type >= ElementType.Int64) {
    convertBigIntegers(piece, index, count, to, at);
  } else if (stride === 1 && count >= SHORTEST_BULK_COPY) {
    to.set(values.subarray(index, index + count), at);
  } else if (type <= ElementType.Float32) {
    copyFloats(values, index, stride, count, to, at);
  } else {
    for (let i = 0; i < count; i++, index += stride) to[at + i] = values[index];
  }
}

let decoding: Piece | undefined;

const decodeRun: Decoder = (piece, index, count, to, at, validity) => {
  decoding = piece;
  try {
    return (piece.decode as Decoder)(piece, index, count, to, at, validity);
  } finally {
    decoding = undefined;
  }
};

/** Kernels share their tiles and the frame, so a getter in a plain array must not start another. */
export function refuseNesting(): void {
  if (decoding === undefined) return;
  throw unusableError(
    'ERR_SAMEBITS_TYPE',
    decoding.name,
    'an array of plain values',
    'one whose getter calls samebits',
  );
}

/** Reduces elements of a plain array and counts the nulls among them. It gives NaN if one is neither number nor null. */
export type InPlaceReducer = (
  values: readonly unknown[],
  first: number,
  count: number,
  met: { nulls: number },
) => number;

const metInPlace = { nulls: 0 };

/** Lets `reduce` read some rows of a plain array where they lie. */
export function readInPlace({ pieces, census }: Source, start: number, end: number, reduce: InPlaceReducer): number {
  const piece = pieces[0];
  refuseNesting();
  checkPiece(piece);
  metInPlace.nulls = 0;
  decoding = piece;
  try {
    const result = reduce(piece.values as readonly unknown[], piece.offset + start, end - start, metInPlace);
    if (census?.rows === start && !Number.isNaN(result)) {
      census.rows = end;
      census.nulls += metInPlace.nulls;
    }
    return result;
  } finally {
    decoding = undefined;
  }
}

let wholeRows: Tile | undefined;

function gatherKept(
  { whole, selection }: KeptRows,
  first: number,
  count: number,
  to: Float64Array,
  validity: Uint8Array,
): boolean {
  wholeRows ??= new Tile();
  const { ownValues: values, ownValidity: present } = wholeRows;
  const { bitmap } = selection;
  const end = keptRow(selection, first + count - 1) + 1;
  let hasNulls = false;
  for (let at = 0; at < count; ) {
    const row = keptRow(selection, first + at);
    const length = Math.min(TILE_LENGTH, end - row);
    const mayBeNull = gather(whole, row, length, values, present);
    const firstByte = Math.floor(row / 8);
    for (let i = 0, bit = row & 7; i < length; i++, bit++) {
      const isKept = (bitmap[firstByte + (bit >> 3)] >> (bit & 7)) & 1;
      to[at] = values[i];
      if (mayBeNull && isKept === 1 && !isSet(present, i)) {
        clearBit(validity, at);
        hasNulls = true;
      }
      at += isKept;
    }
  }
  return hasNulls;
}

/** Writes the rows to the start of `to`. Returns whether any may be null, and if so `validity` says which. */
export function gather(column: Source, row: number, count: number, to: Float64Array, validity: Uint8Array): boolean {
  if (column.nullable) setAll(validity, count);
  const kept = column.pieces[0]?.kept;
  if (kept !== undefined) return gatherKept(kept, row, count, to, validity);
  let decodedNulls = 0;
  let masked = false;
  for (let at = 0, p = pieceIndexAt(column.pieces, row); at < count; p++) {
    const piece = column.pieces[p];
    checkPiece(piece);
    const first = row + at - piece.start;
    const end = Math.min(piece.length, first + count - at);
    if (piece.validity !== undefined) {
      intersectBits(validity, at, piece.validity, piece.validityOffset + first, end - first);
      masked = true;
    }
    for (let i = first; i < end; ) {
      const run = piece.panelLength === 0 ? end - i : Math.min(end - i, piece.panelLength - (i % piece.panelLength));
      if (piece.decode === undefined) convertRun(piece, elementIndex(piece, i), run, to, at);
      else decodedNulls += decodeRun(piece, elementIndex(piece, i), run, to, at, validity);
      i += run;
      at += run;
    }
  }
  const { census } = column;
  if (census?.rows === row) {
    census.rows += count;
    census.nulls += decodedNulls;
  }
  return masked || decodedNulls > 0;
}

/** Kept integers from `first` on in their own type, given the doubles that `gather` has made of them. */
export function keptIntegers({ whole, selection }: KeptRows, first: number, doubles: Float64Array): NumberArray {
  const integers = new ARRAY_CLASSES[whole.type](doubles.length);
  if (!isBigInteger(whole)) {
    (integers as Int32Array).set(doubles);
    return integers;
  }
  // The doubles of these are rounded.
  for (let i = 0; i < integers.length; i++) {
    const row = keptRow(selection, first + i);
    const piece = whole.pieces[pieceIndexAt(whole.pieces, row)];
    integers[i] = (piece.values as BigIntArray)[elementIndex(piece, row - piece.start)];
  }
  return integers;
}

/** Rows as doubles: values[offset + i], present if bit i of `validity` is set or there is no bitmap. */
export class Tile {
  readonly ownValues = new Float64Array(TILE_LENGTH);
  readonly ownValidity = new Uint8Array(TILE_LENGTH / 8);
  values: Float64Array = this.ownValues;
  offset = 0;
  validity: Uint8Array | undefined = undefined;

  /** Points at dense Float64 rows in place, and copies any others. */
  load(column: Source, row: number, count: number): void {
    const piece = column.pieces[pieceIndexAt(column.pieces, row)];
    const first = row - piece.start;
    if (denseRun(piece, first) < count) {
      this.useOwn(gather(column, row, count, this.ownValues, this.ownValidity));
      return;
    }
    checkPiece(piece);
    this.values = piece.values as Float64Array;
    this.offset = elementIndex(piece, first);
    this.validity = undefined;
    if (piece.validity === undefined) return;
    setAll(this.ownValidity, count);
    intersectBits(this.ownValidity, 0, piece.validity, piece.validityOffset + first, count);
    this.validity = this.ownValidity;
  }

  useOwn(hasNulls: boolean): void {
    this.values = this.ownValues;
    this.offset = 0;
    this.validity = hasNulls ? this.ownValidity : undefined;
  }

  /** Makes `values` safe to write, and no longer part of the user's array. */
  ownTheValues(count: number): void {
    if (this.values === this.ownValues) return;
    if (count < SHORTEST_BULK_COPY) copyFloats(this.values, this.offset, 1, count, this.ownValues, 0);
    else this.ownValues.set(this.values.subarray(this.offset, this.offset + count));
    this.values = this.ownValues;
    this.offset = 0;
  }

  /** Lets go of the user's array, which this tile would otherwise keep alive. */
  release(): void {
    this.values = this.ownValues;
  }
}

/** How many doubles lie side by side from the piece's own row i on. */
export function denseRun(piece: Piece, i: number): number {
  if (piece.type !== ElementType.Float64 || piece.stride !== 1 || piece.decode !== undefined) return 0;
  return piece.panelLength === 0 ? piece.length - i : piece.panelLength - (i % piece.panelLength);
}

/** Whether all rows are present, and lie side by side in one Float64Array. */
export function isDenseDoubles({ pieces, length }: Source): boolean {
  if (pieces.length !== 1) return false;
  const piece = pieces[0];
  return piece.validity === undefined && denseRun(piece, 0) >= length;
}
