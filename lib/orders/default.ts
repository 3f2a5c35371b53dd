import { dotRedoneBy, redoneBy, unlessAnyUnbounded, unlessItStands } from '../recipes/overflow.js';
import { unbounded } from '../recipes/unbounded-product.js';
import { exactWhereRounded, groupsExactWhereRounded } from '../recipes/wide-spread.js';
import { exact } from './exact.js';
import { kahan } from './kahan.js';
import type { Offers, Order } from './order.js';
import { pairwise } from './pairwise.js';
import { sequential } from './sequential.js';
import { tiled } from './tiled.js';
import { twoPass } from './two-pass.js';

const SURE_TO_OVERFLOW_SQUARED = 1.35e154;

/** What a call that names no order is redone by if its result is not finite. */
export const REDOES = {
  sum: unlessItStands(exact.sum),
  mean: unlessItStands(exact.mean),
  dot: unlessAnyUnbounded(exact.dot),
  squaredNorm: unlessItStands(exact.squaredNorm, SURE_TO_OVERFLOW_SQUARED),
  normL1: unlessItStands(exact.normL1),
};

/** What a call that names no order follows. It is not in the table. */
export const byDefault: Order & Offers = {
  name: 'default',
  takesAnyP: true,
  sum: redoneBy(REDOES.sum, pairwise.sum),
  mean: redoneBy(REDOES.mean, pairwise.mean),
  product: unbounded(sequential.product),
  dot: dotRedoneBy(REDOES.dot, tiled.dot),
  squaredNorm: redoneBy(REDOES.squaredNorm, tiled.squaredNorm),
  norm: tiled.norm,
  normL1: redoneBy(REDOES.normL1, tiled.normL1),
  variance: exactWhereRounded('variance', twoPass.variance),
  std: exactWhereRounded('std', twoPass.std),
  cumsum: { ...sequential.cumsum, redoesOverflow: true },
  rollingTotal: exact.rollingTotal,
  rolling: exact.rolling,
  groupCumsum: exact.groupCumsum,
  groupSum: { ...kahan.groupSum, redoesOverflow: true },
  groupMean: { ...kahan.groupMean, redoesOverflow: true },
  groupVariance: groupsExactWhereRounded(twoPass.groupVariance),
};
