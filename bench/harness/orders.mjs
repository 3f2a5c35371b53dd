/** The orders of a sum, the default first. */
export const SUM_ORDERS = [
  'pairwise',
  'exact',
  'sequential',
  'kahan',
  'tiled',
  'four-accumulator',
  'polars',
  'numpy',
  'numpy-2.2',
  'pandas',
  'arrow',
  'duckdb',
  'eigen-sse2',
  'eigen-avx2',
];
