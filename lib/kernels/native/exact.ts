import { allocate } from '../allocate.js';
import { addFractions, fractionOf, negated, ONE, rescaled, roundFraction } from '../exact/fraction.js';
import { type GroupPass, type GroupTotals, PAIR, SpillField } from '../exact/group-totals.js';
import type { GatheredMoments } from '../exact/moments.js';
import { isUndefined, roundGroup, roundUndecidedTotals } from '../exact/rounding.js';
import { ScaledMoments } from '../exact/scaled-moments.js';
import type { Statistic } from '../exact/statistics.js';
import type { Total } from '../exact/total.js';
import { badIdError, type ExactTerms } from '../interface/exact.js';
import { decimalExtreme, decimalProducts, decimalSum } from '../js/decimals.js';
import { groupTotals, roundMoments, roundTotals, sum, totalOfTerms } from '../js/exact.js';
import { ElementType } from '../source.js';
import { call, kernel, kernels } from './call.js';

/** The results of a sum, as native/calls/exact.h gives them. */
const enum Result {
  Count,
  PositiveInfinities,
  NegativeInfinities,
  Nans,
  Exponent,
  Digits,
}

// A total of more digits than this cannot fit two doubles.
const MOST_SHORT_DIGITS = 6;

function takeTotal(results: number, total: Total): void {
  total.count += call.result(Result.Count);
  const positive = call.result(Result.PositiveInfinities);
  const negative = call.result(Result.NegativeInfinities);
  const nans = call.result(Result.Nans);
  if (positive + negative + nans !== 0) total.rest().addNonFinite(positive, negative, nans);
  const exponent = call.result(Result.Exponent);
  const digits = results - Result.Digits;
  if (digits <= MOST_SHORT_DIGITS) {
    for (let k = digits - 1; k >= 0; k--) total.addDigit(call.result(Result.Digits + k), exponent + 32 * k);
    return;
  }
  let units = 0n;
  for (let k = digits - 1; k >= 0; k--) units = (units << 32n) + BigInt(call.result(Result.Digits + k));
  total.rest().addFraction({ units, twos: -exponent, fives: 0 });
}

function passTerms({ kind, x, y }: ExactTerms, start: number, end: number): void {
  call.number(kind).number(x.length);
  for (const limb of x) call.source(limb, start, end);
  call.number(y.length);
  for (const limb of y) call.source(limb, start, end);
}

function passTotals({ width, slots, dropped, leading }: GroupTotals): void {
  call.number(width / PAIR).buffer(slots);
  call.optionalBuffer(dropped).optionalBuffer(leading);
}

// These three add up the rows from `start` up to `end`, of which there is at least one, and count those that are present.

export const exactSumKernel = kernel(
  sum,
  (x, start, end, total) => {
    takeTotal(call.over(x, start, end).run(kernels.exactSum), total);
  },
  { others: 96 },
);

export const exactTotalKernel = kernel(totalOfTerms, (terms, start, end, total) => {
  call.begin().number(start).number(end);
  passTerms(terms, start, end);
  takeTotal(call.run(kernels.exactTotal), total);
});

/** The first row of the extreme, or `end`. The pieces have `units`. */
export const decimalExtremeKernel = kernel(decimalExtreme, (x, start, end, greatest) =>
  call.over(x, start, end).flag(greatest).run(kernels.decimalExtreme),
);

/** The total of the units of at most MOST_INTEGER_ROWS rows. The pieces have `units`. */
export const decimalSumKernel = kernel(decimalSum, (x, start, end) => {
  let total = 0n;
  for (let word = call.over(x, start, end).run(kernels.decimalSum) - 1; word >= 0; word--)
    total = (total << 32n) + BigInt(call.result(word));
  return total;
});

export const MULTIPLIED_WORDS = 4;

/** Adds up products of units, and counts them. The pieces have `units` of MULTIPLIED_WORDS. */
export const decimalProductsKernel = kernel(decimalProducts, (x, y, start, end, total) => {
  call.over(x, start, end).flag(y !== x);
  if (y !== x) call.source(y, start, end);
  takeTotal(call.run(kernels.decimalProducts), total);
});

