// The way from a name to the recipe of a group's sum or mean.

import type { GroupRecipe, Order } from './order.js';
import { findOrder, type OrderOf } from './table.js';

/** The names of the orders of a group's `sum` and `mean`. */
export type GroupOrderName = OrderOf<'groupSum'>;

const OFFERS = { sum: 'groupSum', mean: 'groupMean' } as const;
const TITLES = { sum: 'a group sum', mean: 'a group mean' };

/** Throws, listing the orders, if there is none of that name. */
export function findGroupOrder(operation: 'sum' | 'mean', name: unknown): { order: Order; recipe: GroupRecipe } {
  const offer = OFFERS[operation];
  const order = findOrder(offer, name, TITLES[operation]);
  return { order, recipe: order[offer] };
}
