// Follows a group recipe on floats.

import { roundIf } from '../float.js';
import { allocate } from '../kernels/allocate.js';
import { CELL_LENGTHS, Fold, type Grouping, Recovery } from '../kernels/interface/groups.js';
import { ElementCost, forEachIndex, overElements } from '../kernels/sliced/elements.js';
import { countGroups, foldGroups } from '../kernels/sliced/groups.js';
import { ElementType, type FloatArray, isSingle, type Source } from '../kernels/source.js';
import type { Steps } from '../kernels/steps.js';
import { exactGroupTotals } from './exact-groups.js';
import type { GroupRecipe } from './order.js';

function floatType(single: boolean): ElementType {
  return single ? ElementType.Float32 : ElementType.Float64;
}

/** A lone row differs from its sum only if it is −0. */
function* restoreLoneZeros(totals: FloatArray, x: Source, grouping: Grouping): Steps<void> {
  const rows = yield* countGroups(grouping.ids, grouping);
  const least = yield* foldGroups(Fold.Min, x, grouping, Infinity);
  yield* forEachIndex(totals.length, ElementCost.Arithmetic, (g) => {
    if (rows[g] === 1 && least[g] === 0) totals[g] = least[g];
  });
}

// Loops inside a closure would fetch each of its variables on every turn.
function correctionsAreFinite(cells: FloatArray, from: number, to: number): boolean {
  for (let g = from; g < to; g++) if (!Number.isFinite(cells[2 * g + 1])) return false;
  return true;
}

function copyTotals(totals: FloatArray, cells: FloatArray, cellLength: number, from: number, to: number): void {
  for (let g = from, at = from * cellLength; g < to; g++, at += cellLength) totals[g] = cells[at];
}

/** Testing every correction is slow. Without the test one that is not finite stays so, and shows at the end. */
function* compensatedCells(x: Source, grouping: Grouping, type: ElementType, recovery: Recovery): Steps<FloatArray> {
  const cells = yield* foldGroups<FloatArray>(Fold.Compensated, x, grouping, 0, type);
  let areFinite = true;
  yield* overElements(grouping.size, ElementCost.Copy, (from, to) => {
    areFinite &&= correctionsAreFinite(cells, from, to);
  });
  return areFinite ? cells : yield* foldGroups<FloatArray>(Fold.Compensated, x, grouping, 0, type, recovery);
}

/** Each group's sum or, given their counts, its mean. */
export function* foldedTotals(
  recipe: GroupRecipe,
  x: Source,
  grouping: Grouping,
  counts: Float64Array | undefined,
): Steps<FloatArray> {
  const fold = recipe.step === 'running' ? Fold.Running : Fold.Compensated;
  const single = isSingle(x) && recipe.single === 'steps';
  const cells = yield* fold === Fold.Running
    ? foldGroups(fold, x, grouping)
    : compensatedCells(x, grouping, floatType(single), recipe.recovery ?? Recovery.Keep);
  const totals = allocate(floatType(isSingle(x) && recipe.single !== undefined), grouping.size) as FloatArray;
  const cellLength = CELL_LENGTHS[fold];
  let hasZero = false;
  yield* overElements(totals.length, ElementCost.Arithmetic, (from, to) => {
    if (counts === undefined) copyTotals(totals, cells, cellLength, from, to);
    else for (let g = from; g < to; g++) totals[g] = cells[g * cellLength] / roundIf(single, counts[g]);
    hasZero ||= recipe.keepsLoneRow === true && totals.subarray(from, to).includes(0);
  });
  if (hasZero) yield* restoreLoneZeros(totals, x, grouping);
  return totals;
}

export function* groupTotals(recipe: GroupRecipe, x: Source, grouping: Grouping, mean: boolean): Steps<FloatArray> {
  if (recipe.step === 'exact') return yield* exactGroupTotals(x, grouping.ids, grouping.size, mean);
  return yield* foldedTotals(recipe, x, grouping, mean ? yield* countGroups(x, grouping) : undefined);
}
