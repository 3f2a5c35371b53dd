// The recipes for a batch of lines. Each gives every line the bits that its order's recipe for a vector would.

import { roundIf } from '../../float.js';
import { LineStep } from '../../kernels/interface/axis.js';
import type { Steps } from '../../kernels/steps.js';
import { isTrustworthy } from '../scaling.js';
import { rescalingFor, varianceFromMoments } from '../two-pass.js';
import { type Batch, Spare } from './batch.js';
import { type Bracketing, PAIRWISE, TILED } from './plans.js';

export type BatchRecipe = (batch: Batch, results: Float64Array) => Steps<void>;

type Counts = Float64Array | undefined;

// The loops over lines stand apart from the generators, in which the compiler leaves a long loop slow.

/** `singleCount` rounds the divisor to Float32 too. */
function divide(
  { lines }: Batch,
  totals: Float64Array,
  counts: Counts,
  ddof: number,
  single: boolean,
  singleCount: boolean,
): void {
  const { count, length } = lines;
  for (let j = 0; j < count; j++) {
    const divisor = roundIf(singleCount, (counts === undefined ? length : counts[j]) - ddof);
    totals[j] = divisor > 0 ? roundIf(single, totals[j] / divisor) : Number.NaN;
  }
}

function takeRoots({ lines: { count } }: Batch, squares: Float64Array): void {
  for (let j = 0; j < count; j++) squares[j] = Math.sqrt(squares[j]);
}

export function total(step: LineStep, bracketing: Bracketing, single: boolean): BatchRecipe {
  return (batch, results) => batch.sweep(step, bracketing, single, results);
}

export function unbracketed(step: LineStep): BatchRecipe {
  return (batch, results) => batch.sweepFreely(step, results);
}

export function averaged(sum: BatchRecipe, single: boolean, singleCount: boolean): BatchRecipe {
  return function* (batch, results) {
    yield* sum(batch, results);
    divide(batch, results, yield* batch.counts(), 0, single, singleCount);
  };
}

export function rooted(square: BatchRecipe): BatchRecipe {
  return function* (batch, results) {
    yield* square(batch, results);
    takeRoots(batch, results);
  };
}

/** numpy's variance, and pandas'. `sum` gives the totals for the means. */
export function engineVariance(
  sum: BatchRecipe,
  bracketing: Bracketing,
  single: boolean,
  ddof: number,
  roundsToSingle: boolean,
): BatchRecipe {
  return function* (batch, results) {
    const means = batch.spare(Spare.Centers);
    const counts = yield* batch.counts();
    yield* sum(batch, means);
    divide(batch, means, counts, 0, single, false);
    yield* batch.sweep(LineStep.SquaredDeviations, bracketing, single, results, undefined, means);
    divide(batch, results, counts, ddof, roundsToSingle, false);
  };
}

/** Scaling changes nothing for a line of zeros, or one with NaN or an infinity. Those are common, so they stay in the batch. */
function* unsettleScalable(batch: Batch, suspects: readonly number[]): Steps<void> {
  if (suspects.length === 0) return;
  const largest = batch.spare(Spare.Largest);
  yield* batch.sweepFreely(LineStep.MaxMagnitude, largest);
  for (const j of suspects) if (largest[j] > 0 && largest[j] < Infinity) batch.unsettled.push(j);
}

function takeNorms({ lines: { count } }: Batch, squares: Float64Array): number[] {
  const suspects: number[] = [];
  for (let j = 0; j < count; j++) {
    if (!isTrustworthy(squares[j])) suspects.push(j);
    squares[j] = Math.sqrt(squares[j]);
  }
  return suspects;
}

export const robustNorm: BatchRecipe = function* (batch, results) {
  yield* batch.sweep(LineStep.Squares, TILED, false, results);
  yield* unsettleScalable(batch, takeNorms(batch, results));
};

function takeVariances(batch: Batch, first: Float64Array, counts: Counts, ddof: number): number[] {
  const { count, length } = batch.lines;
  const second = batch.spare(Spare.Second);
  const means = batch.spare(Spare.Centers);
  const suspects: number[] = [];
  for (let j = 0; j < count; j++) {
    if (rescalingFor(second[j], means[j]) !== 0) suspects.push(j);
    first[j] = varianceFromMoments(first[j], second[j], counts === undefined ? length : counts[j], ddof);
  }
  return suspects;
}

export function twoPassVariance(ddof: number): BatchRecipe {
  return function* (batch, results) {
    const means = batch.spare(Spare.Centers);
    const counts = yield* batch.counts();
    yield* batch.sweep(LineStep.Sum, PAIRWISE, false, means);
    divide(batch, means, counts, 0, false, false);
    yield* batch.sweep(LineStep.Moments, TILED, false, results, batch.spare(Spare.Second), means);
    yield* unsettleScalable(batch, takeVariances(batch, results, counts, ddof));
  };
}

/** Sets the result of each line whose mark is `absent`. */
function replaceAbsent(
  { lines: { count } }: Batch,
  marks: Float64Array,
  absent: number,
  results: Float64Array,
  result: number,
): void {
  for (let j = 0; j < count; j++) if (marks[j] === absent) results[j] = result;
}

export function extremeValue(greatest: boolean): BatchRecipe {
  return function* (batch, results) {
    yield* batch.sweepFreely(greatest ? LineStep.Max : LineStep.Min, results);
    // Nulls pass for the weakest value, so only a count tells whether any element is present.
    const counts = batch.lines.skipsNaN && results.includes(greatest ? -Infinity : Infinity) && (yield* batch.counts());
    if (counts) replaceAbsent(batch, counts, 0, results, Number.NaN);
  };
}

export function extremeRow(greatest: boolean): BatchRecipe {
  return function* (batch, results) {
    yield* batch.sweepFreely(greatest ? LineStep.ArgMax : LineStep.ArgMin, batch.spare(Spare.Largest), results);
    if (batch.lines.skipsNaN) replaceAbsent(batch, results, Infinity, results, -1);
  };
}

export const presentCount: BatchRecipe = function* (batch, results) {
  const { skipsNaN, count, length } = batch.lines;
  if (skipsNaN) yield* batch.sweepFreely(LineStep.Count, results);
  else results.fill(length, 0, count);
  yield;
};

/** Arrow's leaves move with the nulls, so no one plan serves lines that have any. */
export function unlessNulls(recipe: BatchRecipe): BatchRecipe {
  return function* (batch, results) {
    yield* recipe(batch, results);
    const counts = yield* batch.counts();
    for (let j = 0; counts && j < batch.lines.count; j++) if (counts[j] < batch.lines.length) batch.unsettled.push(j);
  };
}
