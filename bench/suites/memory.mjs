import { readFileSync, writeFileSync } from 'node:fs';
import { convert, doubles, mask, plainArray, unalignedCopy, validity } from '../harness/data.mjs';
import { samebits, Unavailable } from '../harness/library.mjs';

const { column, compact, cumsum, expr, scan, strided, sum, variance } = samebits;

const peakBytes = () => 1024 * Number(/VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1]);

function resetPeak() {
  if (process.platform !== 'linux') throw new Unavailable('peak memory is measured on Linux only');
  globalThis.gc();
  globalThis.gc();
  writeFileSync('/proc/self/clear_refs', '5');
}

/** How far one call raises the peak of resident memory, less the array that it returns if `allocates`. */
const memoryRow = (name, make, allocates) => ({
  name: `extra memory of ${name}`,
  sizes: ['10M'],
  prepare(n) {
    // Shorter calls first, so that compiling and starting threads are not counted.
    const short = make(Math.floor(n / 50));
    for (let call = 0; call < 20; call++) short();
    const run = make(n);
    resetPeak();
    const before = peakBytes();
    const result = run();
    const extra = Math.max(0, peakBytes() - before - (allocates ? result.byteLength : 0));
    return { figures: [{ name: '% of the input', value: (100 * extra) / (8 * n), limit: 1 }] };
  },
});

const reductionRow = (name, operation, inputOf, options) =>
  memoryRow(name, (n) => {
    const x = inputOf(n);
    return () => operation(x, options);
  });

const writingRow = (name, call) =>
  memoryRow(name, (n) => {
    const [x, heads, out] = [doubles(n), mask(n, 0.01), unalignedCopy(doubles(n))];
    return () => call(x, out, heads);
  });

export const rows = [
  reductionRow('sum', sum, doubles),
  reductionRow('sum, 10% nulls', sum, (n) => column(doubles(n), { validity: validity(n) })),
  reductionRow('sum of Int32Array', sum, (n) => convert(doubles(n), Int32Array)),
  reductionRow('sum of a plain array', sum, (n) => plainArray(doubles(n))),
  reductionRow('sum of stride -1', sum, (n) => strided(doubles(n), { offset: n - 1, stride: -1 })),
  reductionRow('sum of an expression', sum, (n) => expr(doubles(n)).mul(doubles(n))),
  reductionRow('sum, exact', sum, doubles, { order: 'exact' }),
  reductionRow('variance', variance, doubles),
  writingRow('an expression', (x, out) => expr(x).mul(2).add(expr(x).abs()).evaluate({ out })),
  writingRow('scan', (x, out) => scan(x, 'add', { out })),
  writingRow('segmented scan', (x, out, heads) => scan(x, 'add', { heads, out })),
  writingRow('cumsum', (x, out) => cumsum(x, { out })),
  memoryRow(
    'compact',
    (n) => {
      const [x, keep] = [doubles(n), mask(n, 0.5)];
      return () => compact(x, keep);
    },
    true,
  ),
];
