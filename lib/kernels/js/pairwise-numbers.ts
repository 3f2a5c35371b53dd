// The pairwise sum of a plain array, where it lies. It has loops of its own, since V8 slows a loop that has met both kinds
// of array, and sums of its own, which a getter that sums a typed array cannot disturb.

import { IN_DOUBLES } from '../interface/reductions.js';
import { PAIRWISE_BLOCK as BLOCK } from '../interface/trees.js';
import { type InPlaceReducer, readInPlace } from '../rows/gather.js';
import { decodeNumbers, LONGEST_UNBROKEN } from '../rows/numbers.js';
import type { Source } from '../source.js';
import { addBlockSums, BLOCKS_AT_ONCE, STRIPE } from './pairwise-blocks.js';

// V8 drops its overflow checks on an index that has gone through a mask.
const INDEX_MASK = LONGEST_UNBROKEN - 1;

const quarters = new Float64Array(4);
const blockSums = new Float64Array(BLOCKS_AT_ONCE);

/** False if an element is no number. */
function sumEachBlock(values: readonly unknown[], at: number, blocks: number): boolean {
  for (let block = 0; block < blocks; block++) {
    for (let j = 0; j < 4; j++) {
      const first = (at + block * BLOCK + j) & INDEX_MASK;
      let a = 0;
      let b = 0;
      let c = 0;
      let d = 0;
      for (let row = 0; row < BLOCK; row += 2 * STRIPE) {
        const i = (first + row) & INDEX_MASK;
        const p = values[i];
        const q = values[i + 4];
        const r = values[i + 8];
        const s = values[i + 12];
        const t = values[i + 16];
        const u = values[i + 20];
        const v = values[i + 24];
        const w = values[i + 28];
        if (typeof p !== 'number' || typeof q !== 'number' || typeof r !== 'number' || typeof s !== 'number')
          return false;
        if (typeof t !== 'number' || typeof u !== 'number' || typeof v !== 'number' || typeof w !== 'number')
          return false;
        a = a + p + t;
        b = b + q + u;
        c = c + r + v;
        d = d + s + w;
      }
      quarters[j] = a + c + (b + d);
    }
    blockSums[block] = quarters[0] + quarters[2] + (quarters[1] + quarters[3]);
  }
  return true;
}

function totalOfBlocks(blocks: number): number {
  if (blocks > 1) addBlockSums(blockSums, 0, blocks, IN_DOUBLES);
  return blockSums[0];
}

const pairwiseWithoutNulls: InPlaceReducer = (values, first, count) => {
  const remainder = count & (BLOCK - 1);
  let rest = 0;
  let row = 0;
  for (; row + 4 <= remainder; row += 4) {
    const i = (first + row) & INDEX_MASK;
    const p = values[i];
    const q = values[i + 1];
    const r = values[i + 2];
    const s = values[i + 3];
    if (typeof p !== 'number' || typeof q !== 'number' || typeof r !== 'number' || typeof s !== 'number')
      return Number.NaN;
    rest = rest + p + q + r + s;
  }
  for (; row < remainder; row++) {
    const value = values[first + row];
    if (typeof value !== 'number') return Number.NaN;
    rest += value;
  }
  const blocks = (count / BLOCK) | 0;
  if (blocks === 0) return rest;
  return sumEachBlock(values, first + remainder, blocks) ? totalOfBlocks(blocks) + rest : Number.NaN;
};

// Arrays with nulls have their own loops in turn. One that has met a null boxes every double that it reads, and so would
// a function that gave 0 for a null.

const isNull = (value: unknown): boolean => value === null || value === undefined;

/** The number of nulls, or NaN if an element is neither one nor a number. */
function sumEachBlockWithNulls(values: readonly unknown[], at: number, blocks: number): number {
  let nulls = 0;
  for (let block = 0; block < blocks; block++) {
    for (let j = 0; j < 4; j++) {
      const first = (at + block * BLOCK + j) & INDEX_MASK;
      let a = 0;
      let b = 0;
      let c = 0;
      let d = 0;
      for (let row = 0; row < BLOCK; row += STRIPE) {
        const i = (first + row) & INDEX_MASK;
        const p = values[i];
        const q = values[i + 4];
        const r = values[i + 8];
        const s = values[i + 12];
        if (typeof p === 'number') a += p;
        else if (isNull(p)) nulls++;
        else return Number.NaN;
        if (typeof q === 'number') b += q;
        else if (isNull(q)) nulls++;
        else return Number.NaN;
        if (typeof r === 'number') c += r;
        else if (isNull(r)) nulls++;
        else return Number.NaN;
        if (typeof s === 'number') d += s;
        else if (isNull(s)) nulls++;
        else return Number.NaN;
      }
      quarters[j] = a + c + (b + d);
    }
    blockSums[block] = quarters[0] + quarters[2] + (quarters[1] + quarters[3]);
  }
  return nulls;
}

const pairwiseWithNulls: InPlaceReducer = (values, first, count, met) => {
  const remainder = count & (BLOCK - 1);
  const blocks = (count / BLOCK) | 0;
  let nulls = sumEachBlockWithNulls(values, first + remainder, blocks);
  if (Number.isNaN(nulls)) return Number.NaN;
  let rest = 0;
  for (let i = 0; i < remainder; i++) {
    const value = values[(first + i) & INDEX_MASK];
    if (typeof value === 'number') rest += value;
    else if (isNull(value)) nulls++;
    else return Number.NaN;
  }
  met.nulls = nulls;
  return blocks === 0 ? rest : totalOfBlocks(blocks) + rest;
};

/** Of at most BLOCKS_AT_ONCE blocks, as in any slice of a plain array. NaN if an element is neither number nor null. */
export function pairwiseOfNumbers(x: Source, start: number, end: number): number {
  return readInPlace(x, start, end, x.pieces[0].decode === decodeNumbers ? pairwiseWithNulls : pairwiseWithoutNulls);
}
