// Computes on subnormals on every native backend, after loading `addon` if there is one. That comes before samebits,
// so that its self-check runs under the changed mode and its threads inherit it.

import { createHash } from 'node:crypto';
import { seededRandom } from '../../support/random.mjs';
import { receiveTask, report } from '../scenario.mjs';

const LENGTH = 500_009;
const { addon } = receiveTask();
if (addon) process.dlopen({ exports: {} }, addon);
const { samebits } = await import('../../support/samebits.mjs');

// Made from their bits, because JavaScript's own arithmetic now flushes. Their totals are normal numbers.
const random = seededRandom(1);
const tiny = new Float64Array(new Uint32Array(2 * LENGTH).map((_, i) => random.uint32() >>> (i % 2 ? 12 : 0)).buffer);
const singles = new Float32Array(new Uint32Array(LENGTH).map(() => random.uint32() >>> 9).buffer);
const large = new Float64Array(LENGTH).fill(2 ** 900);
// Inputs this short normally stay in JavaScript.
const [few, fewLarge] = [tiny.subarray(0, 11), large.subarray(0, 11)];

const CALLS = {
  sum: () => ['pairwise', 'numpy', 'kahan', 'tiled'].map((order) => samebits.sum(tiny, { order })),
  singles: () => [samebits.sum(singles), samebits.sum(singles, { order: 'polars' })],
  dot: () => [samebits.dot(tiny, large)],
  argMax: () => [samebits.argMax(tiny)],
  evaluate: () => samebits.expr(tiny).mul(0.25).evaluate(),
  shortSum: () => [samebits.sum(few), ...['numpy', 'kahan', 'tiled'].map((order) => samebits.sum(few, { order }))],
  shortDot: () => [samebits.dot(few, fewLarge)],
  shortArgMax: () => [samebits.argMax(few)],
  shortEvaluate: () => samebits.expr(few).mul(0.25).evaluate(),
  shortCumsum: () => samebits.cumsum(few),
  shortScan: () => samebits.scan(few, 'add'),
  shortGroupSum: () => samebits.groupBy(new Uint8Array(11)).sum(few),
};

const results = {};
for (const backend of samebits.info().backends.filter((name) => name !== 'js')) {
  for (const threads of [1, 3]) {
    samebits.configure({ backend, threads });
    for (const [name, call] of Object.entries(CALLS)) {
      const result = call();
      const bytes = Array.isArray(result) ? Float64Array.from(result) : result;
      results[`${name}, ${backend}, ${threads}`] = createHash('sha1').update(bytes).digest('hex');
    }
  }
}
report({ results, stillFlushes: tiny[0] * large[0] === 0 });
