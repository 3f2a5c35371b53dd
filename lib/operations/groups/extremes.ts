// Each group's least or greatest row.

import { rangeError } from '../../errors.js';
import { Fold, type Grouping } from '../../kernels/interface/groups.js';
import { ElementCost, forEachIndex, overElements } from '../../kernels/sliced/elements.js';
import { countGroups, foldGroups } from '../../kernels/sliced/groups.js';
import { type BigIntArray, ElementType, isBigInteger, type Source } from '../../kernels/source.js';
import type { Steps } from '../../kernels/steps.js';

/** The value that every row equals or outranks. */
function identityOf(x: Source, greatest: boolean): number | bigint {
  if (x.type === ElementType.Int64) return greatest ? -(1n << 63n) : (1n << 63n) - 1n;
  if (x.type === ElementType.Uint64) return greatest ? 0n : (1n << 64n) - 1n;
  return greatest ? -Infinity : Infinity;
}

export function* groupExtremes(x: Source, grouping: Grouping, greatest: boolean): Steps<Float64Array | BigIntArray> {
  const identity = identityOf(x, greatest);
  const extremes = yield* isBigInteger(x)
    ? foldGroups<BigIntArray>(greatest ? Fold.IntegerMax : Fold.IntegerMin, x, grouping, identity, x.type)
    : foldGroups(greatest ? Fold.Max : Fold.Min, x, grouping, identity);
  let mayHaveEmpty = false;
  yield* overElements(grouping.size, ElementCost.Copy, (from, to) => {
    mayHaveEmpty ||= extremes.subarray(from, to).includes(identity as never);
  });
  if (!mayHaveEmpty) return extremes;
  const counts = yield* countGroups(x, grouping);
  yield* forEachIndex(grouping.size, ElementCost.Arithmetic, (g) => {
    if (counts[g] !== 0) return;
    if (isBigInteger(x)) {
      const received = `none in group ${g}; pass expr(values) for doubles, with NaN for such a group`;
      throw rangeError('ERR_SAMEBITS_RANGE', '64-bit values', 'present in every group', received);
    }
    extremes[g] = Number.NaN;
  });
  return extremes;
}
