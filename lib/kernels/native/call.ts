// Builds one call to the addon, for native/binding/call.h to take apart in the same order. Numbers go through the frame,
// memory that both sides see, because N-API is slow to pass them.

import { rangeError } from '../../errors.js';
import { type Addon, addon, type NativeKernel } from '../addon.js';
import { runsNatively, USUAL_CROSSOVER } from '../backend.js';
import { programOf } from '../program.js';
import { bytesFor } from '../rows/bitmap.js';
import { gather, isDenseDoubles, keptIntegers, refuseNesting } from '../rows/gather.js';
import { isPlainNumbers } from '../rows/numbers.js';
import { keptRow } from '../rows/ranks.js';
import {
  checkHolds,
  checkPiece,
  densePiece,
  ElementType,
  isInteger,
  isStaged,
  type KeptRows,
  type Piece,
  PieceForm,
  type Program,
  pieceIndexAt,
  SHORTEST_SLICE,
  type Source,
} from '../source.js';

/** Only to be used where `runsNatively` has said so. */
export const kernels = addon as Addon;

/** The rows from which the addon is quicker than a twin. bench/crossovers.mjs measures them. */
export interface Crossovers {
  /** For dense doubles, which a twin reads in place. */
  readonly doubles?: number;
  /** For a plain array, which the addon cannot read. */
  readonly numbers?: number;
  readonly others?: number;
}

/** Pairs a JavaScript twin with the call to the addon that does the same. The result picks one for so many rows of `x`. */
export function kernel<Twin>(
  twin: Twin,
  native: NoInfer<Twin>,
  { others = USUAL_CROSSOVER, doubles = others, numbers = doubles }: Crossovers = {},
): (rows: number, x?: Source) => Twin {
  return (rows, x) => {
    const crossover = x === undefined ? others : isDenseDoubles(x) ? doubles : isPlainNumbers(x) ? numbers : others;
    return runsNatively(rows, crossover) ? native : twin;
  };
}

// In place of a count of columns or pieces. The commonest piece then needs only its type and length.
const WHOLE_ARRAY = 0;
const PIECE_WORDS = 8;
const DECIMAL_PIECE_WORDS = PIECE_WORDS + 2;
// The numbers that follow a source always fit in this.
const SPARE_WORDS = 256;
const MOST_FRAME_WORDS = 1 << 22;
const MOST_SPREAD_BUFFERS = 64;
const MOST_KEPT_STAGES = 8;

interface Stage {
  readonly values: Float64Array;
  readonly validity: Uint8Array;
}

function isWholeArray({ pieces }: Source): boolean {
  if (pieces.length !== 1) return false;
  const { type, start, offset, stride, panelLength, validity, decode, units } = pieces[0];
  const isDense = start === 0 && offset === 0 && stride === 1 && panelLength === 0;
  return isDense && validity === undefined && decode === undefined && units === undefined && type !== ElementType.Bit;
}

function runOnMany(kernel: NativeKernel, buffers: unknown[]): number {
  return buffers.length <= MOST_SPREAD_BUFFERS ? kernel(...buffers) : kernel.call(buffers);
}

class Call {
  private frame = addon?.newFrame(4 * SPARE_WORDS) ?? new Float64Array();
  private words = 0;
  private readonly buffers: unknown[] = [];
  private bufferCount = 0;
  private readonly stages: Stage[] = [];
  private stageCount = 0;

  begin(): this {
    refuseNesting();
    this.words = 0;
    this.bufferCount = 0;
    this.stageCount = 0;
    return this;
  }

  /** Begins with what most kernels take first: a range of rows, and a source that has them. */
  over(x: Source, start: number, end: number): this {
    return this.begin().pair(start, end).source(x, start, end);
  }

  number(value: number): this {
    this.frame[this.words++] = value;
    return this;
  }

  flag(value: boolean): this {
    this.frame[this.words++] = value ? 1 : 0;
    return this;
  }

  buffer(view: ArrayBufferView): this {
    this.buffers[this.bufferCount++] = view;
    return this;
  }

  /** A flag, and the buffer if there is one. */
  optionalBuffer(view: ArrayBufferView | undefined): this {
    return view === undefined ? this.flag(false) : this.flag(true).buffer(view);
  }

  source(x: Source, start: number, end: number): this {
    if (x.formula !== undefined) return this.program(programOf(x), start, end);
    if (isWholeArray(x)) return this.wholeArray(x.pieces[0]);
    this.pair(1, 0).column(x, start, end);
    return this;
  }

  program({ columns, steps, stepCount }: Program, start: number, end: number): this {
    this.pair(columns.length, stepCount);
    for (let c = 0; c < columns.length; c++) this.column(columns[c], start, end);
    this.reserve(steps.length);
    const { frame, words } = this;
    for (let i = 0; i < steps.length; i++) frame[words + i] = steps[i];
    this.words += steps.length;
    return this;
  }

  /** Makes room for more numbers than the few that always fit. */
  reserve(words: number): void {
    if (this.words + words + SPARE_WORDS > this.frame.length) this.grow(this.words + words + SPARE_WORDS);
  }

