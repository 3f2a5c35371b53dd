import { times } from '../kernels/formula.js';
import { running } from '../kernels/sliced/chains.js';
import { average, type Order, type Recipe } from './order.js';

const sum: Recipe = (x) => running(x, false, false);

/** Left to right from the identity, in double. */
export const sequential = {
  name: 'sequential',
  sum,
  mean: (x) => average(sum(x), x),
  dot: (x, y) => sum(times(x, y)),
  product: (x) => running(x, true, false),
  cumsum: {},
  groupSum: { step: 'running' },
  groupMean: { step: 'running' },
} as const satisfies Order;
