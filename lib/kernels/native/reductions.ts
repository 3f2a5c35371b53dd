import { type LaneShape, type ReductionKernels, Term, type Terms } from '../interface/reductions.js';
import { call, kernels } from './call.js';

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

export const nativeReductions: ReductionKernels = {
  pairwise: (x, start, end, single) => call.over(x, start, end).flag(single).run(kernels.pairwise),
  numpy: (x, start, end, single) => call.over(x, start, end).flag(single).run(kernels.numpy),
  arrow(x, start, end, state) {
    call.over(x, start, end).buffer(state).run(kernels.arrow);
  },
  lanePackets(terms, start, end, shape, lanes) {
    const count = shape.width * shape.accumulators;
    overLanes(terms, start, end, shape);
    for (let j = 0; j < count; j++) call.number(lanes[j]);
    call.run(kernels.lanePackets);
    for (let j = 0; j < count; j++) lanes[j] = call.result(j);
  },
  laneTails: (terms, start, end, shape, total) =>
    overLanes(terms, start, end, shape).number(total).run(kernels.laneTails),
  tiled: (terms, start, end) => ({ first: overTerms(terms, start, end).run(kernels.tiled), second: call.result(0) }),
  running: (x, start, end, multiply, single, total) =>
    call.over(x, start, end).flag(multiply).flag(single).number(total).run(kernels.running),
  compensated: (x, start, end, state) => ({
    total: call.over(x, start, end).number(state.total).number(state.correction).run(kernels.compensated),
    correction: call.result(0),
  }),
  extreme: (x, start, end, greatest, locate) => ({
    value: call.over(x, start, end).flag(greatest).flag(locate).run(kernels.extreme),
    row: call.result(0),
  }),
  integerExtreme: (x, start, end, greatest) => call.over(x, start, end).flag(greatest).run(kernels.integerExtreme),
  integerSum(x, start, end) {
    const low = BigInt(call.over(x, start, end).run(kernels.integerSum));
    const high = call.result(0);
    return high === 0 ? low : (BigInt(high) << 32n) + low;
  },
  count: (x, start, end) => call.over(x, start, end).run(kernels.count),
};
