import { type LaneShape, type Moments, Term, type Terms } from '../interface/reductions.js';
import { arrow } from '../js/arrow.js';
import { count } from '../js/count.js';
import { extendedSum } from '../js/extended.js';
import { extreme } from '../js/extremes.js';
import { integerExtreme, integerSum } from '../js/integers.js';
import { lanePackets, laneTails } from '../js/lanes.js';
import { numpy } from '../js/numpy.js';
import { pairwise, pairwiseChunks } from '../js/pairwise.js';
import { compensated, running } from '../js/running.js';
import { deviations, tiled } from '../js/tiled.js';
import { call, kernel, kernels } from './call.js';

const PAIRWISE_CROSSOVERS = { doubles: 288, numbers: Infinity, others: 96 };

function overTerms({ term, x, y, center, panelLength }: Terms, start: number, end: number): typeof call {
  call.over(x, start, end).number(term).number(center).number(panelLength);
  return term === Term.Product ? call.source(y, start, end) : call;
}

function overLanes(terms: Terms, start: number, end: number, shape: LaneShape): typeof call {
  return overTerms(terms, start, end)
    .flag(shape.single)
    .number(shape.width)
    .number(shape.accumulators)
    .number(terms.x.length);
}

// Each takes the rows from `start` up to `end`, of which there is at least one. `single` asks for Float32 steps.

export const pairwiseKernel = kernel(
  pairwise,
  (x, start, end, single) => call.over(x, start, end).flag(single).run(kernels.pairwise),
  PAIRWISE_CROSSOVERS,
);

/** Adds the sum of each chunk to a total. */
export const pairwiseChunksKernel = kernel(
  pairwiseChunks,
  (x, { first, last, start, end }, single, total) => {
    const chunks = x.chunks as readonly number[];
    call
      .over(x, start, end)
      .flag(single)
      .number(total)
      .reserve(last - first);
    for (let c = first; c < last; c++) call.number(chunks[c]);
    return call.run(kernels.pairwiseChunks);
  },
  PAIRWISE_CROSSOVERS,
);

export const numpyKernel = kernel(
  numpy,
  (x, start, end, single) => call.over(x, start, end).flag(single).run(kernels.numpy),
  { doubles: 288, numbers: 450, others: 96 },
);

export const arrowKernel = kernel(
  arrow,
  (x, start, end, state) => {
    call.over(x, start, end).buffer(state).run(kernels.arrow);
  },
  { others: 128 },
);

/** Takes whole packets into `lanes`. Within a panel, `start` is a multiple of their number. */
export const lanePacketsKernel = kernel(
  lanePackets,
  (terms, start, end, shape, lanes) => {
    const count = shape.width * shape.accumulators;
    overLanes(terms, start, end, shape);
    for (let j = 0; j < count; j++) call.number(lanes[j]);
    call.run(kernels.lanePackets);
    for (let j = 0; j < count; j++) lanes[j] = call.result(j);
  },
  { others: 400 },
);

/** Takes the rows that fill no packet into `total`. */
export const laneTailsKernel = kernel(laneTails, (terms, start, end, shape, total) =>
  overLanes(terms, start, end, shape).number(total).run(kernels.laneTails),
);

function tiledNatively(terms: Terms, start: number, end: number): Moments {
  return { first: overTerms(terms, start, end).run(kernels.tiled), second: call.result(0) };
}

// The range of these two is a node of the whole input's tree.

export const tiledKernel = kernel(tiled, tiledNatively, { others: 24 });

/** The same for terms that are deviations. */
export const deviationsKernel = kernel(deviations, tiledNatively, { doubles: 320, numbers: 1000, others: 128 });

export const runningKernel = kernel(
  running,
  (x, start, end, multiply, single, total) =>
    call.over(x, start, end).flag(multiply).flag(single).number(total).run(kernels.running),
  { doubles: 2048, others: 192 },
);

export const compensatedKernel = kernel(
  compensated,
  (x, start, end, state) => ({
    total: call.over(x, start, end).number(state.total).number(state.correction).run(kernels.compensated),
    correction: call.result(0),
  }),
  { doubles: 512, numbers: 1024, others: 256 },
);

export const extendedSumKernel = kernel(
  extendedSum,
  (x, start, end, { units, exponent, nonFinite }) => {
    call
      .over(x, start, end)
      .number(Number(units >> 32n))
      .number(Number(BigInt.asUintN(32, units)));
    return {
      nonFinite: call.number(exponent).number(nonFinite).run(kernels.extendedSum),
      units: (BigInt(call.result(0)) << 32n) + BigInt(call.result(1)),
      exponent: call.result(2),
    };
  },
  { others: 4 },
);

export const extremeKernel = kernel(
  extreme,
  (x, start, end, greatest, locate) => ({
    value: call.over(x, start, end).flag(greatest).flag(locate).run(kernels.extreme),
    row: call.result(0),
  }),
  { numbers: 600, others: 144 },
);

/** The first row of the extreme 64-bit integer, or `end`. */
export const integerExtremeKernel = kernel(integerExtreme, (x, start, end, greatest) =>
  call.over(x, start, end).flag(greatest).run(kernels.integerExtreme),
);

/** Of at most MOST_INTEGER_ROWS rows. */
export const integerSumKernel = kernel(
  integerSum,
  (x, start, end) => {
    const low = BigInt(call.over(x, start, end).run(kernels.integerSum));
    const high = call.result(0);
    return high === 0 ? low : (BigInt(high) << 32n) + low;
  },
  { others: 24 },
);

export const countKernel = kernel(count, (x, start, end) => call.over(x, start, end).run(kernels.count), {
  others: 256,
});
