// The statistics of windows, as steps.

import { runsNatively, USUAL_CROSSOVER } from '../backend.js';
import { type WindowJob, WindowStatistic } from '../interface/windows.js';
import { slideWindows, slideWith, type WindowState } from '../js/windows.js';
import { slideWindowsKernel, suitsAddon } from '../native/windows.js';
import { checkHolds } from '../source.js';
import { chain, pacing, type Steps, type Take } from '../steps.js';
import { ElementCost } from './elements.js';

// A slice starts at a whole byte of the bitmaps.
const ROWS_IN_BYTE = 8;
// The twin takes each window's spread in big integers.
const SPREAD_CROSSOVER = 3;

function overSlices({ rows, results }: WindowJob, cost: ElementCost, fewestRows: number, take: Take): Steps<void> {
  const { length } = results;
  const slice = pacing.budget === 0 ? Infinity : Math.max(pacing.budget / cost, fewestRows);
  return chain(0, length, ROWS_IN_BYTE * Math.ceil(slice / ROWS_IN_BYTE), (from, to) => {
    checkHolds(rows.limbs[0], length, 'values');
    checkHolds(results, length, 'out');
    take(from, to);
  });
}

/** Each window's true statistic, rounded once. */
export function exactWindows(job: WindowJob): Steps<void> {
  const { statistic, rows, windows, results } = job;
  const isExtreme = statistic === WindowStatistic.Min || statistic === WindowStatistic.Max;
  const isSpread = statistic === WindowStatistic.Variance || statistic === WindowStatistic.Std;
  if (!suitsAddon(job) || !runsNatively(results.length, isSpread ? SPREAD_CROSSOVER : USUAL_CROSSOVER))
    return overSlices(job, isExtreme ? ElementCost.CacheMiss : ElementCost.BigArithmetic, 1, slideWindows(job));
  // The addon carries no extreme from slice to slice, and reads a window again instead.
  const fewestRows = isExtreme ? windows.longest : 1;
  const cost = rows.limbs.length > 1 ? ElementCost.CacheMiss : ElementCost.FreshPages;
  return overSlices(job, cost, fewestRows, slideWindowsKernel(Infinity)(job));
}

export function windowsBy(job: WindowJob, state: WindowState): Steps<void> {
  return overSlices(job, ElementCost.CacheMiss, 1, slideWith(job, state));
}
