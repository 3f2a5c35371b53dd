// Default orders over the whole of a Float64Array. Describing it as a source would take as long as a few thousand rows.

import { kernels } from './call.js';

/** Only for arrays for which `runsNatively` has said so. */
export const nativeDoubles = {
  sum: (x: Float64Array): number => kernels.pairwiseOfDoubles(x),
  min: (x: Float64Array): number => kernels.minOfDoubles(x),
  max: (x: Float64Array): number => kernels.maxOfDoubles(x),
  squaredNorm: (x: Float64Array): number => kernels.squaresOfDoubles(x),
  dot: (x: Float64Array, y: Float64Array): number => kernels.productsOfDoubles(x, y),
};
