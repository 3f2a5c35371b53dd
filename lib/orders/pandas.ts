import { Recovery } from '../kernels/interface/groups.js';
import { countPresent } from '../kernels/sliced/chains.js';
import { numpySum } from '../kernels/sliced/trees.js';
import { isSingle, type Source } from '../kernels/source.js';
import type { Steps } from '../kernels/steps.js';
import { bufferedSum, overCount, squaredDeviations, wholeSum } from './numpy.js';
import { average, type Order, squareRoot } from './order.js';

function* variance(x: Source, ddof: number): Steps<number> {
  // pandas converts integers to doubles first, so only Float32 goes through the buffer.
  const total = yield* isSingle(x) ? bufferedSum(x, false) : numpySum(x, 0, x.length, false);
  const mean = total / (yield* countPresent(x));
  return yield* overCount(wholeSum(squaredDeviations(x, mean, false)), x, ddof);
}

/** A pandas Series that a numpy array backs, without bottleneck. */
export const pandas = {
  name: 'pandas',
  isEngine: true,
  nanIsNull: true,
  keepsSingle: ['sum', 'mean', 'variance', 'std'],
  sum: wholeSum,
  mean: (x) => average(wholeSum(x), x, isSingle(x)),
  variance,
  std: (x, ddof) => squareRoot(variance(x, ddof), isSingle(x)),
  cumsum: { initial: -0, single: 'steps' },
  groupSum: { step: 'compensated', single: 'steps', recovery: Recovery.Reset },
  groupMean: { step: 'compensated', single: 'steps', recovery: Recovery.ResetNaN },
} as const satisfies Order;
