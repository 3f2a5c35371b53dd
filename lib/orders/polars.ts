// Copies polars 1.44.2: pairwise_sum and sum_block_vectorized in crates/polars-compute/src/float_sum.rs.

import { bracketingFor } from '../bracketings/bracketing.js';
import { PAIRWISE, PAIRWISE_BY_CHUNKS } from '../bracketings/pairwise.js';
import { roundIf } from '../float.js';
import { roundedIf, times } from '../kernels/formula.js';
import { Fold } from '../kernels/interface/groups.js';
import { ElementType, isInteger, isSingle, type Source } from '../kernels/source.js';
import { andThen, type Steps } from '../kernels/steps.js';
import { meanIn } from '../recipes/mean.js';
import { onePassOfGroups } from '../recipes/one-pass.js';
import { checkProductsFit, engineProduct } from '../recipes/product.js';
import { sumIn } from '../recipes/sum.js';
import { firstPast, type RowBytes, runsOf } from './engine.js';
import type { Order } from './order.js';

/** polars casts such an operand to Float32 when the other is one. */
function fitsSingle(x: Source): boolean {
  return isSingle(x) || (isInteger(x) && x.type <= ElementType.Uint16);
}

function dot(x: Source, y: Source): Steps<number> {
  const products = roundedIf((isSingle(x) || isSingle(y)) && fitsSingle(x) && fitsSingle(y), times(x, y));
  products.chunks = y.chunks !== undefined && y.chunks.length > 1 ? y.chunks : x.chunks;
  const sum = (): Steps<number> => bracketingFor(PAIRWISE_BY_CHUNKS, products).sum(products);
  return isInteger(x) && isInteger(y) ? andThen(checkProductsFit(products, x, y), sum) : sum();
}

/** A query with one sum gives each thread a piece of the column, and the last one the leftover rows too. */
function pieces(length: number, threads: number): number[] {
  const each = Math.floor(length / threads);
  return Array.from({ length: threads }, (_, at) => (at < threads - 1 ? each : length - at * each));
}

/** Each thread sums its piece chunk by chunk. Only a chunk that a piece's end cuts has to be read again. */
function* sumOnThreads(x: Source, threads: number, chunkSums: number[] = []): Steps<number> {
  const { single, sumRange } = isSingle(x) ? PAIRWISE.single : PAIRWISE.double;
  const chunks = x.chunks ?? [x.length];
  let total = 0;
  let start = 0;
  let chunk = -1;
  let chunkEnd = 0;
  for (const length of pieces(x.length, threads)) {
    let ofPiece = 0;
    for (const pieceEnd = start + length; start < pieceEnd; ) {
      while (chunkEnd <= start) {
        chunkEnd += chunks[++chunk];
        if (chunk === chunkSums.length) chunkSums.push(yield* sumRange(x, chunkEnd - chunks[chunk], chunkEnd));
      }
      const end = Math.min(pieceEnd, chunkEnd);
      if (end - start === chunks[chunk]) ofPiece += chunkSums[chunk];
      else ofPiece += yield* sumRange(x, start, end);
      if (single) ofPiece = Math.fround(ofPiece);
      start = end;
    }
    total = roundIf(single, total + ofPiece);
  }
  return total;
}

const CSV_CHUNKS_A_THREAD = 16;
const FEWEST_CSV_BYTES = 4096;
const MOST_CSV_BYTES = 16 << 20;

function csvShare({ start, ends }: RowBytes, threads: number): number {
  const share = Math.floor((ends[ends.length - 1] - start) / (CSV_CHUNKS_A_THREAD * threads));
  return Math.max(FEWEST_CSV_BYTES, Math.min(share, MOST_CSV_BYTES));
}

/** `read_csv` cuts each share of the bytes back to a line end, and doubles the share when no line ends in it. */
function csvChunks(text: RowBytes, threads: number): number[] {
  const { start, ends } = text;
  let bytes = csvShare(text, threads);
  return runsOf(ends.length, (row) => {
    const from = row === 0 ? start : ends[row - 1];
    while (from + bytes < ends[row]) bytes *= 2;
    return firstPast(ends, from + bytes, row);
  });
}

/** The `Series` methods of polars, and the compensated path of its `group_by`. */
export const polars = {
  name: 'polars',
  engines: ['polars'],
  isEngine: true,
  sum: sumIn(PAIRWISE_BY_CHUNKS),
  mean: meanIn({ double: PAIRWISE_BY_CHUNKS.double }),
  product: engineProduct,
  dot,
  cumsum: { single: 'outputs' },
  groupSum: { step: 'compensated', single: 'steps', keepsLoneRow: true },
  groupMean: { step: 'compensated', single: 'outputs', keepsLoneRow: true },
  groupVariance: onePassOfGroups({ fold: Fold.Welford, single: 'outputs' }),
  parallel: { fewestRows: 100_000, pieces, sum: sumOnThreads },
  reader: {
    engine: 'polars',
    dependsOnThreads: ({ text }) => text !== undefined && csvShare(text, 1) > FEWEST_CSV_BYTES,
    chunks: ({ text }, threads) => text && csvChunks(text, threads),
  },
} as const satisfies Order;
