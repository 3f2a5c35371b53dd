// polars' sum: a running sum of the first length mod 128 rows, and a balanced tree over the blocks of 128 that follow.

import { roundIf } from '../../float.js';
import { IN_DOUBLES } from '../interface/reductions.js';
import { PAIRWISE_BLOCK as BLOCK, type ChunkRun, pairwiseLeft } from '../interface/trees.js';
import { isDenseDoubles } from '../rows/gather.js';
import { isPlainNumbers } from '../rows/numbers.js';
import { reach, reader } from '../rows/reader.js';
import { checkPiece, type Source } from '../source.js';
import { FARTHEST_START, INDEX_MASK } from './near-rows.js';
import { addBlockSums, BLOCKS_AT_ONCE, STRIPE } from './pairwise-blocks.js';
import { pairwiseOfNumbers } from './pairwise-numbers.js';
import { running } from './running.js';

const MULTIPLIES = false;

const quarters = new Float64Array(4);
const blockSums = new Float64Array(BLOCKS_AT_ONCE);

/** Takes lanes j, j + 4, j + 8 and j + 12 at a time, as the fold does. */
function sumEachBlock(f: Float64Array, at: number, blocks: number): void {
  for (let block = 0; block < blocks; block++) {
    for (let j = 0; j < 4; j++) {
      const first = (at + block * BLOCK + j) & INDEX_MASK;
      let a = 0;
      let b = 0;
      let c = 0;
      let d = 0;
      for (let row = 0; row < BLOCK; row += 2 * STRIPE) {
        const i = (first + row) & INDEX_MASK;
        a = a + f[i] + f[i + 16];
        b = b + f[i + 4] + f[i + 20];
        c = c + f[i + 8] + f[i + 24];
        d = d + f[i + 12] + f[i + 28];
      }
      quarters[j] = a + c + (b + d);
    }
    blockSums[block] = quarters[0] + quarters[2] + (quarters[1] + quarters[3]);
  }
}

// Each store rounds.
const singles = new Float32Array(STRIPE);

function sumEachSingleBlock(f: Float64Array, at: number, blocks: number): void {
  for (let block = 0; block < blocks; block++) {
    for (let j = 0; j < STRIPE; j++) singles[j] = 0;
    for (let i = 0; i < BLOCK; i++) singles[i & (STRIPE - 1)] += f[at + block * BLOCK + i];
    for (let half = STRIPE / 2; half >= 1; half >>= 1) for (let j = 0; j < half; j++) singles[j] += singles[j + half];
    blockSums[block] = singles[0];
  }
}

function pairwiseSum(f: Float64Array, at: number, length: number, single: boolean): number {
  if (at > FARTHEST_START) return pairwiseSum(f.subarray(at, at + length), 0, length, single);
  if (length <= BLOCKS_AT_ONCE * BLOCK) {
    const blocks = (length / BLOCK) | 0;
    (single ? sumEachSingleBlock : sumEachBlock)(f, at, blocks);
    if (blocks > 1) addBlockSums(blockSums, 0, blocks, single);
    return blockSums[0];
  }
  const left = pairwiseLeft(length);
  return roundIf(single, pairwiseSum(f, at, left, single) + pairwiseSum(f, at + left, length - left, single));
}

function sumBlocks(x: Source, start: number, length: number, single: boolean): number {
  if (length <= reach(x, start)) {
    const { values, offset } = reader.readFilled(x, start, length, 0);
    return pairwiseSum(values, offset, length, single);
  }
  const left = pairwiseLeft(length);
  return roundIf(single, sumBlocks(x, start, left, single) + sumBlocks(x, start + left, length - left, single));
}

/** The fewer the instructions, the more of what follows the CPU can start while it waits for this chain. */
function sumRemainder(f: Float64Array, first: number, end: number): number {
  let rest = 0;
  let i = first;
  for (; i + 4 <= end; i += 4) rest = rest + f[i] + f[i + 1] + f[i + 2] + f[i + 3];
  for (; i < end; i++) rest += f[i];
  return rest;
}

export function pairwiseOfDoubles(f: Float64Array, first: number, count: number): number {
  const remainder = count & (BLOCK - 1);
  const main = remainder < count ? pairwiseSum(f, first + remainder, count - remainder, IN_DOUBLES) : 0;
  return main + sumRemainder(f, first, first + remainder);
}

function pairwiseOfRows(x: Source, start: number, end: number, single: boolean): number {
  const first = start + ((end - start) % BLOCK);
  const rest = running(x, start, first, MULTIPLIES, single, 0);
  const main = first < end ? sumBlocks(x, first, end - first, single) : 0;
  return roundIf(single, main + rest);
}

export function pairwise(x: Source, start: number, end: number, single: boolean): number {
  if (!single && isDenseDoubles(x)) {
    const piece = x.pieces[0];
    checkPiece(piece);
    return pairwiseOfDoubles(piece.values as Float64Array, piece.offset + start, end - start);
  }
  const isList = !single && isPlainNumbers(x) && end - start <= BLOCKS_AT_ONCE * BLOCK;
  const total = isList ? pairwiseOfNumbers(x, start, end) : Number.NaN;
  return Number.isNaN(total) ? pairwiseOfRows(x, start, end, single) : total;
}

export function pairwiseChunks(x: Source, { start, first, last }: ChunkRun, single: boolean, before: number): number {
  const chunks = x.chunks as readonly number[];
  let total = before;
  for (let c = first, from = start; c < last; from += chunks[c++])
    if (chunks[c] > 0) total = roundIf(single, total + pairwise(x, from, from + chunks[c], single));
  return total;
}
