import { powerOfTwo } from '../float.js';
import { Term } from '../kernels/interface/reductions.js';
import { productsOf, termsOf } from '../kernels/sliced/terms.js';
import { tiledSum } from '../kernels/sliced/trees.js';
import { andThen, done } from '../kernels/steps.js';
import { average, type Order, type Recipe } from './order.js';
import { scaledSquares } from './scaling.js';

const sum: Recipe = (x) => tiledSum(termsOf(Term.Value, x));

/** Four accumulators within tiles, and a tree over the tiles, in double. */
export const tiled = {
  name: 'tiled',
  sum,
  mean: (x) => average(sum(x), x),
  dot: (x, y) => tiledSum(productsOf(x, y, false)),
  squaredNorm: (x) => tiledSum(termsOf(Term.Square, x)),
  normL1: (x) => tiledSum(termsOf(Term.Magnitude, x)),
  norm: (x) =>
    andThen(scaledSquares(x), ({ total, exponent }) =>
      done(Math.sqrt(total) * (exponent === 0 ? 1 : powerOfTwo(-exponent))),
    ),
} as const satisfies Order;
