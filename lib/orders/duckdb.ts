import { roundRatio, roundToBits } from '../float.js';
import { countPresent, integerSum } from '../kernels/sliced/chains.js';
import { ElementType, isInteger, type Source } from '../kernels/source.js';
import type { Steps } from '../kernels/steps.js';
import type { Order } from './order.js';
import { sequential } from './sequential.js';

const LONG_DOUBLE_BITS = 64;

/** DuckDB's `avg` of integers, which works in x87 long double for every type but Int16. */
function meanOfTotal(total: bigint, count: number, type: ElementType): number {
  if (count === 0 || type === ElementType.Int16) return Number(total) / count;
  const [numerator, denominator] = roundToBits(total, 1n, LONG_DOUBLE_BITS);
  return roundRatio(...roundToBits(numerator, denominator * BigInt(count), LONG_DOUBLE_BITS));
}

function* integerMean(x: Source): Steps<number> {
  return meanOfTotal(yield* integerSum(x), yield* countPresent(x), x.type);
}

/** DuckDB on one thread. */
export const duckdb = {
  name: 'duckdb',
  isEngine: true,
  sum: sequential.sum,
  mean: (x) => (isInteger(x) ? integerMean(x) : sequential.mean(x)),
  groupSum: sequential.groupSum,
  groupMean: { ...sequential.groupMean, integerMean: meanOfTotal },
} as const satisfies Order;
