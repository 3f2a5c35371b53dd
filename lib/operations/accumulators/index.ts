export type { AccumulatorJSON } from './envelope.js';
export { type Amounts, ExactSum } from './exact-sum.js';
export { GroupedExactSum, type KeyedAmounts } from './grouped-exact-sum.js';
export type { GroupKey } from './stored-key.js';
