// The one description of an input. Every kind of input becomes a Source, and kernels read nothing else.

import { unusableError } from '../errors.js';

export const enum ElementType {
  Float64,
  Float32,
  Int8,
  Uint8,
  Int16,
  Uint16,
  Int32,
  Uint32,
  Int64,
  Uint64,
  Bit,
}

interface ArrayClass {
  new (length: number): NumberArray;
  new (buffer: ArrayBuffer, byteOffset?: number, length?: number): NumberArray;
  readonly BYTES_PER_ELEMENT: number;
  readonly name: string;
}

/** By ElementType. Bits are stored one to a byte. */
export const ARRAY_CLASSES: readonly ArrayClass[] = [
  Float64Array,
  Float32Array,
  Int8Array,
  Uint8Array,
  Int16Array,
  Uint16Array,
  Int32Array,
  Uint32Array,
  BigInt64Array,
  BigUint64Array,
  Uint8Array,
];

export const enum Operator {
  Load,
  /** The sum of its operands, each times its factor, from left to right. */
  Linear,
  Multiply,
  Divide,
  Abs,
  Sqrt,
  Min,
  Max,
  Less,
  LessOrEqual,
  Equal,
  NotEqual,
  And,
  Or,
  Where,
  RoundToSingle,
  NanToNull,
  /** These three read each even row and the next as a complex number. The last two repeat one of its parts. */
  TimesI,
  RealParts,
  ImaginaryParts,
  /** The Load of a program that runs in Float32. */
  LoadSingle,
}

export type FloatArray = Float64Array | Float32Array;
export type BigIntArray = BigInt64Array | BigUint64Array;
export type SmallIntegerArray =
  Int8Array | Uint8Array | Uint8ClampedArray | Int16Array | Uint16Array | Int32Array | Uint32Array;
/** Any typed array of numbers or bigints. */
export type NumberArray = FloatArray | SmallIntegerArray | BigIntArray;

/**
 * Converts `count` elements of a piece, from `index` on, to doubles in `to` from `at` on. It clears the bits of nulls in
 * `validity`, which arrive set, and returns how many it cleared.
 */
export type Decoder = (
  piece: Piece,
  index: number,
  count: number,
  to: Float64Array,
  at: number,
  validity: Uint8Array,
) => number;

/** How the addon is given a column's rows. */
export const enum PieceForm {
  Plain,
  Decimals,
  Kept,
}

export const RANKED_ROWS = 1024;

/** The most places of a decimal that the addon reads. */
export const LARGEST_DECIMAL_SCALE = 76;

/** Which rows a mask keeps. */
export interface Selection {
  readonly bitmap: Uint8Array;
  /** The kept rows before each block of RANKED_ROWS, and lastly all of them. */
  readonly ranks: Float64Array;
  readonly count: number;
}

/** Some rows of a stored source. */
export interface KeptRows {
  readonly whole: Source;
  readonly selection: Selection;
}

/**
 * Consecutive rows in one array. Row start + i is the element at offset + i·stride or, with panels, at
 * offset + ⌊i / panelLength⌋·panelStride + (i mod panelLength)·stride. Its validity bit is at validityOffset + i.
 */
export interface Piece {
  /** The argument that it came from, for messages. */
  name: string;
  values: NumberArray | readonly unknown[];
  type: ElementType;
  start: number;
  length: number;
  offset: number;
  stride: number;
  panelLength: number;
  panelStride: number;
  /** The length that `values` must keep. */
  extent: number;
  validity: Uint8Array | undefined;
  validityOffset: number;
  /** Set when the elements are not their own values, as in a plain array. They are then read as Float64. */
  decode: Decoder | undefined;
  /** Set for decimals that the addon decodes itself: so many 32-bit words a row, over 10^scale. */
  units: { readonly words: number; readonly scale: number } | undefined;
  /** Set when the rows are another source's. Such a piece is its source's only one, and has a stride of 0. */
  kept: KeptRows | undefined;
  /** Whether the decoded elements are Float16. */
  isHalf: boolean;
}

/** The rows of a source are the elements of such a matrix, in the order in which it stores them. */
export interface Shape {
  readonly rows: number;
  readonly cols: number;
  readonly layout: 'row-major' | 'column-major';
}

export interface Formula {
  readonly operator: Operator;
  readonly operands: readonly (Source | number)[];
  /** Of Linear, one for each operand. */
  readonly factors: readonly number[] | undefined;
  /** A formula that has the same rows if every step of it is taken in Float32. */
  inLanes: Source | undefined;
  program: Program | undefined;
}

/** A compiled formula. Each step is an operator, a target register, a count, and that many (slot, number) pairs. */
export interface Program {
  readonly columns: readonly Source[];
  readonly steps: readonly number[];
  readonly stepCount: number;
  readonly operationCount: number;
}

/** The exact value of a row is Σ limbs[k]·2^(32k), over 10^scale. */
export interface DecimalLimbs {
  readonly scale: number;
  readonly limbs: readonly Source[];
}

