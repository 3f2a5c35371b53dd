import { compensatedSum } from '../kernels/sliced/chains.js';
import { average, type Order } from './order.js';

/** The compensated step of polars' group sum, in double. */
export const kahan = {
  name: 'kahan',
  sum: compensatedSum,
  mean: (x) => average(compensatedSum(x), x),
  groupSum: { step: 'compensated' },
  groupMean: { step: 'compensated' },
} as const satisfies Order;
