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

/** Lanes j, j + 4, j + 8 and j + 12 of the block, as far as the fold takes them together. `at` is row j. */
function sumFourLanes(f: Float64Array, at: number): number {
  let v0 = 0;
  let v4 = 0;
  let v8 = 0;
  let v12 = 0;
  for (let i = at; i < at + BLOCK; i += 2 * STRIPE) {
    v0 = v0 + f[i] + f[i + 16];
    v4 = v4 + f[i + 4] + f[i + 20];
    v8 = v8 + f[i + 8] + f[i + 24];
    v12 = v12 + f[i + 12] + f[i + 28];
  }
  return v0 + v8 + (v4 + v12);
}

function sumBlock128(f: Float64Array, at: number): number {
  return sumFourLanes(f, at) + sumFourLanes(f, at + 2) + (sumFourLanes(f, at + 1) + sumFourLanes(f, at + 3));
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