/** What has been learnt from decoding the first `rows` rows, so that a count need not decode them again. */
export interface Census {
  rows: number;
  nulls: number;
}

/** What a compilation notes on a source. A Map from sources would take longer than the rest of it. */
export interface CompilerNote {
  readonly compilation: number;
  /** The reads that have yet to be compiled. */
  reads: number;
  register: number;
}

export interface Source {
  length: number;
  type: ElementType;
  /** In order, without gaps and none empty. A formula has none. */
  pieces: readonly Piece[];
  formula: Formula | undefined;
  /** The lengths of the chunks that engines' orders honour. They need not be the pieces. */
  chunks: readonly number[] | undefined;
  /** The rows in a panel, where the block rule applies, and otherwise 0. */
  panelLength: number;
  /** Whether a row can be null. */
  nullable: boolean;
  /** Whether array results are a Column even without nulls. */
  givesColumn: boolean;
  /** The rough time that a row takes to read, in additions of a dense one. */
  cost: number;
  /** The most rows that one kernel call may take, or 0 for any number. */
  longestSlice: number;
  decimal: DecimalLimbs | undefined;
  shape: Shape | undefined;
  census: Census | undefined;
  note: CompilerNote | undefined;
}

/** Every slice limit is a multiple of this. Decoded rows go to native code this many at a time. */
export const SHORTEST_SLICE = 8192;
const MOST_PIECES_A_CALL = 65536;
const DECODING_COST = 8;
// Long runs of dropped rows are skipped unread.
const MOST_ROWS_READ_FOR_ONE = 64;

/**
 * A count that was read from a Float64Array is a boxed double to V8. Once a field has held one, it is boxed in every
 * later object, and the loops that it bounds count in doubles. This gives a small integer again.
 */
const unboxed = Math.trunc;

export function densePiece(name: string, values: Piece['values'], type: ElementType, rows: number): Piece {
  const length = unboxed(rows);
  return {
    name,
    values,
    type,
    start: 0,
    length,
    offset: 0,
    stride: 1,
    panelLength: 0,
    panelStride: 0,
    extent: length,
    validity: undefined,
    validityOffset: 0,
    decode: undefined,
    units: undefined,
    kept: undefined,
    isHalf: false,
  };
}

/** A source without nulls whose other fields the caller may still set. */
export function newSource(type: ElementType, length: number, pieces: readonly Piece[]): Source {
  return {
    length: unboxed(length),
    type,
    pieces,
    formula: undefined,
    chunks: undefined,
    panelLength: 0,
    nullable: false,
    givesColumn: false,
    cost: 1,
    longestSlice: 0,
    decimal: undefined,
    shape: undefined,
    census: undefined,
    note: undefined,
  };
}

// Copies keep the shape of the original, which a spread would not, and so every read of a field stays monomorphic.
export function copyPiece(piece: Piece): Piece {
  return {
    name: piece.name,
    values: piece.values,
    type: piece.type,
    start: piece.start,
    length: piece.length,
    offset: piece.offset,
    stride: piece.stride,
    panelLength: piece.panelLength,
    panelStride: piece.panelStride,
    extent: piece.extent,
    validity: piece.validity,
    validityOffset: piece.validityOffset,
    decode: piece.decode,
    units: piece.units,
    kept: piece.kept,
    isHalf: piece.isHalf,
  };
}

export function copySource(source: Source): Source {
  return Object.assign(newSource(source.type, source.length, source.pieces), source, { note: undefined });
}

/** Whether JavaScript has to decode its rows for the addon. */
export function isStaged(piece: Piece): boolean {
  return piece.decode !== undefined && piece.units === undefined;
}

/** The rows of some pieces, one after the other. It sets the `start` of each. */
export function storedSource(type: ElementType, pieces: readonly Piece[]): Source {
  const source = newSource(type, 0, pieces);
  for (let p = 0; p < pieces.length; p++) {
    const piece = pieces[p];
    piece.start = source.length;
    source.length += piece.length;
    const staged = isStaged(piece);
    if (staged || piece.validity !== undefined) source.nullable = true;
    if (staged) source.cost = DECODING_COST;
    else if (piece.stride !== 1 || piece.units !== undefined) source.cost = 4;
    else if (source.nullable || type !== ElementType.Float64) source.cost = 2;
  }
  if (source.cost === DECODING_COST) source.longestSlice = SHORTEST_SLICE;
  else if (pieces.length > MOST_PIECES_A_CALL) source.longestSlice = MOST_PIECES_A_CALL;
  if (source.length === 0) source.pieces = [];
  return source;
}

