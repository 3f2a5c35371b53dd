import { Decimal, ZERO } from '../../../audit/decimal.js';
import { SAFE_DIGITS } from '../../../audit/numbers.js';
import { UnitTotals } from '../../../audit/unit-totals.js';
import { nearestDouble } from './nearest-double.js';
import { LONGEST_NUMBER } from './spelling.js';

const [SPACE, PLUS, MINUS, DIGIT_0, LOWER_E] = Array.from(' +-0e', (character) => character.charCodeAt(0));
const LOWER_CASE_BIT = 0x20;
const LARGEST_EXPONENT = 999;

/**
 * Scans numbers as programs write them: a sign, digits, one decimal mark and an exponent. Nearly every cell takes this
 * path alone, so it reads each character once and leaves its findings in fields instead of allocating.
 */
export class PlainNumber {
  /** The nearest double. */
  value = 0;
  hasMark = false;
  /** Whether it is digits alone, with no mark and no exponent. */
  isInteger = false;
  /** Whether its mark could be a thousands separator, as in 1.234. */
  couldBeGrouped = false;
  /** Whether it has more digits than a double always holds. */
  isLong = false;
  /** The number is `high` × 10^−`highScale` + `low` × 10^−`scale`, unless it has too many digits for the two. */
  high = 0;
  highScale = 0;
  low = 0;
  scale = 0;
  private text = '';

  scan(text: string, mark: number): boolean {
    let end = text.length;
    if (end > LONGEST_NUMBER) return false;
    while (end > 0 && isPadding(text.charCodeAt(end - 1))) end--;
    let at = 0;
    while (at < end && text.charCodeAt(at) === SPACE) at++;
    if (at === end) return false;
    const sign = text.charCodeAt(at);
    if (sign === MINUS || sign === PLUS) at++;

    const start = at;
    let markAt = -1;
    let digits = 0;
    let high = 0;
    let low = 0;
    for (; at < end; at++) {
      const code = text.charCodeAt(at);
      const digit = code - DIGIT_0;
      if (digit >>> 0 <= 9) {
        if (digits++ < SAFE_DIGITS) high = high * 10 + digit;
        else low = low * 10 + digit;
      } else if (code === mark && markAt < 0) markAt = at;
      else break;
    }
    if (digits === 0) return false;
    const places = markAt < 0 ? 0 : at - markAt - 1;
    const hasExponent = at < end;
    const exponent = hasExponent ? exponentOf(text, at, end) : 0;
    if (exponent === undefined) return false;

    const scale = places - exponent;
    const factor = sign === MINUS ? -1 : 1;
    const lowDigits = digits > SAFE_DIGITS ? digits - SAFE_DIGITS : 0;
    this.hasMark = markAt >= 0;
    this.isInteger = markAt < 0 && !hasExponent;
    this.couldBeGrouped =
      !hasExponent && places === 3 && digits > 3 && digits <= 6 && text.charCodeAt(start) !== DIGIT_0;
    this.isLong = lowDigits > 0;
    this.high = factor * high;
    this.highScale = scale - lowDigits;
    this.low = factor * low;
    this.scale = scale;
    this.text = text;
    const magnitude = nearestDouble(high, low, lowDigits, scale);
    this.value = Number.isNaN(magnitude) ? Number(text.replace(',', '.')) : factor * magnitude;
    return true;
  }

  /** Every digit of the number. */
  decimal(): Decimal {
    return Decimal.parse(this.text.trim().replace(',', '.'));
  }
}

function isPadding(code: number): boolean {
  return code === SPACE || code === 0x0d;
}

function exponentOf(text: string, start: number, end: number): number | undefined {
  if ((text.charCodeAt(start) | LOWER_CASE_BIT) !== LOWER_E) return undefined;
  const sign = text.charCodeAt(start + 1);
  let at = sign === MINUS || sign === PLUS ? start + 2 : start + 1;
  if (at >= end) return undefined;
  let exponent = 0;
  for (; at < end; at++) {
    const digit = text.charCodeAt(at) - DIGIT_0;
    exponent = exponent * 10 + digit;
    if (digit >>> 0 > 9 || exponent > LARGEST_EXPONENT) return undefined;
  }
  return sign === MINUS ? 0 - exponent : exponent;
}

const LOWEST_SCALE = -32;

/** The exact total of scanned numbers, kept as one integer for each number of decimal places. */
export class WrittenTotal {
  private readonly byScale = new UnitTotals();
  private largestScale = LOWEST_SCALE;
  private rest = ZERO;

  add(number: PlainNumber): void {
    const { scale, highScale } = number;
    if (highScale < LOWEST_SCALE || scale - highScale > SAFE_DIGITS) {
      this.rest = this.rest.plus(number.decimal());
      return;
    }
    if (scale > this.largestScale) this.largestScale = scale;
    this.byScale.add(highScale - LOWEST_SCALE, number.high);
    if (number.isLong) this.byScale.add(scale - LOWEST_SCALE, number.low);
  }

  value(): Decimal {
    let total = this.rest;
    for (let scale = LOWEST_SCALE; scale <= this.largestScale; scale++) {
      const units = this.byScale.get(scale - LOWEST_SCALE);
      if (units !== 0n || scale === this.largestScale) total = total.plus(new Decimal(units, scale));
    }
    return total;
  }
}
