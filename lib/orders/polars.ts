import { roundedIf, times } from '../kernels/formula.js';
import { pairwiseSum } from '../kernels/sliced/trees.js';
import { ElementType, isInteger, isSingle, type Source } from '../kernels/source.js';
import { andThen } from '../kernels/steps.js';
import { average, type Order, type Recipe, sumOfChunks } from './order.js';
import { checkProductsFit, engineProduct } from './wrapping.js';

const sum: Recipe = (x) => sumOfChunks(x, isSingle(x), pairwiseSum);

/** polars casts such an operand to Float32 when the other is one. */
function fitsSingle(x: Source): boolean {
  return isSingle(x) || (isInteger(x) && x.type <= ElementType.Uint16);
}

/** The `Series` methods of polars, and the compensated path of its `group_by`. */
export const polars = {
  name: 'polars',
  isEngine: true,
  keepsSingle: ['sum', 'dot', 'product'],
  sum,
  mean: (x) => average(sumOfChunks(x, false, pairwiseSum), x),
  product: engineProduct,
  dot(x, y) {
    const products = roundedIf((isSingle(x) || isSingle(y)) && fitsSingle(x) && fitsSingle(y), times(x, y));
    products.chunks = y.chunks !== undefined && y.chunks.length > 1 ? y.chunks : x.chunks;
    return isInteger(x) && isInteger(y)
      ? andThen(checkProductsFit(products, x, y), () => sum(products))
      : sum(products);
  },
  cumsum: { single: 'outputs' },
  groupSum: { step: 'compensated', single: 'steps', keepsLoneRow: true },
  groupMean: { step: 'compensated', single: 'outputs', keepsLoneRow: true },
} as const satisfies Order;