/** The kept rows of a stored source, without its chunks and limbs. */
export function keptSource(whole: Source, selection: Selection): Source {
  const piece = densePiece(whole.pieces[0]?.name ?? 'values', [], whole.type, selection.count);
  piece.stride = 0;
  piece.extent = 0;
  piece.isHalf = isHalf(whole);
  piece.kept = { whole, selection };
  const source = storedSource(whole.type, [piece]);
  source.nullable = whole.nullable;
  source.givesColumn = whole.givesColumn;
  source.cost = (whole.cost + 1) * Math.min(Math.ceil(whole.length / (selection.count + 1)), MOST_ROWS_READ_FOR_ONE);
  source.longestSlice = whole.longestSlice === 0 ? 0 : SHORTEST_SLICE;
  return source;
}

export function isInteger(source: Source): boolean {
  return source.type > ElementType.Float32 && source.formula === undefined;
}

export function isBigInteger(source: Source): boolean {
  return source.type === ElementType.Int64 || source.type === ElementType.Uint64;
}

/** Whether the rows are integers or decimals, whose sums are exact in every order. */
export function holdsUnits(source: Source): boolean {
  return isInteger(source) || source.decimal !== undefined;
}

/** Whether every row that it could hold is a double. */
export function fitsDoubles(source: Source): boolean {
  return source.decimal === undefined && !isBigInteger(source);
}

export function isSingle(source: Source): boolean {
  return source.type === ElementType.Float32;
}

export function isHalf(source: Source): boolean {
  return source.pieces[0]?.isHalf === true;
}

/** The index in `pieces` of the one that holds a row. */
export function pieceIndexAt(pieces: readonly Piece[], row: number): number {
  let first = 0;
  for (let left = pieces.length; left > 1; ) {
    const half = left >>> 1;
    if (pieces[first + half].start <= row) first += half;
    left -= half;
  }
  return first;
}

/** The index in `values` of the piece's own row i. */
export function elementIndex(piece: Piece, i: number): number {
  if (piece.panelLength === 0) return piece.offset + i * piece.stride;
  const inner = i % piece.panelLength;
  return piece.offset + ((i - inner) / piece.panelLength) * piece.panelStride + inner * piece.stride;
}

export function detachedError(name: string): TypeError {
  return unusableError('ERR_SAMEBITS_DETACHED', name, 'a usable array', 'one whose buffer is detached or has shrunk');
}

const typedLength = Object.getOwnPropertyDescriptor(Object.getPrototypeOf(Int8Array.prototype), 'length')?.get as (
  this: unknown,
) => number;

/**
 * The length of a caller's array, which is 0 once its buffer is transferred. Never ask `length` for that: where it has
 * also met a resizable buffer, Node 20's optimized code gives the old length. The getter spares V8 a search.
 */
export function lengthOfArray(values: ArrayLike<unknown>): number {
  if (!ArrayBuffer.isView(values)) return values.length;
  // V8 inlines these two only where they meet few kinds of array, so the commonest kind has a line to itself.
  if (values instanceof Float64Array) return 0 in values ? typedLength.call(values) : 0;
  return 0 in values ? typedLength.call(values) : 0;
}

/** Throws if a caller's array no longer has so many elements. */
export function checkHolds(values: ArrayLike<unknown>, length: number, name: string): void {
  if (lengthOfArray(values) < length) throw detachedError(name);
}

function checkValidity({ name, validityOffset, length }: Piece, validity: Uint8Array): void {
  if (lengthOfArray(validity) * 8 < validityOffset + length) throw detachedError(`the validity of ${name}`);
}

/** Throws if the piece's arrays no longer hold it. */
export function checkPiece(piece: Piece): void {
  checkHolds(piece.values, piece.extent, piece.name);
  if (piece.validity !== undefined) checkValidity(piece, piece.validity);
}

/** Word `word` of each element of `wordCount` 32-bit words, with the same nulls. Only the last word can have a sign. */
export function limbOf(source: Source, word: number, wordCount: number): Source {
  const kept = source.pieces[0]?.kept;
  if (kept !== undefined) return keptSource(limbOf(kept.whole, word, wordCount), kept.selection);
  const signed = word === wordCount - 1 && source.type !== ElementType.Uint64;
  const type = signed ? ElementType.Int32 : ElementType.Uint32;
  const pieces = source.pieces.map((piece) => {
    checkPiece(piece);
    const { buffer, byteOffset, BYTES_PER_ELEMENT } = piece.values as NumberArray;
    const limb = copyPiece(piece);
    limb.extent = (piece.extent * BYTES_PER_ELEMENT) / 4;
    limb.values = new (signed ? Int32Array : Uint32Array)(buffer as ArrayBuffer, byteOffset, limb.extent);
    limb.type = type;
    limb.offset = piece.offset * wordCount + word;
    limb.stride = piece.stride * wordCount;
    limb.panelStride = piece.panelStride * wordCount;
    limb.decode = undefined;
    limb.units = undefined;
    return limb;
  });
  return storedSource(type, pieces);
}

/** The low and high halves of 64-bit integers, which doubles hold exactly. */
export function halvesOf(source: Source): [low: Source, high: Source] {
  return [limbOf(source, 0, 2), limbOf(source, 1, 2)];
}
