import {
  BLOCK_WORDS,
  type BlockPlanes,
  type CellForm,
  type EntryRun,
  type Hashing,
  type RowWords,
} from '../interface/cells.js';
import { digestRows } from '../js/cell-digests.js';
import { shareEntries, writeEntries } from '../js/row-entries.js';
import { pairRows } from '../js/row-pairs.js';
import type { ScaledUnits } from '../js/text.js';
import { call, kernel, kernels } from './call.js';
import { type NumberCensus, type NumberForm, numberCensus } from './text.js';

export interface StoredCells {
  readonly form: CellForm;
  readonly entries: number;
  readonly values: ArrayBufferView;
  /** Of text. */
  readonly offsets?: ArrayBufferView | undefined;
  /** The entry of each row. Without them, row i has entry i. */
  readonly picks: Uint32Array | Int32Array | undefined;
  /** By row. */
  readonly validity: Uint8Array | undefined;
  /** Of integers, and of ticks in seconds. */
  readonly scale: number;
}

/** Where the cells that are not declined go. */
export interface CellTargets {
  readonly kinds: Uint8Array;
  readonly blocks?: BlockPlanes;
  /** 0 for what is no number. */
  readonly exact?: ScaledUnits | undefined;
  /** Without `exact`, the units of the numbers are summed here, by their scales. */
  readonly totals: bigint[];
  readonly hashing?: Hashing;
}

export interface CellCensus extends NumberCensus {
  readonly empties: number;
  readonly numbers: number;
}

const LARGEST_CELL_SCALE = 1000;

/** For each scale, the sums of the low and the high words of its units. */
const wordSums = new BigInt64Array(2 * (LARGEST_CELL_SCALE + 1));

function passHashing({ name, rowSums, values, order }: Hashing): void {
  call.number(rowSums.length);
  for (const sums of rowSums) call.buffer(sums);
  call.buffer(name).buffer(values);
  call.flag(order !== undefined);
  if (order) call.buffer(order.sum).number(order.first);
}

/** A fast lane with no twin: lib/audit/tables/cell.ts reads the cells that it declines, and all on the fallback. */
export function readColumnCells(
  { form, entries, values, offsets, picks, validity, scale }: StoredCells,
  { mark, nulls, nullsComeFirst }: Omit<NumberForm, 'declinesLongIntegers'>,
  { kinds, blocks, exact, totals, hashing }: CellTargets,
): CellCensus {
  call.begin().number(kinds.length).number(form).number(entries).buffer(values);
  if (offsets) call.buffer(offsets);
  call.optionalBuffer(picks).optionalBuffer(validity);
  call.number(scale).number(mark).buffer(nulls).flag(nullsComeFirst);
  call.buffer(kinds).buffer(wordSums).optionalBuffer(blocks);
  call.flag(exact !== undefined);
  if (exact) call.buffer(exact.units).buffer(exact.scales);
  call.flag(hashing !== undefined);
  if (hashing) passHashing(hashing);
  const census = numberCensus(call.run(kernels.readColumnCells));
  for (let scale = 0, scales = call.result(9); scale < scales; scale++) {
    totals[scale] = wordSums[2 * scale] + (wordSums[2 * scale + 1] << 32n);
  }
  return Object.assign(census, { empties: call.result(7), numbers: call.result(8) });
}

export const digestRowsKernel = kernel(digestRows, (rowSums, sum) => {
  const rows = rowSums.length / BLOCK_WORDS;
  call.begin().number(rows).buffer(rowSums).buffer(sum).run(kernels.digestRows);
});

function callOnRun({ length, keys, hashes }: RowWords, { row, count, page, entry }: EntryRun): typeof call {
  return call.begin().number(length).number(row).number(count).buffer(keys).buffer(hashes).number(entry).buffer(page);
}

export const writeEntriesKernel = kernel(writeEntries, (words, run, first) => {
  callOnRun(words, run).number(first).run(kernels.writeEntries);
});

export const shareEntriesKernel = kernel(shareEntries, (words, run) => callOnRun(words, run).run(kernels.shareEntries));

export const pairRowsKernel = kernel(pairRows, (a, b, { hasKeys, shifts }) => {
  const shiftCount = shifts.length / 2;
  call.begin().flag(hasKeys).number(shiftCount).buffer(shifts);
  for (const { entries, fates, repeats } of [a, b]) {
    call.number(fates.length).buffer(fates).buffer(repeats).number(entries.count);
    for (const page of entries.pages) call.buffer(page);
  }
  call.run(kernels.pairRows);
});
