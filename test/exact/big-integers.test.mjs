import { expect, it } from 'vitest';
import { load } from '../support/samebits.mjs';

const { bitLength, roundRatio } = load('./dist/float.js');
const { roundFraction } = load('./dist/kernels/exact/fraction.js');

it('counts the bits of an integer on both sides of each power of two', () => {
  expect(bitLength(0n)).toBe(0);
  for (let bits = 2n; bits < 1100n; bits++) {
    const power = 1n << bits;
    for (const integer of [power - 1n, power, power + 1n, power - (power >> 54n) - 1n, 3n * power - 1n])
      expect(bitLength(integer)).toBe(integer.toString(2).length);
  }
});

it('rounds an integer over a power of two as it does any ratio, at ties and at both ends of the range', () => {
  for (const bits of [54n, 55n, 107n, 1023n, 1024n, 1100n]) {
    const tie = (1n << bits) - (1n << (bits - 54n));
    for (const units of [0n, 1n, tie - 1n, tie, tie + 1n, -tie, 1n - tie, tie - (1n << (bits - 53n))]) {
      for (const twos of [-1001, -1000, -970, -969, 0, 1, 1000, 1001, 1076, 1077, 1129, 2046]) {
        const power = 1n << BigInt(Math.abs(twos));
        const expected = twos < 0 ? roundRatio(units * power, 1n) : roundRatio(units, power);
        expect(roundFraction({ units, twos, fives: 0 })).toBe(expected);
      }
    }
  }
});
