import { arrowSum } from '../kernels/sliced/trees.js';
import { average, type Order, type Recipe, sumOfChunks } from './order.js';

const sum: Recipe = (x) => sumOfChunks(x, false, arrowSum);

/** Arrow's compute functions, as in `pyarrow.compute`. */
export const arrow = {
  name: 'arrow',
  isEngine: true,
  sum,
  mean: (x) => average(sum(x), x),
} as const satisfies Order;