  run(kernel: NativeKernel): number {
    const { buffers, bufferCount } = this;
    try {
      if (bufferCount === 1) return kernel(buffers[0]);
      if (bufferCount === 2) return kernel(buffers[0], buffers[1]);
      if (bufferCount === 3) return kernel(buffers[0], buffers[1], buffers[2]);
      if (bufferCount === 4) return kernel(buffers[0], buffers[1], buffers[2], buffers[3]);
      return runOnMany(kernel, buffers.slice(0, bufferCount));
    } finally {
      // The user's arrays must not be kept alive.
      for (let b = 0; b < bufferCount; b++) buffers[b] = undefined;
    }
  }

  /** A further result of the last call. */
  result(index: number): number {
    return this.frame[index];
  }

  private grow(words: number): void {
    if (words > MOST_FRAME_WORDS) {
      throw rangeError(
        'ERR_SAMEBITS_LIMIT',
        'the operands',
        `in at most ${MOST_FRAME_WORDS / PIECE_WORDS} chunks`,
        'more',
      );
    }
    const frame = kernels.newFrame(Math.min(2 * words, MOST_FRAME_WORDS));
    frame.set(this.frame);
    this.frame = frame;
  }

  private column(x: Source, start: number, end: number): void {
    const piece = x.pieces[0];
    if (isWholeArray(x)) this.number(PieceForm.Plain).wholeArray(piece);
    else if (piece.kept === undefined ? isStaged(piece) : x.longestSlice !== 0) this.stagedColumn(x, start, end);
    else if (piece.kept === undefined) this.storedColumn(x, start, end);
    else this.keptColumn(piece.kept, start, end);
  }

  private wholeArray({ name, values, type, length }: Piece): this {
    checkHolds(values, length, name);
    this.reserve(PIECE_WORDS);
    const { frame, words } = this;
    frame[words] = WHOLE_ARRAY;
    frame[words + 1] = type;
    frame[words + 2] = length;
    this.words = words + 3;
    return this.buffer(values as Float64Array);
  }

  private stagedColumn(x: Source, start: number, end: number): void {
    this.reserve(PIECE_WORDS);
    this.pair(PieceForm.Plain, 1).piece(this.stage(x, start, end));
  }

  private keptColumn({ whole, selection }: KeptRows, start: number, end: number): void {
    // The search for an end is spared, unless it can leave pieces out of the call.
    const isOnePiece = whole.pieces.length === 1;
    const from = isOnePiece && start === 0 ? 0 : keptRow(selection, start);
    const to = isOnePiece && end === selection.count ? whole.length : keptRow(selection, end - 1) + 1;
    this.number(PieceForm.Kept).pair(from, to).storedColumn(whole, from, to);
    this.buffer(selection.bitmap).buffer(selection.ranks);
  }

  private storedColumn({ pieces }: Source, start: number, end: number): void {
    const first = pieces.length === 1 ? 0 : pieceIndexAt(pieces, start);
    const count = pieces.length === 1 ? 1 : pieceIndexAt(pieces, end - 1) - first + 1;
    const isDecimal = pieces[0].units !== undefined;
    this.reserve(count * (isDecimal ? DECIMAL_PIECE_WORDS : PIECE_WORDS));
    this.pair(isDecimal ? PieceForm.Decimals : PieceForm.Plain, count);
    for (let p = first; p < first + count; p++) this.piece(pieces[p]);
  }

  private pair(first: number, second: number): this {
    const { frame, words } = this;
    frame[words] = first;
    frame[words + 1] = second;
    this.words = words + 2;
    return this;
  }

  private piece(piece: Piece): void {
    checkPiece(piece);
    const { frame, words } = this;
    frame[words] = piece.start;
    frame[words + 1] = piece.length;
    frame[words + 2] = piece.type;
    frame[words + 3] = piece.offset;
    frame[words + 4] = piece.stride;
    frame[words + 5] = piece.panelLength;
    frame[words + 6] = piece.panelStride;
    frame[words + 7] = piece.validity === undefined ? -1 : piece.validityOffset;
    this.words = words + PIECE_WORDS;
    if (piece.units !== undefined) this.pair(piece.units.words, piece.units.scale);
    this.buffer(piece.values as Float64Array);
    if (piece.validity !== undefined) this.buffer(piece.validity);
  }

  /** Copies rows that native code cannot read, or that were kept from more pieces than a call has room for. */
  private stage(x: Source, start: number, end: number): Piece {
    const index = this.stageCount++;
    let stage: Stage | undefined = this.stages[index];
    if (stage === undefined || end - start > SHORTEST_SLICE) {
      const length = Math.max(end - start, SHORTEST_SLICE);
      stage = { values: new Float64Array(length), validity: new Uint8Array(bytesFor(length)) };
      if (index < MOST_KEPT_STAGES && length === SHORTEST_SLICE) this.stages[index] = stage;
    }
    const { name, kept } = x.pieces[0];
    const piece = densePiece(name, stage.values, ElementType.Float64, end - start);
    piece.start = start;
    if (gather(x, start, end - start, stage.values, stage.validity)) piece.validity = stage.validity;
    // Kernels read the bits of integers, so these cannot pass as doubles.
    if (kept !== undefined && isInteger(kept.whole)) {
      piece.values = keptIntegers(kept, start, stage.values.subarray(0, end - start));
      piece.type = kept.whole.type === ElementType.Bit ? ElementType.Uint8 : kept.whole.type;
    }
    return piece;
  }
}

export const call = new Call();
