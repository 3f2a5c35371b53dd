import type { Order } from './order.js';
import { sequential } from './sequential.js';

/** DuckDB on one thread. */
export const duckdb = {
  name: 'duckdb',
  refusesBlocks: ['sum', 'mean'],
  sum: sequential.sum,
  mean: sequential.mean,
} as const satisfies Order;
