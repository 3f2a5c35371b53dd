// What scans and compaction do before and after their kernels.

import { Column } from '../../input/column.js';
import { copyInto, givesColumn, Overlap, overlapOf } from '../../input/output.js';
import type { NumberArray, Source } from '../../kernels/source.js';
import { andThen, done, type Steps } from '../../kernels/steps.js';

const NO = done(false);

/** `givesColumn`, without its fixed cost where the answer is plain. */
export function needsBitmap(x: Source | undefined): Steps<boolean> {
  return x !== undefined && (x.nullable || x.givesColumn) ? givesColumn(x) : NO;
}

/** No `out` counts as an overlap, since both need a new array. */
export function overlapWith(out: NumberArray | undefined, x: Source, other: Source | undefined): Overlap {
  return out === undefined ? Overlap.Other : Math.max(overlapOf(out, x), other ? overlapOf(out, other) : Overlap.None);
}

/** The result, once `values` is complete. */
export function deliver(
  values: NumberArray,
  validity: Uint8Array | undefined,
  out: NumberArray | undefined,
  like: Source,
): Steps<NumberArray | Column> {
  if (out !== undefined && values !== out)
    return andThen(copyInto(out, values, like), () => deliver(out, validity, out, like));
  return done(validity === undefined ? values : new Column(values, validity));
}
