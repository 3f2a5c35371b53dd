// The rows that a mask keeps, as a source like any other. Only the mask's bits are stored: readers skip the rest.

import { sharedZeros } from './allocate.js';
import { formula } from './formula.js';
import { markKeptKernel } from './native/selection.js';
import { bytesFor } from './rows/bitmap.js';
import { keptBefore } from './rows/ranks.js';
import { ElementType, keptSource, RANKED_ROWS, type Selection, type Source } from './source.js';
import { andThen, chain, done, type Steps, sliceLength } from './steps.js';

const MARKING_COST = 1;

function accumulate(ranks: Float64Array, first: number, end: number): void {
  for (let block = first; block < end; block++) ranks[block + 1] += ranks[block];
}

/** The rows in which the mask is present and not 0. */
export function selectRows(mask: Source): Steps<Selection> {
  const { length } = mask;
  const bytes = bytesFor(length);
  const rankCount = Math.ceil(length / RANKED_ROWS) + 1;
  const bitmap = sharedZeros<Uint8Array>(ElementType.Uint8, bytes) ?? new Uint8Array(bytes);
  const ranks = sharedZeros<Float64Array>(ElementType.Float64, rankCount) ?? new Float64Array(rankCount);
  const counts = ranks.subarray(1);
  const slices = chain(0, length, sliceLength(mask, MARKING_COST), (from, to) => {
    markKeptKernel(to - from)(mask, from, to, bitmap, counts);
    accumulate(ranks, from / RANKED_ROWS, Math.ceil(to / RANKED_ROWS));
  });
  return andThen(slices, () => done({ bitmap, ranks, count: ranks[ranks.length - 1] }));
}

/** As after an engine's filter, each chunk keeps its own rows. */
function keptChunks(chunks: readonly number[], selection: Selection): number[] {
  const lengths: number[] = [];
  let row = 0;
  let before = 0;
  for (const length of chunks) {
    row += length;
    const kept = keptBefore(selection, row);
    if (kept > before) lengths.push(kept - before);
    before = kept;
  }
  return lengths;
}

/** `known` holds the operands that have been met, so that those of a formula stay shared. */
function keptRowsOf(x: Source, selection: Selection, known: Map<Source, Source>): Source {
  let kept = known.get(x);
  if (kept !== undefined) return kept;
  if (x.formula === undefined) {
    kept = keptSource(x, selection);
  } else {
    const { operator, operands, factors } = x.formula;
    const keptOperands = operands.map((each) => (typeof each === 'number' ? each : keptRowsOf(each, selection, known)));
    kept = formula(operator, keptOperands, factors);
    kept.type = x.type;
  }
  known.set(x, kept);
  return kept;
}

/** The kept rows of `x`, which is as long as the mask was. Integers and decimals stay what they are. */
export function selected(x: Source, selection: Selection): Source {
  if (selection.count === x.length && x.panelLength === 0) return x;
  const kept = keptRowsOf(x, selection, new Map());
  kept.chunks = x.chunks && keptChunks(x.chunks, selection);
  if (x.decimal !== undefined) {
    kept.decimal = { scale: x.decimal.scale, limbs: x.decimal.limbs.map((limb) => keptSource(limb, selection)) };
  }
  return kept;
}
