// polars' sum: a running sum of the first length mod 128 rows, and a balanced tree over the blocks of 128 that follow.

import { roundIf } from '../float.js';
import { type Plan, VectorKernel } from '../kernels/interface/axis.js';
import { PAIRWISE_BLOCK, pairwiseLeft } from '../kernels/interface/trees.js';
import { pairwiseChunksKernel, pairwiseKernel } from '../kernels/native/reductions.js';
import type { Source } from '../kernels/source.js';
import { NO_OWN_COST, type Steps, sliceLength } from '../kernels/steps.js';
import { type Bracketing, inBothPrecisions, type RangeBracketing } from './bracketing.js';
import { chainLeaf, Leaf, planner } from './plan.js';
import { chunkByChunk } from './ranges.js';
import { treeBracketing } from './tree.js';

const LANES = 16;

function leaf(length: number): Plan {
  return length < PAIRWISE_BLOCK ? chainLeaf(length) : new Leaf().take(LANES, length).fold(LANES);
}

export const PAIRWISE = inBothPrecisions((single) =>
  treeBracketing({
    single,
    leftLength: pairwiseLeft,
    subtree: (x, start, end) => pairwiseKernel(end - start, x)(x, start, end, single),
    lines: { single, zero: 0, plan: planner(leaf, pairwiseLeft), sumKernel: VectorKernel.Pairwise },
  }),
);

const MOST_CHUNKS_A_CALL = 4096;

/** A call takes as many whole chunks as fit a slice, since a short one costs less than its own call would. */
function* sumOfChunks({ single, sumRange }: RangeBracketing, x: Source, chunks: readonly number[]): Steps<number> {
  const longest = sliceLength(x, NO_OWN_COST);
  let total = 0;
  for (let first = 0, start = 0; start < x.length; ) {
    let last = first + 1;
    let end = start + chunks[first];
    const most = Math.min(chunks.length, first + MOST_CHUNKS_A_CALL);
    while (last < most && end + chunks[last] - start <= longest) end += chunks[last++];
    if (end - start > longest) {
      total = roundIf(single, total + (yield* sumRange(x, start, end)));
    } else if (end > start) {
      total = pairwiseChunksKernel(end - start, x)(x, { first, last, start, end }, single, total);
      yield;
    }
    first = last;
    start = end;
  }
  return total;
}

/** The running sum of the sums of a column's chunks. */
export const PAIRWISE_BY_CHUNKS = inBothPrecisions((single): Bracketing => {
  const chunk = single ? PAIRWISE.single : PAIRWISE.double;
  return {
    ...chunkByChunk(chunk),
    sum: (x) => (x.chunks === undefined ? chunk.sum(x) : sumOfChunks(chunk, x, x.chunks)),
  };
});
