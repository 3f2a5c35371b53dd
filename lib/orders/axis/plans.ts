// Each order's bracketing of one line, as a plan. Parts of equal length are shared, so a plan grows only with log n.

import { type Move, MoveKind, type Plan } from '../../kernels/interface/axis.js';
import * as numpy from '../../kernels/js/numpy.js';
import * as pairwise from '../../kernels/js/pairwise.js';
import type { LaneRule } from '../../kernels/sliced/lanes.js';
import { FOUR_ACCUMULATORS } from '../four-accumulator.js';

export interface Bracketing {
  /** What its sums start from. */
  readonly zero: number;
  /** For a length of at least 1. */
  plan(length: number): Plan;
}

type Merges = readonly (readonly [into: number, from: number, lanes: number])[];

const TILE = 8192;

/** Lanes that never began hold the identity, so the moves that would merge them are left out. */
class Leaf implements Plan {
  length = 0;
  readonly halves = undefined;
  readonly moves: Move[] = [];
  slots = 0;

  /** Row i of the next `rows` goes to lane i mod `lanes`. */
  take(lanes: number, rows: number): this {
    const leftover = rows % lanes;
    if (rows >= lanes) {
      const kind = this.slots === 0 ? MoveKind.Begin : MoveKind.Take;
      this.moves.push({ kind, lanes, turns: (rows - leftover) / lanes, into: 0, from: 0 });
      this.slots ||= lanes;
      this.length += rows - leftover;
    }
    return leftover === 0 ? this : this.take(leftover, leftover);
  }

  merge(merges: Merges): this {
    for (const [into, from, lanes] of merges) {
      if (from < this.slots) this.moves.push({ kind: MoveKind.Merge, lanes, turns: 0, into, from });
    }
    return this;
  }

  /** Merges the upper half of the lanes into the lower, until one remains. */
  fold(lanes: number): this {
    for (let half = lanes / 2; half >= 1; half /= 2) this.merge([[0, half, half]]);
    return this;
  }
}

/** `leftLength` gives 0 for a leaf. */
function bracketing(
  zero: number,
  leaf: (length: number) => Plan,
  leftLength: (length: number) => number = () => 0,
): Bracketing {
  function build(length: number, built: Map<number, Plan>): Plan {
    let plan = built.get(length);
    if (plan !== undefined) return plan;
    const middle = leftLength(length);
    if (middle === 0) {
      plan = leaf(length);
    } else {
      const [left, right] = [build(middle, built), build(length - middle, built)];
      plan = { length, halves: [left, right], moves: [], slots: Math.max(left.slots, right.slots + 1) };
    }
    built.set(length, plan);
    return plan;
  }
  let last: Plan | undefined;
  return {
    zero,
    plan(length) {
      if (last?.length !== length) last = build(length, new Map());
      return last;
    },
  };
}

const chain = (length: number): Plan => new Leaf().take(1, length);

export const RUNNING = bracketing(0, chain);

export const PAIRWISE = bracketing(
  0,
  (length) => (length < pairwise.BLOCK ? chain(length) : new Leaf().take(16, length).fold(16)),
  (length) => (length <= pairwise.BLOCK ? 0 : length % pairwise.BLOCK || pairwise.leftLength(length)),
);

const NEIGHBOURS_FIRST: Merges = [1, 2, 4].flatMap((gap) =>
  Array.from({ length: 4 / gap }, (_, k) => [2 * gap * k, 2 * gap * k + gap, 1] as const),
);

function numpyLeaf(length: number): Plan {
  return new Leaf()
    .take(8, length - (length % 8))
    .merge(NEIGHBOURS_FIRST)
    .take(1, length % 8);
}

const numpyLeft = (length: number): number => (length <= 128 ? 0 : numpy.leftLength(length));

export const NUMPY = bracketing(0, numpyLeaf, numpyLeft);

/** Its plan has a part for each buffer, so it is only for lines of up to this length. */
export const LONGEST_BUFFERED = 16 * TILE;

export const BUFFERED = bracketing(
  0,
  numpyLeaf,
  (length) => Math.floor((length - 1) / TILE) * TILE || numpyLeft(length),
);

/** Without nulls, Arrow's slots make a tree whose left halves have 16·2^k rows. */
export const ARROW = bracketing(0, chain, (length) => {
  let left = 0;
  for (let rows = 16; rows < length; rows *= 2) left = rows;
  return left;
});

function laneLeaf(
  { packetBytes, accumulators, merge, leftoversLast }: LaneRule,
  single: boolean,
  length: number,
): Plan {
  const width = packetBytes / (single ? 4 : 8);
  const packed = length - (length % width);
  const early = leftoversLast ? length - (length % (width * accumulators)) : packed;
  return new Leaf()
    .take(width * accumulators, early)
    .merge(merge.map(([into, from]) => [into * width, from * width, width]))
    .take(width, packed - early)
    .fold(width)
    .take(1, length - packed);
}

export function inLanes(rule: LaneRule, single: boolean): Bracketing {
  return bracketing(-0, (length) => laneLeaf(rule, single, length));
}

const tileLeft = (length: number): number => Math.floor(Math.ceil(length / TILE) / 2) * TILE;

export const TILED = bracketing(-0, (length) => laneLeaf(FOUR_ACCUMULATORS, false, length), tileLeft);

// For results that no bracketing changes. The trees let threads share a line.
export const TILED_LANES: Bracketing = { ...TILED, zero: 0 };
export const TILED_CHAINS = bracketing(0, chain, tileLeft);