/** Gives the row at which each total has stopped, to have its spills taken. */
function addUntilSpills(
  pass: GroupPass,
  start: number,
  end: number,
  { triesGrids }: { triesGrids: boolean },
): number[] {
  const { ids, size, sums, rowCounts } = pass;
  call.over(ids, start, end).number(size);
  call.flag(sums.some(({ totals }) => totals.onlyRounds)).number(sums.length);
  for (const { terms, totals } of sums) {
    passTerms(terms, start, end);
    passTotals(totals);
  }
  const badRow = call.optionalBuffer(rowCounts).flag(triesGrids).run(kernels.exactGroupTotals);
  if (badRow >= 0) throw badIdError(badRow, size);
  const stops = sums.map((_, s) => call.result(2 * s));
  const spillCounts = sums.map((_, s) => call.result(2 * s + 1));
  for (let s = 0; s < sums.length; s++) {
    if (spillCounts[s] === 0) continue;
    const spills = allocate(ElementType.Float64, spillCounts[s] * SpillField.Length) as Float64Array;
    call.begin().number(s).buffer(spills).run(kernels.takeSpills);
    if (stops[s] < end && Number.isFinite(spills[SpillField.Value])) sums[s].totals.limitSpills();
    sums[s].totals.addSpills(spills);
  }
  return stops;
}

export const exactGroupTotalsKernel = kernel(groupTotals, (pass, start, end) => {
  const stops = addUntilSpills(pass, start, end, { triesGrids: true });
  for (let s = 0; s < stops.length; s++) {
    for (let row = stops[s]; row < end; ) {
      const alone = { ids: pass.ids, size: pass.size, sums: [pass.sums[s]], rowCounts: undefined };
      // Grids that have failed once would fail again.
      [row] = addUntilSpills(alone, row, end, { triesGrids: false });
    }
  }
});

const enum Rounding {
  Sum,
  Mean,
  WeightedMean,
  Variance,
  Std,
  Covariance,
  Correlation,
}

const ROUNDINGS: Record<Statistic, Rounding> = {
  sum: Rounding.Sum,
  mean: Rounding.Mean,
  weightedMean: Rounding.WeightedMean,
  variance: Rounding.Variance,
  std: Rounding.Std,
  covariance: Rounding.Covariance,
  correlation: Rounding.Correlation,
};

/** Two doubles whose sum is as near as can be. */
function powerOfTenAsPair(exponent: number): [high: number, low: number] {
  if (exponent === 0) return [1, 0];
  const power = rescaled(ONE, 0, -exponent);
  const high = roundFraction(power);
  return [high, Number.isFinite(high) ? roundFraction(addFractions(power, negated(fractionOf(high)))) : 0];
}

/** It writes NaN where the parts do not decide the rounding. */
function roundParts(moments: GatheredMoments, start: number, end: number, ddof: number, results: Float64Array): void {
  const [high, low] = powerOfTenAsPair(moments.scale);
  call.begin().number(start).number(end).number(ROUNDINGS[moments.statistic]);
  call.number(ddof).number(high).number(low);
  moments.totals.forEach(passTotals);
  call.buffer(results).run(kernels.roundMoments);
  for (const totals of moments.totals) {
    for (let group = start; totals.hasRemainders() && group < end; group++) {
      if (totals.remainderOf(group) !== undefined) results[group] = Number.NaN;
    }
  }
}

/** Writes the sum or mean of some groups. */
export const roundTotalsKernel = kernel(roundTotals, (moments, start, end, results) => {
  roundParts(moments, start, end, 0, results);
  if (results.subarray(start, end).includes(Number.NaN)) roundUndecidedTotals(moments, start, end, results);
});

function lacksDigits({ totals }: GatheredMoments): boolean {
  return totals.some(({ leading }) => leading !== undefined);
}

// Scaling more at once would only take memory.
const MOST_SCALED_GROUPS = 4096;

function roundScaled(moments: GatheredMoments, groups: readonly number[], ddof: number, results: Float64Array): void {
  const scaled = new ScaledMoments(moments, groups);
  const rounded = new Float64Array(groups.length);
  roundParts(scaled.moments, 0, groups.length, ddof, rounded);
  for (const [k, group] of groups.entries()) {
    const result = scaled.unscaled(k, rounded[k]);
    if (!Number.isNaN(result)) results[group] = result;
    else if (lacksDigits(moments)) moments.totals[0].missesDropped = true;
    else results[group] = roundGroup(moments, group, ddof);
  }
}

/** Writes the statistic of some groups, which is neither a sum nor a mean. */
export const roundMomentsKernel = kernel(roundMoments, (moments, start, end, ddof, results) => {
  if (lacksDigits(moments)) results.fill(Number.NaN, start, end);
  else roundParts(moments, start, end, ddof, results);
  let undecided: number[] = [];
  for (let group = start; group < end; group++) {
    if (!Number.isNaN(results[group]) || isUndefined(moments, group, ddof)) continue;
    if (undecided.push(group) < MOST_SCALED_GROUPS) continue;
    roundScaled(moments, undecided, ddof, results);
    undecided = [];
  }
  if (undecided.length > 0) roundScaled(moments, undecided, ddof, results);
});
