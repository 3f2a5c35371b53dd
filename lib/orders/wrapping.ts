// polars and numpy multiply integers as integers, which wrap. Doubles give their results only while nothing does, and
// beyond that the engine's name is refused.

import { rangeError } from '../errors.js';
import { magnitudes } from '../kernels/formula.js';
import { running } from '../kernels/sliced/chains.js';
import { pairwiseSum } from '../kernels/sliced/trees.js';
import { isInteger, isSingle, type Source } from '../kernels/source.js';
import { andThen, done, type Steps } from '../kernels/steps.js';
import { largestMagnitude } from './p-norm.js';

/** By ElementType. */
const LARGEST = [
  0,
  0,
  127,
  255,
  32767,
  65535,
  2147483647,
  4294967295,
  Number.MAX_SAFE_INTEGER,
  Number.MAX_SAFE_INTEGER,
  1,
];
const NARROWEST_TOTAL = 2147483647;

function checkFits(magnitude: number, largest: number): void {
  if (magnitude <= largest) return;
  const expected = `at most ${largest} in an engine's order, whose integers would wrap (the default order uses doubles)`;
  throw rangeError('ERR_SAMEBITS_OVERFLOW', 'a result from integers', expected, magnitude);
}

/** Left to right in the element type. */
export function engineProduct(x: Source): Steps<number> {
  return andThen(running(x, true, isSingle(x)), (product) => {
    if (!isInteger(x)) return done(product);
    checkFits(Math.abs(product), Number.MAX_SAFE_INTEGER);
    // An integer zero has no sign.
    return done(product + 0);
  });
}

/** Throws unless each product of x and y fits the wider of their types, and their sum fits its accumulator. */
export function* checkProductsFit(products: Source, x: Source, y: Source): Steps<void> {
  const largest = Math.max(LARGEST[x.type], LARGEST[y.type]);
  checkFits(yield* largestMagnitude(products), largest);
  checkFits(yield* pairwiseSum(magnitudes(products), 0, products.length, false), Math.max(largest, NARROWEST_TOTAL));
}
