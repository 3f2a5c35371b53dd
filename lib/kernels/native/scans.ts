import { decimalScan } from '../exact/decimal-scan.js';
import type { Scan, ScanOperator } from '../interface/scans.js';
import { compact, countKept } from '../js/compact.js';
import { integerScan, runningScan } from '../js/running-scan.js';
import { treeScan } from '../js/tree-scan.js';
import { treeSums } from '../js/tree-sums.js';
import type { Ladder } from '../ladder.js';
import { checkHolds, type Source } from '../source.js';
import { call, kernel, kernels } from './call.js';

/** The numbers of one block of a ladder. */
const LADDER_BLOCK_WORDS = 3;
const MOST_SCANNED_WORDS = 4;
const TOTAL_WORD_SHIFTS = [96n, 64n, 32n, 0n];
const TOTAL_BITS = 128;
const COMPACTION_CROSSOVERS = { others: 112 };

function optionalSource(x: Source | undefined, start: number, end: number): void {
  call.flag(x !== undefined);
  if (x !== undefined) call.source(x, start, end);
}

function beginScan(scan: Scan, start: number, end: number): typeof call {
  const { blank, values } = scan;
  call.over(scan.x, start, end);
  optionalSource(scan.heads, start, end);
  if (values !== undefined) checkHolds(values, end, 'out');
  call
    .flag(scan.exclusive)
    .flag(blank !== undefined)
    .number(blank ?? 0)
    .number(scan.type)
    .flag(scan.streaming);
  return call.optionalBuffer(values).optionalBuffer(scan.validity);
}

function passLadder({ blocks }: Ladder<number>): void {
  for (const { summary, hasHead, prefix } of blocks) call.number(summary).flag(hasHead).number(prefix);
}

function takeLadder(ladder: Ladder<number>, depth: number): void {
  ladder.blocks = Array.from({ length: depth }, (_, d) => ({
    summary: call.result(LADDER_BLOCK_WORDS * d),
    hasHead: call.result(LADDER_BLOCK_WORDS * d + 1) === 1,
    prefix: call.result(LADDER_BLOCK_WORDS * d + 2),
  }));
}

// The rows are a slice, as `chain` cuts them. Those of a mask are at most MOST_MASK_PARTS whole parts.

function treeScanNatively(
  scan: Scan,
  start: number,
  end: number,
  operator: ScanOperator,
  ladder: Ladder<number>,
): boolean {
  beginScan(scan, start, end).number(operator);
  if (start > 0) passLadder(ladder);
  const depth = call.run(kernels.treeScan);
  if (end < scan.x.length) takeLadder(ladder, depth);
  return call.result(LADDER_BLOCK_WORDS * depth) === 1;
}

/** The ladder holds the rows before `start`, and takes in these. False only if no step left the range of doubles. */
export const treeScanKernel = kernel(treeScan, treeScanNatively, { others: 24 });

/** The same for inclusive sums without segments. */
export const treeSumsKernel = kernel(treeSums, treeScanNatively, { doubles: 400, numbers: 700, others: 160 });

/** An inclusive running sum, each segment of which starts from `initial`. Returns the total. */
export const runningScanKernel = kernel(
  runningScan,
  (scan, start, end, single, initial, total) => {
    return beginScan(scan, start, end).flag(single).number(initial).number(total).run(kernels.runningScan);
  },
  { doubles: 400, numbers: 1000, others: 144 },
);

/** Returns the total, or undefined if an output leaves the 64-bit range. */
export const integerScanKernel = kernel(integerScan, (scan, start, end, total) => {
  beginScan(scan, start, end)
    .number(Number(total >> 32n))
    .number(Number(BigInt.asUintN(32, total)));
  return call.run(kernels.integerScan) === 1 ? (BigInt(call.result(0)) << 32n) + BigInt(call.result(1)) : undefined;
});

/** Takes and returns the total in units. The twin takes over what is too wide for the addon. */
export const decimalScanKernel = kernel(decimalScan, (scan, start, end, carried) => {
  const fits = (scan.x.pieces[0].units?.words ?? Infinity) <= MOST_SCANNED_WORDS;
  if (!fits || BigInt.asIntN(TOTAL_BITS, carried) !== carried) return decimalScan(scan, start, end, carried);
  beginScan(scan, start, end);
  for (const shift of TOTAL_WORD_SHIFTS) call.number(Number(BigInt.asUintN(32, carried >> shift)));
  const stop = call.run(kernels.decimalScan);
  const words = TOTAL_WORD_SHIFTS.reduce((sum, shift, k) => sum + (BigInt(call.result(k)) << shift), 0n);
  return decimalScan(scan, stop, end, BigInt.asIntN(TOTAL_BITS, words));
});

/** Appends to the bounds. */
export const countKeptKernel = kernel(
  countKept,
  ({ mask, partLength, bounds }, start, end) => {
    const count = call.over(mask, start, end).number(partLength).run(kernels.countKept);
    for (let p = 0; p < count; p++) bounds.push(bounds[bounds.length - 1] + call.result(p));
  },
  COMPACTION_CROSSOVERS,
);

/** False if the mask no longer has the counts that gave the bounds. */
export const compactKernel = kernel(
  compact,
  ({ mask, partLength, bounds }, start, end, { x, type, values, validity, inPlace }) => {
    call.over(mask, start, end);
    optionalSource(x, start, end);
    call.number(type).flag(inPlace).number(partLength);
    const last = Math.ceil(end / partLength);
    for (let p = start / partLength; p <= last; p++) call.number(bounds[p]);
    checkHolds(values, bounds[last], 'out');
    call.buffer(values).optionalBuffer(validity);
    return call.run(kernels.compact) === 1;
  },
  COMPACTION_CROSSOVERS,
);
