// What one operation on doubles has lost to rounding. Neither result is finite if a step overflows.

const SPLITTER = 134217729;

/** From here up, the error of a product does not underflow. It is 2^−900. */
export const LEAST_SAFE_PRODUCT = 1.1830521861667747e-271;

/** a + b − sum, by Knuth's method. */
export function sumError(a: number, b: number, sum: number): number {
  const taken = sum - a;
  return a - (sum - taken) + (b - taken);
}

/** a·b − product, by Dekker's method. */
export function productError(a: number, b: number, product: number): number {
  const aHigh = a * SPLITTER - (a * SPLITTER - a);
  const bHigh = b * SPLITTER - (b * SPLITTER - b);
  const aLow = a - aHigh;
  const bLow = b - bHigh;
  return aHigh * bHigh - product + aHigh * bLow + aLow * bHigh + aLow * bLow;
}

const TINY = 1e-200;
const SLACK = 1e-12;

/** (high + low) / count, rounded once, or NaN in the rare case that doubles cannot decide it. */
export function quickQuotient(high: number, low: number, count: number): number {
  const sum = high + low;
  const tail = sumError(high, low, sum);
  const quotient = sum / count;
  if (tail === 0) return quotient;
  if (Math.abs(tail) < TINY) return Number.NaN;
  const product = quotient * count;
  const remainder = sum - product - productError(quotient, count, product);
  const left = remainder + tail;
  const correction = left / count;
  const isClear = quotient + correction * (1 - SLACK) === quotient + correction * (1 + SLACK);
  if (isClear) return quotient + correction;
  const isExact = sumError(remainder, tail, left) === 0 && productError(correction, count, left) === 0;
  return isExact ? quotient + correction : Number.NaN;
}
