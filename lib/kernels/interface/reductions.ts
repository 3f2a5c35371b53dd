import type { Source } from '../source.js';

// The numbers are those of native/kernels/interface/reductions.h.
export const enum Term {
  Value,
  Square,
  Magnitude,
  Product,
  Factor,
  Deviation,
}

/** The terms of a lane reduction. Factors are multiplied, and all others added. */
export interface Terms {
  readonly term: Term;
  readonly x: Source;
  /** The second operand of Product, where neither has nulls. Otherwise `x`. */
  readonly y: Source;
  /** Of Deviation. */
  readonly center: number;
  /** The rows in a panel of a block, and 0 for a vector. */
  readonly panelLength: number;
}

export interface LaneShape {
  readonly single: boolean;
  readonly width: number;
  readonly accumulators: number;
}

/** The sum of some terms and, for deviations, that of their squares. */
export interface Moments {
  readonly first: number;
  readonly second: number;
}

export interface Compensated {
  readonly total: number;
  readonly correction: number;
}

export interface Extreme {
  readonly value: number;
  /** The end of the range when no row is present. Otherwise it is exact only if that was asked for. */
  readonly row: number;
}

/** Where Arrow's sum in progress keeps what follows its slots. Bit k of the count of leaves says if slot k is full. */
export const enum ArrowState {
  Slots = 54,
  Leaves = Slots,
  OpenLeaf,
  OpenLength,
  Length,
}

export const MOST_INTEGER_ROWS = 1 << 21;

/** Each takes the rows from `start` up to `end`, of which there is at least one. `single` asks for Float32 steps. */
export interface ReductionKernels {
  pairwise(x: Source, start: number, end: number, single: boolean): number;
  numpy(x: Source, start: number, end: number, single: boolean): number;
  arrow(x: Source, start: number, end: number, state: Float64Array): void;
  /** Takes whole packets into `lanes`. Within a panel, `start` is a multiple of their number. */
  lanePackets(terms: Terms, start: number, end: number, shape: LaneShape, lanes: number[]): void;
  /** Takes the rows that fill no packet into `total`. */
  laneTails(terms: Terms, start: number, end: number, shape: LaneShape, total: number): number;
  /** The range is a node of the whole input's tree. */
  tiled(terms: Terms, start: number, end: number): Moments;
  running(x: Source, start: number, end: number, multiply: boolean, single: boolean, total: number): number;
  compensated(x: Source, start: number, end: number, state: Compensated): Compensated;
  extreme(x: Source, start: number, end: number, greatest: boolean, locate: boolean): Extreme;
  /** The first row of the extreme 64-bit integer, or `end`. */
  integerExtreme(x: Source, start: number, end: number, greatest: boolean): number;
  /** Of at most MOST_INTEGER_ROWS rows. */
  integerSum(x: Source, start: number, end: number): bigint;
  count(x: Source, start: number, end: number): number;
}
