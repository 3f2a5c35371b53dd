// Where an engine reduces the lines of a matrix otherwise than it would reduce each as a vector.

import { rangeError } from '../../errors.js';
import { running } from '../../kernels/sliced/chains.js';
import { isSingle } from '../../kernels/source.js';
import { numpy, numpy22, overCount, variance } from '../numpy.js';
import { type Order, type Recipe, squareRoot } from '../order.js';
import { pandas } from '../pandas.js';

const sum: Recipe = (x) => running(x, false, isSingle(x));

/** numpy adds one whole panel after another to its outputs, so each sum is a running sum. */
export const numpyAcrossPanels: Order = {
  ...numpy,
  sum,
  mean: (x) => overCount(sum(x), x),
  variance: (x, ddof) => variance(x, ddof, sum),
  std: (x, ddof) => squareRoot(variance(x, ddof, sum), isSingle(x)),
};

/** The order of each of `count` lines. `across` says that a line has one element in each panel. */
export function orderOfLines(order: Order, axis: 0 | 1, across: boolean, count: number): Order {
  // A DataFrame's other results depend on how it was built, and on whether it holds a NaN.
  if (order === pandas && (across || axis === 1)) {
    const received = `axis ${axis} of a ${across === (axis === 0) ? 'row' : 'column'}-major one, whose bits are not known`;
    throw rangeError('ERR_SAMEBITS_ORDER', 'the axis in the order "pandas"', '0, of a column-major matrix', received);
  }
  return across && count > 1 && (order === numpy || order === numpy22) ? numpyAcrossPanels : order;
}
