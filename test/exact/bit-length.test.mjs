import { expect, test } from 'vitest';
import { load } from '../support/samebits.mjs';

const { bitLength } = load('./dist/float.js');

test('the bits of an integer are counted rightly on both sides of each power of two', () => {
  expect(bitLength(0n)).toBe(0);
  for (let bits = 2n; bits < 1100n; bits++) {
    const power = 1n << bits;
    for (const integer of [power - 1n, power, power + 1n, power - (power >> 54n) - 1n, 3n * power - 1n])
      expect(bitLength(integer)).toBe(integer.toString(2).length);
  }
});
