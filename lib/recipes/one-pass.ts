// The engines' variances that update a few numbers with each row.

import { cellOf } from '../bracketings/corrected.js';
import { roundIf } from '../float.js';
import { allocate } from '../kernels/allocate.js';
import { CELL_LENGTHS, Fold, type Grouping, Recovery } from '../kernels/interface/groups.js';
import { ElementCost, forEachIndex, regrown } from '../kernels/sliced/elements.js';
import { foldInto } from '../kernels/sliced/groups.js';
import { GrowingArray } from '../kernels/sliced/growing-array.js';
import { densePiece, ElementType, type FloatArray, isSingle, type Source, storedSource } from '../kernels/source.js';
import type { Steps } from '../kernels/steps.js';
import { degreesOfFreedom } from './arithmetic.js';
import type { GroupVarianceRecipe, OnePassRule, Recipe, Spread } from './recipe.js';

const CELL = CELL_LENGTHS[Fold.Welford];
const SQUARES = CELL - 1;

function spreadOfCell(cells: ArrayLike<number>, at: number, ddof: number, spread: Spread, single = false): number {
  const divisor = roundIf(single, degreesOfFreedom(cells[at], ddof));
  const variance = roundIf(single, cells[at + SQUARES] / divisor);
  return spread === 'std' ? Math.sqrt(variance) : variance;
}

/** Each group's state. It is the same however the rows are cut into batches. */
export class SpreadStream {
  private readonly array = new GrowingArray(0);

  /** `ofSingles` says whether the values are Float32. */
  constructor(
    private readonly rule: OnePassRule,
    private readonly ofSingles = false,
  ) {}

  /** Three numbers a group, the first its count, all of them 0 at first. */
  get cells(): Float64Array {
    return this.array.values;
  }

  private get takesSingleSteps(): boolean {
    return this.ofSingles && this.rule.single === 'steps';
  }

  reserve(groups: number): Steps<void> {
    return this.array.reserve(CELL * groups);
  }

  *add(x: Source, grouping: Grouping): Steps<void> {
    this.rule.check?.(x);
    yield* this.reserve(grouping.size);
    const fold = this.takesSingleSteps ? Fold.SingleWelford : this.rule.fold;
    yield* foldInto({ fold, recovery: Recovery.None, elements: this.cells }, x, grouping);
  }

  *results(groups: number, ddof: number, spread: Spread): Steps<FloatArray> {
    yield* this.reserve(groups);
    const { cells, takesSingleSteps } = this;
    const { single, mostRounding = Infinity } = this.rule;
    const results = allocate(ElementType.Float64, groups) as Float64Array;
    let givesSingles = this.ofSingles && single !== undefined;
    yield* forEachIndex(groups, ElementCost.Arithmetic, (g) => {
      results[g] = spreadOfCell(cells, CELL * g, ddof, spread, takesSingleSteps);
      if (Math.abs(Math.fround(results[g]) - results[g]) > mostRounding) givesSingles = false;
    });
    return givesSingles ? yield* regrown<Float32Array>(results, groups, ElementType.Float32, groups) : results;
  }
}

export function onePassOfGroups(variance: OnePassRule, std = variance): GroupVarianceRecipe {
  const onePass = { variance, std };
  function* ofGroups(x: Source, grouping: Grouping, ddof: number, spread: Spread): Steps<FloatArray> {
    const stream = new SpreadStream(onePass[spread], isSingle(x));
    yield* stream.add(x, grouping);
    return yield* stream.results(grouping.size, ddof, spread);
  }
  return Object.assign(ofGroups, { onePass });
}

/** So many rows, all in group 0. */
export function oneGroup(length: number): Grouping {
  const piece = densePiece('ids', new Uint32Array(1), ElementType.Uint32, 1);
  piece.length = length;
  piece.stride = 0;
  return { ids: storedSource(piece.type, [piece]), size: 1 };
}

/** The variance, the standard deviation and their forms for groups, of an engine that computes in double. */
export function onePassRecipes(rule: Omit<OnePassRule, 'single'>): Record<Spread, Recipe> & {
  groupVariance: GroupVarianceRecipe;
} {
  const groupVariance = onePassOfGroups(rule);
  function* ofVector(x: Source, ddof: number, spread: Spread): Steps<number> {
    rule.check?.(x);
    return spreadOfCell(yield* cellOf(rule, x, 0, x.length), 0, ddof, spread);
  }
  const recipeOf = (spread: Spread): Recipe => ({
    ofVector: (x, ddof) => ofVector(x, ddof, spread),
    ofGroups: (x, grouping, ddof) => groupVariance(x, grouping, ddof, spread),
  });
  return { variance: recipeOf('variance'), std: recipeOf('std'), groupVariance };
}
