// Any source as the plain arrays that windows read. Dense doubles are not copied.

import { allocate } from '../allocate.js';
import { limbsOf } from '../exact/moment-terms.js';
import { LIMB_BITS } from '../interface/exact.js';
import type { DenseRows } from '../interface/windows.js';
import { bytesFor } from '../rows/bitmap.js';
import { denseRun } from '../rows/gather.js';
import { evaluateInto } from '../sliced/evaluate.js';
import { largestUnits, unitsOf } from '../sliced/units.js';
import { checkPiece, ElementType, fitsDoubles, type Source } from '../source.js';
import type { Steps } from '../steps.js';

export const LIMB = 2 ** LIMB_BITS;

function inPlace(x: Source): Float64Array | undefined {
  const [piece] = x.pieces;
  if (piece === undefined || x.nullable || denseRun(piece, 0) < x.length) return undefined;
  checkPiece(piece);
  const values = piece.values as Float64Array;
  if (values.length === x.length) return values;
  return new Float64Array(values.buffer, values.byteOffset + piece.offset * values.BYTES_PER_ELEMENT, x.length);
}

export interface StagedRows extends DenseRows {
  /** What holds the limbs, unless they are the caller's own. */
  readonly memory: Float64Array | undefined;
}

// Fresh pages cost more than the windows over them, so one call leaves its memory to the next.
let spare: Float64Array | undefined;
const MOST_SPARE_BYTES = 8 << 20;

function takeMemory(length: number): Float64Array {
  const memory = spare;
  if (memory === undefined || memory.length < length) return allocate(ElementType.Float64, length) as Float64Array;
  spare = undefined;
  return memory;
}

/** For rows that nothing will read again. */
export function release({ memory }: StagedRows): void {
  if (memory !== undefined && memory.byteLength <= MOST_SPARE_BYTES) spare = memory;
}

function* stored(limbs: readonly Source[], scale: number): Steps<StagedRows> {
  const [{ length, nullable }] = limbs;
  const own = inPlace(limbs[0]);
  if (own !== undefined) return { limbs: [own], validity: undefined, scale, memory: undefined };
  const validity = nullable ? new Uint8Array(bytesFor(length)) : undefined;
  const memory = takeMemory(limbs.length * length);
  const arrays = limbs.map((_, k) => memory.subarray(k * length, (k + 1) * length));
  for (const [k, limb] of limbs.entries())
    yield* evaluateInto(limb, { type: ElementType.Float64, values: arrays[k], validity, streaming: false });
  return { limbs: arrays, validity, scale, memory };
}

/** Each row's nearest double. */
export function nearestRows(x: Source): Steps<StagedRows> {
  return stored([x], 0);
}

/** Each row's true value. 64-bit integers and decimals get one limb if no magnitude of their units passes `limit`. */
export function* exactRows(x: Source, limit = Number.MAX_SAFE_INTEGER): Steps<StagedRows> {
  if (fitsDoubles(x)) return yield* nearestRows(x);
  const isWide = (yield* largestUnits(x, limit)) > limit;
  return yield* stored(isWide ? limbsOf(x) : [unitsOf(x)], x.decimal?.scale ?? 0);
}

/** Of rows that are whole. */
export function unitsOfRow({ limbs }: DenseRows, row: number): bigint {
  let units = 0n;
  for (let k = limbs.length - 1; k >= 0; k--) units = (units << BigInt(LIMB_BITS)) + BigInt(limbs[k][row]);
  return units;
}

/** Row a less row b, in units. Of whole rows it is exact up to 2^53, and beyond that off by a few roundings. */
export function unitsBetween({ limbs }: DenseRows, a: number, b: number): number {
  let difference = 0;
  for (let k = limbs.length - 1; k >= 0; k--) difference = difference * LIMB + (limbs[k][a] - limbs[k][b]);
  return difference;
}

export function markNull(validity: Uint8Array, row: number): void {
  validity[row >>> 3] &= ~(1 << (row & 7));
}
