import { model, ORDERS } from '../models/reductions.mjs';
import { samebits } from '../support/samebits.mjs';

/** `[operation, options]` for every order of every reduction of one operand, and for those that have no order. */
export const UNARY_CALLS = [
  ...Object.entries(ORDERS)
    .filter(([operation]) => operation !== 'dot')
    .flatMap(([operation, orders]) => [[operation, {}], ...orders.slice(1).map((order) => [operation, { order }])]),
  ['norm', { p: 1 }],
  ['norm', { p: Infinity }],
  ...['min', 'max', 'argMin', 'argMax', 'count'].map((operation) => [operation, {}]),
];

export const titleOf = (operation, options) => `${operation} ${JSON.stringify(options)}`;

/** The check that the library gives on `input` what the model gives on `data`. */
export function againstModel(label, operation, options, input, data) {
  const run = () => samebits[operation](input, options);
  return [`${titleOf(operation, options)}, ${label}`, run, model[operation](data, options)];
}
