// Where the tree kernels cut their rows. A slice is a subtree, so a kernel and whoever slices for it must agree on this.
// Each function gives the rows in the left part of a range, or 0 if the range is a leaf.

export const PAIRWISE_BLOCK = 128;
const NUMPY_LEAF = 128;
const NUMPY_LANES = 8;
export const TILED_LEAF = 8192;

/** The rows that fill no block are the root's other branch. They come first here, and addition commutes. */
export function pairwiseLeft(length: number): number {
  if (length <= PAIRWISE_BLOCK) return 0;
  return length % PAIRWISE_BLOCK || Math.floor(length / (2 * PAIRWISE_BLOCK)) * PAIRWISE_BLOCK;
}

export function numpyLeft(length: number): number {
  return length <= NUMPY_LEAF ? 0 : Math.floor(length / (2 * NUMPY_LANES)) * NUMPY_LANES;
}

/** Several panels of a block are halved by panels. */
export function tiledLeft(length: number, panelLength = 0): number {
  if (length <= TILED_LEAF) return 0;
  const unit = panelLength !== 0 && length > panelLength ? panelLength : TILED_LEAF;
  return Math.floor(Math.ceil(length / unit) / 2) * unit;
}

/** A source's chunks from `first` up to `last`, which hold its rows from `start` up to `end`. */
export interface ChunkRun {
  readonly first: number;
  readonly last: number;
  readonly start: number;
  readonly end: number;
}
