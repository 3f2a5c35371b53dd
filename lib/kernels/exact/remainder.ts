// The part of an exact total that two doubles cannot hold. Most totals have none.

import { bitLength } from '../../float.js';
import { addFractions, type Fraction, fractionOf, negated, ZERO } from './fraction.js';
import type { LeadingTerms } from './leading-terms.js';

// The digits span the last place of any product's error, and the first of any total of products.
const LOWEST_EXPONENT = -2336;
const DIGITS = 144;
// A remainder gets digits only once their memory is small beside that of the rows which it has seen.
const TERMS_WITHOUT_DIGITS = 32;
// A digit stays an exact integer for this many terms.
const TERMS_BETWEEN_CARRIES = 1 << 20;

// No digit, nor all those below it, reaches 2 to this power times its unit.
const DIGIT_BITS = 54;
const LEADING_DIGITS = 8;
const LEADING_BITS = 32 * LEADING_DIGITS;

// Copying a plain array is far quicker than making a typed one. With −0, V8 stores it as doubles.
const NO_DIGITS = Array.from({ length: DIGITS }, () => -0);

const view = new DataView(new ArrayBuffer(8));

export class Remainder {
  // These are counts, and not flags, so that a subtraction can undo an addition.
  positiveInfinities = 0;
  negativeInfinities = 0;
  nans = 0;
  private settled = ZERO;
  /** Worth Σ digits[k]·2^(32k + LOWEST_EXPONENT), and far quicker to add to than a bigint. */
  private digits: number[] | undefined = undefined;
  /** Each of the first terms, and its exponent. */
  private listed: number[] | undefined = undefined;
  private terms = 0;

  /** Adds x·2^exponent. */
  add(x: number, exponent: number): void {
    if (x === 0) return;
    if (!Number.isFinite(x)) {
      this.addRepeated(x, 1);
    } else if (++this.terms <= TERMS_WITHOUT_DIGITS) {
      this.listed ??= [];
      this.listed.push(x, exponent);
    } else {
      this.addToDigits(x, exponent);
      if (this.terms > TERMS_BETWEEN_CARRIES) this.finitePart();
    }
  }

  /** Adds `count` integers of 32 bits from `values[at]` on, lowest first. The exponent is a multiple of 32. */
  addDigits(values: Float64Array, at: number, count: number, exponent: number): void {
    const digits = this.ownDigits();
    const first = (exponent - LOWEST_EXPONENT) >> 5;
    for (let k = 0; k < count; k++) digits[first + k] += values[at + k];
    this.terms += count;
    if (this.terms > TERMS_BETWEEN_CARRIES) this.finitePart();
  }

  addRepeated(nonFinite: number, times: number): void {
    if (nonFinite > 0) this.positiveInfinities += times;
    else if (nonFinite < 0) this.negativeInfinities += times;
    else this.nans += times;
  }

  addFraction(value: Fraction): void {
    this.settled = addFractions(this.settled, value);
  }

  replaceFinitePart(value: Fraction): void {
    this.digits = this.listed = undefined;
    this.settled = value;
  }

  addNonFinite(positiveInfinities: number, negativeInfinities: number, nans: number): void {
    this.positiveInfinities += positiveInfinities;
    this.negativeInfinities += negativeInfinities;
    this.nans += nans;
  }

  mergeNonFinite(other: Remainder, sign: number): void {
    this.addNonFinite(sign * other.positiveInfinities, sign * other.negativeInfinities, sign * other.nans);
  }

  merge(other: Remainder, sign: number): void {
    this.mergeNonFinite(other, sign);
    this.addFraction(sign < 0 ? negated(other.finitePart()) : other.finitePart());
  }

  finitePart(): Fraction {
    const { listed = [] } = this;
    for (let t = 0; t < listed.length; t += 2) {
      if (this.digits === undefined) this.addFraction(fractionOf(listed[t], listed[t + 1]));
      else this.addToDigits(listed[t], listed[t + 1]);
    }
    const { digits } = this;
    if (digits !== undefined) {
      const first = digits.findIndex((digit) => digit !== 0);
      let units = 0n;
      for (let k = digits.findLastIndex((digit) => digit !== 0); k >= Math.max(first, 0); k--) {
        units = (units << 32n) + BigInt(digits[k]);
      }
      this.addFraction({ units, twos: -32 * first - LOWEST_EXPONENT, fives: 0 });
    }
    this.digits = this.listed = undefined;
    this.terms = 0;
    return this.settled;
  }

  /** Adds its leading terms to a list. */
  listTerms(terms: LeadingTerms): void {
    const { listed, digits, settled } = this;
    for (let t = 0; listed !== undefined && t < listed.length; t += 2) terms.push(listed[t], listed[t + 1]);
    for (let k = DIGITS - 1, taken = 0; digits !== undefined && k >= 0 && taken <= LEADING_DIGITS; k--) {
      if (digits[k] === 0) continue;
      if (taken++ < LEADING_DIGITS) terms.push(digits[k], 32 * k + LOWEST_EXPONENT);
      else terms.leaveOut(32 * k + LOWEST_EXPONENT + DIGIT_BITS);
    }
    if (this.hasNonFinite() || settled.fives !== 0) terms.leaveOut(Infinity);
    if (settled.units === 0n) return;
    const shift = Math.max(bitLength(settled.units < 0n ? -settled.units : settled.units) - LEADING_BITS, 0);
    if (shift > 0) terms.leaveOut(shift - settled.twos);
    for (let left = settled.units >> BigInt(shift); left !== 0n; left -= BigInt(Number(left))) {
      terms.push(Number(left), shift - settled.twos);
    }
  }

  hasNonFinite(): boolean {
    return this.positiveInfinities !== 0 || this.negativeInfinities !== 0 || this.nans !== 0;
  }

  /** The sum of the terms that are not finite, or 0 if there are none. A negative count stands for subtracted ones. */
  nonFinitePart(): number {
    if (this.nans !== 0) return Number.NaN;
    const positive = this.positiveInfinities === 0 ? 0 : this.positiveInfinities * Infinity;
    return this.negativeInfinities === 0 ? positive : positive - this.negativeInfinities * Infinity;
  }

  private ownDigits(): number[] {
    this.digits ??= NO_DIGITS.slice();
    return this.digits;
  }

  private addToDigits(x: number, exponent: number): void {
    const digits = this.ownDigits();
    view.setFloat64(0, x, true);
    const lower = view.getInt32(0, true);
    const head = view.getInt32(4, true);
    const field = (head >>> 20) & 0x7ff;
    const upper = (head & 0xfffff) | (field === 0 ? 0 : 0x100000);
    const place = Math.max(field, 1) - 1075 + exponent - LOWEST_EXPONENT;
    const k = place >> 5;
    const shift = place & 31;
    const sign = (head >> 31) | 1;
    digits[k] += sign * ((lower << shift) >>> 0);
    digits[k + 1] += sign * ((((lower >>> 1) >>> (31 - shift)) | (upper << shift)) >>> 0);
    digits[k + 2] += sign * ((upper >>> 1) >>> (31 - shift));
  }
}
