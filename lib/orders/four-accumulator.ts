import { BALANCED_MERGE } from '../kernels/js/lanes.js';
import type { LaneRule } from '../kernels/sliced/lanes.js';
import { laneRecipes } from './lane-recipes.js';
import type { Order } from './order.js';

export const FOUR_ACCUMULATORS: LaneRule = {
  packetBytes: 32,
  accumulators: 4,
  merge: BALANCED_MERGE,
  leftoversLast: false,
};

/** Four accumulators of 32 bytes on every CPU, in the element type. */
export const fourAccumulator = {
  name: 'four-accumulator',
  ...laneRecipes({ vector: FOUR_ACCUMULATORS, block: FOUR_ACCUMULATORS, dot: FOUR_ACCUMULATORS }),
} as const satisfies Order;
