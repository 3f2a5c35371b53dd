import { rangeError } from '../errors.js';
import { Decimal } from './decimal.js';

const SINGLE_DIGITS = 9;
const DOUBLE_DIGITS = 17;

/**
 * Whether digits stand for their nearest double. Those of a long integer or decimal do only if they are the double's own,
 * as far as they go: 9007199254740993 is not a way to write 2⁵³.
 */
function namesDouble(digits: Decimal, nearest: number): boolean {
  const written = String(digits.units).replace('-', '');
  const significant = written.replace(/0+$/, '').length;
  if (digits.scale !== 0 && significant <= DOUBLE_DIGITS) return true;
  return Decimal.exact(nearest).roundsTo(digits, digits.scale - (written.length - significant));
}

/** The number that Python and Rust print for a Float32: the fewest digits that tell it from its neighbours. */
function printedSingle(value: number): number {
  for (let digits = 1; digits < SINGLE_DIGITS; digits++) {
    const printed = Number(value.toPrecision(digits));
    if (Math.fround(printed) === value) return printed;
  }
  return Number(value.toPrecision(SINGLE_DIGITS));
}

/** A total as someone gave it, and the results that it can stand for. */
export class Reported {
  /** The nearest double. */
  readonly value: number;
  /** How far rounding to `decimals` places can have moved it. */
  readonly slack: number;
  /** Absent for the infinities and NaN. */
  readonly digits?: Decimal;

  constructor(
    total: number | Decimal,
    readonly decimals?: number,
  ) {
    this.value = typeof total === 'number' ? total : total.toNumber();
    if (typeof total !== 'number') this.digits = total;
    else if (Number.isFinite(total)) this.digits = Decimal.shortest(total);
    this.slack = decimals === undefined ? 0 : new Decimal(5n, decimals + 1).toNumber();
    if (decimals === undefined || !this.digits || this.digits.trimmed().scale <= decimals) return;
    const places = this.digits.trimmed().scale;
    throw rangeError('ERR_SAMEBITS_RANGE', 'decimals', `at least the ${places} places of the total`, decimals);
  }

  standsForDigits(result: Decimal): boolean {
    const { digits, decimals } = this;
    if (!digits) return false;
    return decimals === undefined ? result.equals(digits) : result.roundsTo(digits, decimals);
  }

  standsForDouble(result: number): boolean {
    const { digits, value } = this;
    if (!digits || !Number.isFinite(result)) return Object.is(result, value);
    if (result === value && namesDouble(digits, result)) return true;
    // Some programs round the double, and others the digits that they would print.
    return this.standsForDigits(Decimal.shortest(result)) || this.standsForDigits(Decimal.exact(result));
  }

  standsForSingle(result: number): boolean {
    return this.standsForDouble(result) || printedSingle(result) === this.value;
  }
}
