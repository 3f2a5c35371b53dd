// The recipes that `four-accumulator` and Eigen's orders share. They compute in the element type, and never rescale.

import { Term } from '../kernels/interface/reductions.js';
import { type LaneRule, laneReduction } from '../kernels/sliced/lanes.js';
import { productsOf, termsOf } from '../kernels/sliced/terms.js';
import { isSingle } from '../kernels/source.js';
import { average, type Order, type Recipe, type Recipes, squareRoot } from './order.js';

export interface LaneRules {
  readonly vector: LaneRule;
  readonly block: LaneRule;
  readonly dot: LaneRule;
}

export function laneRecipes(rules: LaneRules): Omit<Recipes, 'variance' | 'std'> & Pick<Order, 'keepsSingle'> {
  const reducing =
    (term: Term): Recipe =>
    (x) =>
      laneReduction(termsOf(term, x), x.panelLength === 0 ? rules.vector : rules.block, isSingle(x));
  const sum = reducing(Term.Value);
  const squaredNorm = reducing(Term.Square);
  return {
    keepsSingle: ['sum', 'mean', 'product', 'dot', 'squaredNorm', 'norm'],
    sum,
    mean: (x) => average(sum(x), x, isSingle(x)),
    product: reducing(Term.Factor),
    squaredNorm,
    norm: (x) => squareRoot(squaredNorm(x), isSingle(x)),
    normL1: reducing(Term.Magnitude),
    dot(x, y) {
      const single = isSingle(x) && isSingle(y);
      return laneReduction(productsOf(x, y, single), rules.dot, single);
    },
  };
}
