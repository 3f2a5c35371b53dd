// The lane reductions as steps. The accumulators pass from slice to slice.

import { type LaneShape, Term, type Terms } from '../interface/reductions.js';
import { emptyLanes, fold, type Merge, mergeAccumulators } from '../js/lanes.js';
import { reductionKernels } from '../reductions.js';
import { chain, type Steps, sliceLength } from '../steps.js';

export interface LaneRule {
  readonly packetBytes: 16 | 32;
  readonly accumulators: 1 | 2 | 4;
  readonly merge: Merge;
  /** Whether a vector's leftover packets wait until the accumulators are merged. */
  readonly leftoversLast: boolean;
}

/** Slices of whole panels, or of one panel where that is too long. */
function* overPanels(terms: Terms, end: number, take: (from: number, to: number) => void): Steps<void> {
  const { panelLength } = terms;
  const length = sliceLength(terms.x, 3, terms.y);
  if (panelLength === 0 || length >= end) yield* chain(0, end, Math.min(length, end), take);
  else if (panelLength <= length) yield* chain(0, end, length - (length % panelLength), take);
  else for (let start = 0; start < end; start += panelLength) yield* chain(start, start + panelLength, length, take);
}

export function* laneReduction(terms: Terms, rule: LaneRule, single: boolean): Steps<number> {
  const { length } = terms.x;
  if (length === 0) return terms.term === Term.Factor ? 1 : 0;
  const width = rule.packetBytes / (single ? 4 : 8);
  const shape: LaneShape = { single, width, accumulators: rule.accumulators };
  const lanes = emptyLanes(terms, width * rule.accumulators);
  const isVector = terms.panelLength === 0;
  const packed = isVector ? length - (length % width) : length;
  const early = isVector && rule.leftoversLast ? length - (length % lanes.length) : packed;

  yield* overPanels(terms, early, (from, to) => reductionKernels(to - from).lanePackets(terms, from, to, shape, lanes));
  mergeAccumulators(terms, shape, rule.merge, lanes);
  if (early < packed)
    reductionKernels(packed - early).lanePackets(terms, early, packed, { single, width, accumulators: 1 }, lanes);

  let total = fold(terms, shape, lanes);
  const takeTails = (from: number, to: number): void => {
    total = reductionKernels(to - from).laneTails(terms, from, to, shape, total);
  };
  if (packed < length) takeTails(packed, length);
  else if (terms.panelLength % width !== 0) yield* overPanels(terms, length, takeTails);
  return total;
}
