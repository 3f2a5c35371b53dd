import { sameBitsEverywhere } from '../support/checks.mjs';
import { columnOf } from '../support/kinds.mjs';
import { recorded } from './cases.mjs';

/** Declares the tests of one family. `checksOf(recordedCase)` yields the checks of a case. */
export function runRecorded(family, checksOf) {
  for (const [title, cases] of recorded(family)) {
    sameBitsEverywhere(title, () => cases.flatMap((recordedCase) => [...checksOf(recordedCase)]));
  }
}

/** A typed array where that can hold the rows, and otherwise a column. */
export const inputOf = ({ values, present, chunks }) =>
  present || chunks ? columnOf(values, present, chunks) : values;

/** The rows as numpy and pandas hold them. */
export const withNaNs = ({ values, present }) => (present ? values.map((x, i) => (present[i] ? x : NaN)) : values);
