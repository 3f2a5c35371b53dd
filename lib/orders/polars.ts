import { roundedIf, times } from '../kernels/formula.js';
import { running } from '../kernels/sliced/chains.js';
import { pairwiseSum } from '../kernels/sliced/trees.js';
import { isSingle } from '../kernels/source.js';
import { average, type Order, type Recipe, sumOfChunks } from './order.js';

const sum: Recipe = (x) => sumOfChunks(x, isSingle(x), pairwiseSum);

/** The `Series` methods of polars. */
export const polars = {
  name: 'polars',
  isEngine: true,
  refusesBlocks: ['sum', 'mean', 'dot', 'product'],
  keepsSingle: ['sum', 'dot', 'product'],
  sum,
  mean: (x) => average(sumOfChunks(x, false, pairwiseSum), x),
  product: (x) => running(x, true, isSingle(x)),
  dot(x, y) {
    const products = roundedIf(isSingle(x) && isSingle(y), times(x, y));
    products.chunks = y.chunks !== undefined && y.chunks.length > 1 ? y.chunks : x.chunks;
    return sum(products);
  },
} as const satisfies Order;
