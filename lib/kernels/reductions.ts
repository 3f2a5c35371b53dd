import { runsNatively } from './backend.js';
import type { ReductionKernels } from './interface/reductions.js';
import { arrow } from './js/arrow.js';
import { count } from './js/count.js';
import { extreme } from './js/extremes.js';
import { integerExtreme, integerSum } from './js/integers.js';
import { lanePackets, laneTails } from './js/lanes.js';
import { numpy } from './js/numpy.js';
import { pairwise } from './js/pairwise.js';
import { compensated, running } from './js/running.js';
import { tiled } from './js/tiled.js';
import { nativeReductions } from './native/reductions.js';

const jsReductions: ReductionKernels = {
  pairwise,
  numpy,
  arrow,
  lanePackets,
  laneTails,
  tiled,
  running,
  compensated,
  extreme,
  integerExtreme,
  integerSum,
  count,
};

/** The kernels for a call over so many rows. */
export function reductionKernels(rows: number): ReductionKernels {
  return runsNatively(rows) ? nativeReductions : jsReductions;
}
