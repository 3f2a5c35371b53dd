export type { AccumulatorJSON } from './envelope.js';
export { type Amounts, ExactSum } from './exact-sum.js';
