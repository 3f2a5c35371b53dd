// Result arrays.

import { unzeroedBuffer } from '../host.js';
import { runsNatively } from './backend.js';
import { call, kernels } from './native/call.js';
import { ARRAY_CLASSES, ElementType, type NumberArray } from './source.js';
import { pacing } from './steps.js';

// Zeroing less than this takes no longer than avoiding it.
const FEWEST_UNZEROED_BYTES = 8192;
const FEWEST_HUGE_PAGE_BYTES = 2 << 20;

/** An array that may hold anything, so the caller must write every element. */
export function allocate(type: ElementType, length: number): NumberArray {
  const Class = ARRAY_CLASSES[type];
  const size = length * Class.BYTES_PER_ELEMENT;
  if (size < FEWEST_UNZEROED_BYTES) return new Class(length);
  const array = size < 2 ** 32 ? new Class(unzeroedBuffer(size)) : new Class(length);
  // Page faults cost more than the kernel that fills the pages. But a huge page's can take longer than a promise's turn.
  const takesHugePages = size >= FEWEST_HUGE_PAGE_BYTES && pacing.budget === 0 && runsNatively(length);
  if (takesHugePages) call.begin().buffer(array).run(kernels.adviseHugePages);
  return array;
}

const SLAB_BYTES = 8192;
const MOST_SHARED_BYTES = SLAB_BYTES / 4;

let slab: ArrayBuffer | undefined;
let slabUsed = 0;

/**
 * Zeros for an array that users never see, or undefined unless it is short. Such arrays share a buffer, which takes longer
 * to make than they do to fill.
 */
export function sharedZeros<Values extends NumberArray>(type: ElementType, length: number): Values | undefined {
  const Class = ARRAY_CLASSES[type];
  const size = Math.ceil((length * Class.BYTES_PER_ELEMENT) / 8) * 8;
  if (size > MOST_SHARED_BYTES) return undefined;
  if (slab === undefined || slabUsed + size > SLAB_BYTES) {
    slab = new ArrayBuffer(SLAB_BYTES);
    slabUsed = 0;
  }
  slabUsed += size;
  return new Class(slab, slabUsed - size, length) as Values;
}

/** Room for the 16-bit ids of so many rows. */
export function allocateIds(rows: number): Uint16Array {
  return sharedZeros<Uint16Array>(ElementType.Uint16, rows) ?? (allocate(ElementType.Uint16, rows) as Uint16Array);
}
