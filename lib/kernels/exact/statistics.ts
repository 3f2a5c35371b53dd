// The exact statistics: which totals each needs, and its true value from them, rounded once.

import {
  addFractions,
  type Fraction,
  fractionOf,
  multiplyFractions,
  negated,
  roundQuotient,
  roundRootOfQuotient,
} from './fraction.js';
import type { Total } from './total.js';

/** A total of the rows of x or y, or of their products. Weights are y. */
export type Moment = 'x' | 'y' | 'xy' | 'xx' | 'yy';

export const MOMENTS = {
  sum: ['x'],
  mean: ['x'],
  weightedMean: ['y', 'xy'],
  variance: ['x', 'xx'],
  std: ['x', 'xx'],
  covariance: ['x', 'y', 'xy'],
  correlation: ['x', 'y', 'xy', 'xx', 'yy'],
} as const satisfies Record<string, readonly Moment[]>;

export type Statistic = keyof typeof MOMENTS;

/** n·Σxy − Σx·Σy */
function comoment(x: Total, y: Total, products: Total): Fraction {
  const scaled = multiplyFractions(fractionOf(products.count), products.finitePart());
  const first = x.finitePart();
  return addFractions(scaled, negated(multiplyFractions(first, y === x ? first : y.finitePart())));
}

/** n·(n − ddof) */
function divisorOf(count: number, ddof: number): Fraction {
  return multiplyFractions(fractionOf(count), addFractions(fractionOf(count), fractionOf(-ddof)));
}

function weightedMean([weights, products]: readonly Total[]): number {
  const weight = weights.finitePart();
  if (weights.nonFinitePart() !== 0 || weight.units === 0n) return Number.NaN;
  const nonFinite = products.nonFinitePart();
  if (nonFinite !== 0) return weight.units < 0n ? -nonFinite : nonFinite;
  return roundQuotient(products.finitePart(), weight);
}

function correlation([x, y, products, xSquares, ySquares]: readonly Total[]): number {
  const spreads = multiplyFractions(comoment(x, x, xSquares), comoment(y, y, ySquares));
  if (spreads.units <= 0n) return Number.NaN;
  const shared = comoment(x, y, products);
  const magnitude = roundRootOfQuotient(multiplyFractions(shared, shared), spreads);
  return shared.units < 0n ? -magnitude : magnitude;
}

/** `totals` are the statistic's MOMENTS. */
export function exactStatistic(statistic: Statistic, totals: readonly Total[], ddof: number): number {
  const [first, second, third] = totals;
  if (statistic === 'sum') return first.rounded();
  if (statistic === 'mean') return first.mean();
  if (statistic === 'weightedMean') return weightedMean(totals);
  if (first.count <= 0 || totals.some((total) => total.nonFinitePart() !== 0)) return Number.NaN;
  if (statistic === 'correlation') return correlation(totals);
  if (first.count <= ddof) return Number.NaN;
  const divisor = divisorOf(first.count, ddof);
  if (statistic === 'covariance') return roundQuotient(comoment(first, second, third), divisor);
  const spread = comoment(first, first, second);
  // Only totals that no rows have, from a subtraction or from forged bytes, give a negative one.
  if (spread.units < 0n) return Number.NaN;
  return statistic === 'std' ? roundRootOfQuotient(spread, divisor) : roundQuotient(spread, divisor);
}
