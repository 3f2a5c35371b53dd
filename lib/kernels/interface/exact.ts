import { rangeError } from '../../errors.js';
import type { Source } from '../source.js';

export const enum TermKind {
  Values,
  Squares,
  Products,
}

/** An operand's row is Σ limbs[k]·2^(32k). One limb holds any doubles, and several hold integers of 32 bits. */
export type Limbs = readonly Source[];

export const LIMB_BITS = 32;
/** More would not fit a double. */
export const MOST_LIMBS = 31;

/** What an exact total adds up. A row that is null in x or y is left out, and only products use the values of y. */
export interface ExactTerms {
  readonly kind: TermKind;
  readonly x: Limbs;
  readonly y: Limbs;
}

export function badIdError(row: number, groups: number): RangeError {
  return rangeError(
    'ERR_SAMEBITS_RANGE',
    'the group ids',
    `at least 0 and below ${groups}`,
    `another in row ${row} or soon after`,
  );
}
