import type { Destination } from '../interface/vectors.js';
import type { Source } from '../source.js';
import { chain, type Steps, sliceLength } from '../steps.js';
import { vectorKernels } from '../vectors.js';

/** Stores every row of `x`, with 0 for nulls. */
export function evaluateInto(x: Source, to: Destination): Steps<void> {
  return chain(0, x.length, sliceLength(x, 2), (start, end) => vectorKernels(end - start).evaluate(x, start, end, to));
}
