// The numbers that sums and products of doubles, integers and decimals can be.

import { bitLength, powerOfTwo, roundRatio } from '../../float.js';

/** units / (2^twos · 5^fives). Either exponent may be negative. */
export interface Fraction {
  readonly units: bigint;
  readonly twos: number;
  readonly fives: number;
}

export const ZERO: Fraction = { units: 0n, twos: 0, fives: 0 };
export const ONE: Fraction = { units: 1n, twos: 0, fives: 0 };

const view = new DataView(new ArrayBuffer(8));

/** x·2^exponent, for a finite x. */
export function fractionOf(x: number, exponent = 0): Fraction {
  if (x === 0) return ZERO;
  view.setFloat64(0, x);
  const upper = view.getUint32(0);
  const field = (upper >>> 20) & 0x7ff;
  const mantissa = ((upper & 0xfffff) + (field === 0 ? 0 : 0x100000)) * 0x100000000 + view.getUint32(4);
  return { units: BigInt(x < 0 ? -mantissa : mantissa), twos: 1075 - Math.max(field, 1) - exponent, fives: 0 };
}

/** Multiplies by the powers whose exponents are positive. */
function raise(units: bigint, twos: number, fives: number): bigint {
  const shifted = twos > 0 ? units << BigInt(twos) : units;
  return fives > 0 ? shifted * 5n ** BigInt(fives) : shifted;
}

export function addFractions(a: Fraction, b: Fraction): Fraction {
  if (a.units === 0n) return b;
  if (b.units === 0n) return a;
  return {
    units: raise(a.units, b.twos - a.twos, b.fives - a.fives) + raise(b.units, a.twos - b.twos, a.fives - b.fives),
    twos: Math.max(a.twos, b.twos),
    fives: Math.max(a.fives, b.fives),
  };
}

export function multiplyFractions(a: Fraction, b: Fraction): Fraction {
  return { units: a.units * b.units, twos: a.twos + b.twos, fives: a.fives + b.fives };
}

export function negated({ units, twos, fives }: Fraction): Fraction {
  return { units: -units, twos, fives };
}

/** Times 2^exponent / 10^scale. */
export function rescaled({ units, twos, fives }: Fraction, exponent: number, scale: number): Fraction {
  return { units, twos: twos - exponent + scale, fives: fives + scale };
}

function trailingZeros(nonZero: bigint): number {
  for (let zeros = 0, rest = nonZero; ; zeros += 32, rest >>= 32n) {
    const word = Number(BigInt.asIntN(32, rest));
    if (word !== 0) return zeros + 31 - Math.clz32(word & -word);
  }
}

/** The one form of a value in which no exponent is negative and nothing cancels. */
export function inLowestTerms(value: Fraction): Fraction {
  if (value.units === 0n) return ZERO;
  let units = raise(value.units, -value.twos, -value.fives);
  let fives = Math.max(value.fives, 0);
  for (; fives > 0 && units % 5n === 0n; fives--) units /= 5n;
  const twos = Math.max(value.twos - trailingZeros(value.units), 0);
  return { units: value.twos > twos ? units >> BigInt(value.twos - twos) : units, twos, fives };
}

// A whole number over a power of two up to this, either way, is never subnormal.
const WIDEST_PLAIN_TWOS = 1000;

/** The value over a positive count, rounded once. */
export function roundFraction({ units, twos, fives }: Fraction, count = 1): number {
  if (count === 1 && fives === 0 && Math.abs(twos) <= WIDEST_PLAIN_TWOS) {
    const nearest = Number(units);
    if (Number.isFinite(nearest)) return nearest * powerOfTwo(-twos);
  }
  return roundRatio(raise(units, -twos, -fives), raise(BigInt(count), twos, fives));
}

/** a / b as two integers, the second of them positive. */
function ratioOf(a: Fraction, b: Fraction): [numerator: bigint, denominator: bigint] {
  const sign = b.units < 0n ? -1n : 1n;
  const [twos, fives] = [b.twos - a.twos, b.fives - a.fives];
  return [raise(sign * a.units, twos, fives), raise(sign * b.units, -twos, -fives)];
}

/** a / b, rounded once. b is not zero. */
export function roundQuotient(a: Fraction, b: Fraction): number {
  return roundRatio(...ratioOf(a, b));
}

// The root then has over 56 bits, so that no rounding boundary lies between two neighbouring integers.
const RADICAND_BITS = 124;

/** The square root of a value that is not negative, rounded once. */
export function roundSquareRoot(value: Fraction): number {
  return roundRootOfQuotient(value, ONE);
}

/** The same for a / b. */
export function roundRootOfQuotient(a: Fraction, b: Fraction): number {
  if (a.units === 0n) return 0;
  const [numerator, denominator] = ratioOf(a, b);
  const shift = (RADICAND_BITS - bitLength(numerator) + bitLength(denominator)) >> 1;
  const dividend = raise(numerator, 2 * shift, 0);
  const divisor = raise(denominator, -2 * shift, 0);
  const radicand = dividend / divisor;
  // One step of Newton's method from a double's 52 bits is the integer root, or one more.
  let root = BigInt(Math.sqrt(Number(radicand)));
  root = (root + radicand / root) >> 1n;
  if (root * root > radicand) root -= 1n;
  const isExact = root * root * divisor === dividend;
  return roundFraction({ units: 2n * root + (isExact ? 0n : 1n), twos: shift + 1, fives: 0 });
}
