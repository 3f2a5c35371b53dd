import { rangeError } from '../../errors.js';
import type { GroupTotals } from '../exact/group-totals.js';
import type { Total } from '../exact/total.js';
import type { Source } from '../source.js';

/** Each adds the rows from `start` up to `end`, of which there is at least one, to its last argument. */
export interface ExactKernels {
  /** It also counts the rows that are present. */
  sum(x: Source, start: number, end: number, total: Total): void;
  dot(x: Source, y: Source, start: number, end: number, total: Total): void;
  /** `ids` are integers without nulls. It also counts each group's rows that are present. */
  groupSums(x: Source, ids: Source, start: number, end: number, totals: GroupTotals): void;
}

export function badIdError(row: number, groups: number): RangeError {
  return rangeError(
    'ERR_SAMEBITS_RANGE',
    'each group id',
    `at least 0 and below ${groups}`,
    `another in row ${row} or soon after`,
  );
}
