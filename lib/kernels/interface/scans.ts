import type { Ladder } from '../ladder.js';
import type { ElementType, NumberArray, Source } from '../source.js';

// The numbers are those of native/kernels/interface/scans.h.
export const enum ScanOperator {
  Add,
  Multiply,
  Min,
  Max,
}

/** By ScanOperator. */
export const IDENTITIES: readonly number[] = [0, 1, Infinity, -Infinity];

/** What every scan reads and writes. Both arrays are indexed by row. */
export interface Scan {
  readonly x: Source;
  readonly heads: Source | undefined;
  readonly exclusive: boolean;
  /** What a null row gets, or undefined for the scan's value there. */
  readonly blank: number | undefined;
  readonly type: ElementType;
  /** Without it, a scan of integers only checks that its outputs fit. */
  readonly values: NumberArray | undefined;
  readonly validity: Uint8Array | undefined;
  /** Too large for the cache, and not one of the operands. */
  readonly streaming: boolean;
}

export const MOST_MASK_PARTS = 64;

/** A mask's rows in parts of one length, which threads take whole. */
export interface MaskParts {
  readonly mask: Source;
  readonly partLength: number;
  /** The set rows before each part that has been counted, and then their total. */
  readonly bounds: number[];
}

/** Where the kept rows go. */
export interface Compaction {
  /** Undefined to keep the rows' own numbers. */
  readonly x: Source | undefined;
  readonly type: ElementType;
  readonly values: NumberArray;
  /** It arrives set. */
  readonly validity: Uint8Array | undefined;
  /** Whether `values` is where the rows are read from. */
  readonly inPlace: boolean;
}

/** The rows are a slice, as `chain` cuts them. Those of a mask are at most MOST_MASK_PARTS whole parts. */
export interface ScanKernels {
  /** The ladder holds the rows before `start`, and takes in these. */
  treeScan(scan: Scan, start: number, end: number, operator: ScanOperator, ladder: Ladder<number>): void;
  /** An inclusive running sum, each segment of which starts from `initial`. Returns the total. */
  runningScan(scan: Scan, start: number, end: number, single: boolean, initial: number, total: number): number;
  /** Returns the total, or undefined if an output leaves the 64-bit range. */
  integerScan(scan: Scan, start: number, end: number, total: bigint): bigint | undefined;
  /** Appends to the bounds. */
  countKept(parts: MaskParts, start: number, end: number): void;
  /** False if the mask no longer has the counts that gave the bounds. */
  compact(parts: MaskParts, start: number, end: number, to: Compaction): boolean;
}
