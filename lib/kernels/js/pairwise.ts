// polars' sum: a running sum of the first length mod 128 rows, and a balanced tree over the blocks of 128 that follow.

import { roundIf } from '../../float.js';
import type { Source } from '../source.js';
import { reach, reader } from './reader.js';
import { running, runOver } from './running.js';

export const BLOCK = 128;
const STRIPE = 16;

export function leftLength(length: number): number {
  return Math.floor(length / (2 * BLOCK)) * BLOCK;
}

// V8 drops its overflow checks on an index that has gone through a mask, so the rows are kept near the array's start.
const FARTHEST_BLOCK = 1 << 20;
const INDEX_MASK = 2 * FARTHEST_BLOCK - 1;

const halves = new Float64Array(STRIPE / 2);

function sumBlock128(f: Float64Array, at: number): number {
  for (let j = 0; j < STRIPE / 2; j++) {
    const i = (at + j) & INDEX_MASK;
    const lane = 0 + f[i] + f[i + 16] + f[i + 32] + f[i + 48] + f[i + 64] + f[i + 80] + f[i + 96] + f[i + 112];
    const upper = 0 + f[i + 8] + f[i + 24] + f[i + 40] + f[i + 56] + f[i + 72] + f[i + 88] + f[i + 104] + f[i + 120];
    halves[j] = lane + upper;
  }
  const even = halves[0] + halves[4] + (halves[2] + halves[6]);
  return even + (halves[1] + halves[5] + (halves[3] + halves[7]));
}

// Each store rounds.
const singles = new Float32Array(STRIPE);

function sumSingleBlock128(f: Float64Array, at: number): number {
  for (let j = 0; j < STRIPE; j++) singles[j] = 0;
  for (let i = 0; i < BLOCK; i++) singles[i & (STRIPE - 1)] += f[at + i];
  for (let half = STRIPE / 2; half >= 1; half >>= 1) for (let j = 0; j < half; j++) singles[j] += singles[j + half];
  return singles[0];
}

function pairwiseSum(f: Float64Array, at: number, length: number, single: boolean): number {
  if (at > FARTHEST_BLOCK) return pairwiseSum(f.subarray(at, at + length), 0, length, single);
  if (length === BLOCK) return single ? sumSingleBlock128(f, at) : sumBlock128(f, at);
  const left = leftLength(length);
  return roundIf(single, pairwiseSum(f, at, left, single) + pairwiseSum(f, at + left, length - left, single));
}

function sumBlocks(x: Source, start: number, length: number, single: boolean): number {
  if (length <= reach(x, start)) {
    const { values, offset } = reader.readFilled(x, start, length, 0);
    return pairwiseSum(values, offset, length, single);
  }
  const left = leftLength(length);
  return roundIf(single, sumBlocks(x, start, left, single) + sumBlocks(x, start + left, length - left, single));
}

export function pairwise(x: Source, start: number, end: number, single: boolean): number {
  const first = start + ((end - start) % BLOCK);
  const rest = running(x, start, first, false, single, 0);
  const main = first < end ? sumBlocks(x, first, end - first, single) : 0;
  return roundIf(single, main + rest);
}

export function pairwiseOfDoubles(values: Float64Array): number {
  const first = values.length % BLOCK;
  const main = first < values.length ? pairwiseSum(values, first, values.length - first, false) : 0;
  return main + runOver(values, 0, first, false, false, 0);
}
