// The least or greatest row, as steps.

import { outranks } from '../js/extremes.js';
import { reductionKernels } from '../reductions.js';
import { isBigInteger, type Source } from '../source.js';
import { type Steps, sliceLength } from '../steps.js';

export interface Found<Value> {
  readonly value: Value;
  /** −1 if no row is present, and the value is then NaN. Otherwise it is exact only if that was asked for. */
  readonly row: number;
}

const NOTHING = { value: Number.NaN, row: -1 };

/** The extreme of the rows as doubles. */
export function* floatExtreme(x: Source, greatest: boolean, locate: boolean): Steps<Found<number>> {
  let best: Found<number> = NOTHING;
  for (let from = 0, length = sliceLength(x, 1); from < x.length; from += length) {
    const to = Math.min(x.length, from + length);
    const found = reductionKernels(to - from).extreme(x, from, to, greatest, locate);
    if (found.row < to && (best.row < 0 || outranks(found.value, best.value, greatest))) best = found;
    yield;
  }
  return best;
}

function* integerExtreme(x: Source, greatest: boolean): Steps<Found<number | bigint>> {
  let best: Found<number | bigint> = NOTHING;
  for (let from = 0, length = sliceLength(x, 1); from < x.length; from += length) {
    const to = Math.min(x.length, from + length);
    const kernels = reductionKernels(to - from);
    const row = kernels.integerExtreme(x, from, to, greatest);
    const value = row < to ? kernels.integerSum(x, row, row + 1) : undefined;
    if (value !== undefined && (best.row < 0 || (greatest ? value > best.value : value < best.value)))
      best = { value, row };
    yield;
  }
  return best;
}

export function extreme(x: Source, greatest: boolean, locate: boolean): Steps<Found<number | bigint>> {
  return isBigInteger(x) ? integerExtreme(x, greatest) : floatExtreme(x, greatest, locate);
}
