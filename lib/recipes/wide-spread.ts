// A variance in doubles first rounds each 64-bit integer or decimal. Where that would show, it is taken exactly instead.

import { roundDecimal } from '../float.js';
import { magnitudes } from '../kernels/formula.js';
import { Fold } from '../kernels/interface/groups.js';
import { ElementCost, forEachIndex } from '../kernels/sliced/elements.js';
import { foldGroups } from '../kernels/sliced/groups.js';
import { largestUnits, unitsOf } from '../kernels/sliced/units.js';
import { fitsDoubles, isBigInteger, type Source } from '../kernels/source.js';
import type { Steps } from '../kernels/steps.js';
import type { GroupVarianceRecipe, Recipe, Spread } from './recipe.js';
import { exactGroupSpread, exactSpread } from './statistics.js';

// With a standard deviation this far below the values, rounding them costs more than a variance's own steps do.
const LEAST_STD_OF_WIDE_INTEGERS = 2 ** -4;
// And with this, it costs six digits.
const LEAST_STD_OF_DECIMALS = 2 ** -20;

/** Such decimals are always taken exactly, which is quicker than rounding each. */
function areWideDecimals(x: Source, largest: number): boolean {
  return x.decimal !== undefined && largest > Number.MAX_SAFE_INTEGER;
}

/** Whether a result in doubles must give way to the exact one. */
function redoTest(x: Source, spread: Spread): (result: number, largest: number) => boolean {
  const scale = x.decimal?.scale ?? 0;
  const leastOfSafeUnits = scale === 0 ? 0 : roundDecimal(1n, scale) * LEAST_STD_OF_DECIMALS;
  return (result, largest) => {
    const least = largest > Number.MAX_SAFE_INTEGER ? LEAST_STD_OF_WIDE_INTEGERS : leastOfSafeUnits;
    return areWideDecimals(x, largest) || (spread === 'std' ? result : Math.sqrt(result)) < largest * least;
  };
}

export function exactWhereRounded(spread: Spread, inDoubles: Recipe): Recipe {
  const exact = exactSpread(spread);
  function* ofRounded(x: Source, ddof: number): Steps<number> {
    const largest = yield* largestUnits(x, x.decimal === undefined ? Infinity : Number.MAX_SAFE_INTEGER);
    if (areWideDecimals(x, largest)) return yield* exact.ofVector(x, ddof);
    const result = yield* inDoubles.ofVector(x, ddof);
    return redoTest(x, spread)(result, largest) ? yield* exact.ofVector(x, ddof) : result;
  }
  return {
    ofVector: (x, ddof) => (fitsDoubles(x) ? inDoubles.ofVector(x, ddof) : ofRounded(x, ddof)),
    ofLines(x, length, ddof) {
      const lines = inDoubles.ofLines?.(x, length, ddof);
      if (lines === undefined || fitsDoubles(x)) return lines;
      const isRedone = redoTest(x, spread);
      return function* (batch, results) {
        yield* lines(batch, results);
        const largest = yield* batch.largestMagnitudes();
        batch.unsettle((line) => isRedone(results[line], largest[line]));
      };
    },
    // Any other line of integers that is left unsettled is constant, and 0 either way.
    ofGroups: (x, grouping, ddof) => (isBigInteger(x) ? exact.ofGroups?.(x, grouping, ddof) : undefined),
  };
}

/** The same, group by group. */
export function groupsExactWhereRounded(inDoubles: GroupVarianceRecipe): GroupVarianceRecipe {
  return function* (x, grouping, ddof, spread) {
    if (fitsDoubles(x)) return yield* inDoubles(x, grouping, ddof, spread);
    const largest = yield* foldGroups(Fold.Max, magnitudes(unitsOf(x)), grouping);
    let needsDoubles = false;
    yield* forEachIndex(grouping.size, ElementCost.Copy, (g) => {
      needsDoubles ||= largest[g] !== 0 && !areWideDecimals(x, largest[g]);
    });
    if (!needsDoubles) return yield* exactGroupSpread(x, grouping, ddof, spread);

    const results = yield* inDoubles(x, grouping, ddof, spread);
    const isRedone = redoTest(x, spread);
    const redone: number[] = [];
    yield* forEachIndex(grouping.size, ElementCost.Arithmetic, (g) => {
      if (isRedone(results[g], largest[g])) redone.push(g);
    });
    if (redone.length === 0) return results;
    const exact = yield* exactGroupSpread(x, grouping, ddof, spread);
    yield* forEachIndex(redone.length, ElementCost.Copy, (k) => {
      results[redone[k]] = exact[redone[k]];
    });
    return results;
  };
}
