import { pairwiseSum } from '../kernels/sliced/trees.js';
import { average, type Order, type Recipe } from './order.js';

const sum: Recipe = (x) => pairwiseSum(x, 0, x.length, false);

/** polars' tree over the whole input, in double. */
export const pairwise = { name: 'pairwise', sum, mean: (x) => average(sum(x), x) } as const satisfies Order;
