// Arithmetic on the numbers of a CSV column, with the twins of `alignUnits` and `addUntilNear`.

/** Row i is units[i] × 10^−scales[i]. */
export interface ScaledUnits {
  readonly units: BigInt64Array;
  readonly scales: Int16Array;
}

/** Writes `value` × 10^`zeros` as two's complement, least significant word first. */
export function writeUnits(value: bigint, zeros: number, to: Uint32Array, start: number, end: number): void {
  let rest = zeros === 0 ? value : value * 10n ** BigInt(zeros);
  for (let at = start; at < end; at++, rest >>= 32n) to[at] = Number(rest & 0xffffffffn);
}

/** Brings every row to `scale`, in `words` words. */
export function alignUnits({ units, scales }: ScaledUnits, scale: number, words: number, to: Uint32Array): void {
  for (let row = 0; row < units.length; row++) {
    writeUnits(units[row], scale - scales[row], to, row * words, (row + 1) * words);
  }
}

/** Whether a value is less than a share of itself from a total. */
export function isNear(value: number, total: number, share: number): boolean {
  return Math.abs(total - value) < share * Math.abs(value);
}

const RUN_ROWS = 16;

/** A total of runs of rows, which a kernel can add side by side. They count from the first row, not from a batch's. */
export class RunningTotal {
  /** Of the whole runs, and of the rows since. */
  settled = 0;
  recent = 0;
  rows = 0;

  get value(): number {
    return this.settled + this.recent;
  }

  add(value: number): void {
    this.recent += value;
    if (++this.rows % RUN_ROWS !== 0) return;
    this.settled += this.recent;
    this.recent = 0;
  }
}

/** Adds values until one is within a share of itself, at most 1, from the total. Gives its row, or `end`. */
export function addUntilNear(
  values: Float64Array,
  start: number,
  end: number,
  share: number,
  total: RunningTotal,
): number {
  let row = start;
  for (; row < end && !isNear(values[row], total.value, share); row++) total.add(values[row]);
  return row;
}

/** The first `size` bytes. Native kernels may read some more. */
export interface SizedText {
  readonly text: Uint8Array;
  readonly size: number;
}

/** Writes where the first `most` lines start, and where the last ends. Gives their number. */
export function listLines({ text, size }: SizedText, most: number, starts: Uint32Array): number {
  const own = text.subarray(0, size);
  let lines = 0;
  starts[0] = 0;
  for (; lines < most && starts[lines] < size; lines++)
    starts[lines + 1] = own.indexOf(0x0a, starts[lines]) + 1 || size;
  return lines;
}
