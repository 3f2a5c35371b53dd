import { POWERS_OF_TEN } from '../../../audit/numbers.js';
import { productError } from '../../../kernels/exact/error-free.js';

/** Far more than the relative error of the correction below, which is a few times 2⁻⁵³. */
const DOUBT = 2 ** -30;
/** With more, the error of `high` × 10^`lowDigits`, plus `low`, could itself be rounded. */
const MOST_LOW_DIGITS = 12;

/**
 * The double nearest to (`high` × 10^`lowDigits` + `low`) / 10^`scale`, or NaN where that is not certain. It spares most
 * cells a call of `Number`, which would take longer than all the rest of their reading.
 */
export function nearestDouble(high: number, low: number, lowDigits: number, scale: number): number {
  if (scale < 0 || scale >= POWERS_OF_TEN.length || lowDigits > MOST_LOW_DIGITS) return Number.NaN;
  const divisor = POWERS_OF_TEN[scale];
  if (lowDigits === 0) return high / divisor;
  // The dividend is `head` + `tail`, without error.
  const shifted = high * POWERS_OF_TEN[lowDigits];
  const rest = productError(high, POWERS_OF_TEN[lowDigits], shifted) + low;
  const head = shifted + rest;
  const tail = rest - (head - shifted);
  const quotient = head / divisor;
  const product = quotient * divisor;
  const correction = (head - product - productError(quotient, divisor, product) + tail) / divisor;
  const value = quotient + correction * (1 + DOUBT);
  return value === quotient + correction * (1 - DOUBT) ? value : Number.NaN;
}
