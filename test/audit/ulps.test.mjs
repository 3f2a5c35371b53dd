import { expect, it } from 'vitest';
import { expectError } from '../support/errors.mjs';
import { load } from '../support/samebits.mjs';

const { ulpDistance } = load('samebits/audit');

it.each([
  [1, 1, 0],
  [0.1 + 0.2, 0.3, 1],
  [1 - 2 ** -53, 1 + 2 ** -52, 2],
  [1, 2, 2 ** 52],
  [0, -0, 0],
  [-Number.MIN_VALUE, Number.MIN_VALUE, 2],
  [-1, -1 - 2 ** -52, 1],
  [Number.MAX_VALUE, Infinity, 1],
  [NaN, NaN, 0],
  [NaN, 1, NaN],
])('%d and %d are %d ulps apart, either way round', (a, b, distance) => {
  expect([ulpDistance(a, b), ulpDistance(b, a)]).toEqual([distance, distance]);
});

it('takes only numbers', () => {
  expectError(() => ulpDistance('1', 1), TypeError, 'a to be a number');
  expectError(() => ulpDistance(1), TypeError, 'b to be a number');
});
