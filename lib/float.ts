// Exact work on doubles. `**` and the like are avoided, because their last bit differs by platform.

const view = new DataView(new ArrayBuffer(8));

export const SMALLEST_NORMAL = 2.2250738585072014e-308;

const EXPONENT_BIAS = 1023;

// Filled on demand. A double that was stored in two halves is slow to read back at once.
const powers = new Float64Array(2 * (EXPONENT_BIAS + 1));

function keepPower(biased: number): number {
  view.setUint32(0, biased << 20);
  view.setUint32(4, 0);
  const power = view.getFloat64(0);
  powers[biased] = power;
  return power;
}

/** 2^exponent, for an exponent from −1022 to 1023. */
export function powerOfTwo(exponent: number): number {
  const biased = exponent + EXPONENT_BIAS;
  return powers[biased] || keepPower(biased);
}

export const LOWEST_NORMAL_EXPONENT = -1022;

/** x·2^exponent in two steps, for a power that may itself be no double. */
export function timesWidePower(x: number, exponent: number): number {
  const half = exponent >> 1;
  return x * powerOfTwo(half) * powerOfTwo(exponent - half);
}

const LARGEST_EXACT_SCALE = 22;

/** 10^scale, if a double holds it exactly. */
export function exactPowerOfTen(scale: number): number | undefined {
  return scale >= 0 && scale <= LARGEST_EXACT_SCALE ? Number(10n ** BigInt(scale)) : undefined;
}

/** ⌊log₂|x|⌋ of a normal number. */
export function exponentOf(x: number): number {
  view.setFloat64(0, x);
  return ((view.getUint16(0) >> 4) & 0x7ff) - EXPONENT_BIAS;
}

export function isNormal(x: number): boolean {
  return Math.abs(x) >= SMALLEST_NORMAL && Math.abs(x) < Infinity;
}

/** Rounds to Float32 when a step is computed in it. One rounding after a double operation gives the Float32 result. */
export function roundIf(single: boolean, x: number): number {
  return single ? Math.fround(x) : x;
}

export function bitLength(positive: bigint): number {
  const nearest = Number(positive);
  if (nearest === Infinity) {
    const digits = positive.toString(16);
    return 4 * digits.length - (Math.clz32(Number.parseInt(digits[0], 16)) - 28);
  }
  if (nearest === 0) return 0;
  const exponent = exponentOf(nearest);
  const wasCarried = nearest === powerOfTwo(exponent) && positive < nearest;
  return wasCarried ? exponent : exponent + 1;
}

/** A positive ratio as digits · 2^lastPlace, with at most `bits` digits, ties to even. */
function roundDigits(
  numerator: bigint,
  denominator: bigint,
  bits: number,
  leastPlace: number,
): [digits: bigint, lastPlace: number] {
  const estimate = bitLength(numerator) - bitLength(denominator);
  const below =
    estimate >= 0 ? numerator < denominator << BigInt(estimate) : numerator << BigInt(-estimate) < denominator;
  const lastPlace = Math.max(estimate - bits + (below ? 0 : 1), leastPlace);
  const dividend = lastPlace < 0 ? numerator << BigInt(-lastPlace) : numerator;
  const divisor = lastPlace > 0 ? denominator << BigInt(lastPlace) : denominator;
  const quotient = dividend / divisor;
  const twiceRemainder = 2n * (dividend - quotient * divisor);
  const up = twiceRemainder > divisor || (twiceRemainder === divisor && (quotient & 1n) === 1n);
  return [up ? quotient + 1n : quotient, lastPlace];
}

/** The nearest ratio that has so many significant bits. The denominator is positive. */
export function roundToBits(
  numerator: bigint,
  denominator: bigint,
  bits: number,
): [numerator: bigint, denominator: bigint] {
  if (numerator === 0n) return [0n, 1n];
  const sign = numerator < 0n ? -1n : 1n;
  const [digits, lastPlace] = roundDigits(sign * numerator, denominator, bits, -Infinity);
  return [(sign * digits) << BigInt(Math.max(lastPlace, 0)), 1n << BigInt(Math.max(-lastPlace, 0))];
}

const SAFE = BigInt(Number.MAX_SAFE_INTEGER);

/** numerator / denominator, rounded once with ties to even. The denominator is positive, and a zero numerator gives +0. */
export function roundRatio(numerator: bigint, denominator: bigint): number {
  if (numerator < 0n) return -roundRatio(-numerator, denominator);
  if (numerator <= SAFE && denominator <= SAFE) return Number(numerator) / Number(denominator);
  if (numerator === 0n) return 0;
  const [digits, lastPlace] = roundDigits(numerator, denominator, 53, -1074);
  if (lastPlace > 1023) return Infinity;
  const half = lastPlace >> 1;
  return Number(digits) * powerOfTwo(half) * powerOfTwo(lastPlace - half);
}

/** units / 10^scale / count, rounded once. */
export function roundDecimal(units: bigint, scale: number, count = 1): number {
  if (scale === 0) return roundRatio(units, BigInt(count));
  const power = 10n ** BigInt(Math.abs(scale));
  return scale < 0 ? roundRatio(units * power, BigInt(count)) : roundRatio(units, power * BigInt(count));
}

/** The powers of ten that are doubles. One product or quotient of a safe integer and one of these rounds correctly. */
export const POWERS_OF_TEN = [
  1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20,
  1e21, 1e22,
];
