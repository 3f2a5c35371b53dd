import { evaluate } from '../js/evaluate.js';
import { programOf } from '../program.js';
import { checkHolds } from '../source.js';
import { call, kernel, kernels } from './call.js';

/** Stores the rows, with 0 for nulls. `start` is a multiple of 8. */
export const evaluateKernel = kernel(
  evaluate,
  (x, start, end, { type, values, validity, streaming }) => {
    call.begin().number(start).number(end).program(programOf(x), start, end);
    checkHolds(values, end, 'out');
    call.number(type).flag(streaming).buffer(values).optionalBuffer(validity).run(kernels.evaluate);
  },
  { others: 80 },
);
