// The orders of a group's sum and mean.

import { Recovery } from '../kernels/interface/groups.js';
import type { ElementType } from '../kernels/source.js';
import { checkChoice } from '../options.js';
import { duckdb, duckdbIntegerMean } from './duckdb.js';
import { exact } from './exact.js';
import { kahan } from './kahan.js';
import type { Order } from './order.js';
import { pandas } from './pandas.js';
import { polars } from './polars.js';
import { sequential } from './sequential.js';

/** How an order totals one group of floats. A mean is that total over the count. */
export interface GroupRecipe {
  readonly step: 'running' | 'compensated' | 'exact';
  /** Of a compensated step. The default is Keep. */
  readonly recovery?: Recovery;
  /** What is Float32 when the input is: the result alone, or every step too. */
  readonly single?: 'result' | 'steps';
  /** Whether a group of one row is that row, so that −0 stays −0. */
  readonly keepsLoneRow?: boolean;
}

export interface GroupOrder {
  readonly order: Order;
  readonly sum: GroupRecipe;
  readonly mean: GroupRecipe;
  /** Of an engine that starts from the exact total. Other engines follow `mean`, on the integers as doubles. */
  readonly integerMean?: (total: bigint, count: number, type: ElementType) => number;
}

export const COMPENSATED: GroupRecipe = { step: 'compensated' };
const RUNNING: GroupRecipe = { step: 'running' };
const EXACT: GroupRecipe = { step: 'exact' };

const TABLE = [
  { order: kahan, sum: COMPENSATED, mean: COMPENSATED },
  { order: exact, sum: EXACT, mean: EXACT },
  { order: sequential, sum: RUNNING, mean: RUNNING },
  {
    order: polars,
    sum: { step: 'compensated', single: 'steps', keepsLoneRow: true },
    mean: { step: 'compensated', single: 'result', keepsLoneRow: true },
  },
  {
    order: pandas,
    sum: { step: 'compensated', single: 'steps', recovery: Recovery.Reset },
    mean: { step: 'compensated', single: 'steps', recovery: Recovery.ResetNaN },
  },
  { order: duckdb, sum: RUNNING, mean: RUNNING, integerMean: duckdbIntegerMean },
] as const satisfies readonly GroupOrder[];

/** The names of the orders of a group's `sum` and `mean`. */
export type GroupOrderName = (typeof TABLE)[number]['order']['name'];

export const GROUP_ORDERS: readonly GroupOrderName[] = TABLE.map(({ order }) => order.name);

/** Throws, listing the orders, if there is none of that name. */
export function findGroupOrder(operation: 'sum' | 'mean', name: unknown): GroupOrder {
  return TABLE[
    GROUP_ORDERS.indexOf(checkChoice(`the order of a group ${operation}`, name, GROUP_ORDERS, 'ERR_SAMEBITS_ORDER'))
  ];
}
