import { doubles, ids } from '../harness/data.mjs';
import { load, samebits } from '../harness/library.mjs';
import { inChunks, SHAPES } from './shapes.mjs';

const { GroupedExactSum, groupBy, max, sum, variance } = samebits;
const { explain } = load('../dist/joined/audit.js');

const onBoth = (call, odd, usual) => (n) => [odd(n, 1), usual(n, 1)].map((x) => () => call(x));
const bigintKeys = (factor) => (n) => Array.from(ids(n, 10_000), (id) => (BigInt(id) + 2n ** 64n) * factor);

/** They differ only at their ends, and have as many characters in all whatever their length. */
const longKeys = (length) => (n) =>
  Array.from({ length: Math.ceil((100 * n) / length) }, (_, id) => Buffer.from(String(id).padStart(length, 'x')));

// V8 keeps a string's hash, so each call decodes its own, as a reader would.
const groupDecoded = (keys) => groupBy(keys.map((bytes) => bytes.toString('latin1')));

function addEach(values) {
  const totals = new GroupedExactSum();
  for (let row = 0; row < values.length; row++) totals.add(row, values[row]);
}

const ofWidePlaces = (call) => onBoth(call, SHAPES['18-places'], SHAPES['2-places']);

/** Those whose usual is not the same call on dense doubles. For n rows, each gives the odd call and the usual one. */
export const ODD_CALLS = [
  ['max', '18-vs-2', ofWidePlaces(max)],
  ['variance', '18-vs-2', ofWidePlaces(variance)],
  ['groupBy', '2^64-keys', onBoth(groupBy, bigintKeys(2n ** 64n), bigintKeys(2n ** 64n + 1n))],
  ['groupBy', 'long-keys', onBoth(groupDecoded, longKeys(20_000), longKeys(1000))],
  ['GroupedExactSum-add', 'all-null', onBoth(addEach, (n) => new Array(n).fill(null), doubles)],
  ['explain', 'tiny-chunks', onBoth((x) => explain(x, 1), inChunks(1), doubles)],
  ['sum polars', 'chunks', onBoth((x) => sum(x, { order: 'polars' }), SHAPES.chunks, doubles)],
  // A stride of 5 touches every cache line of five times the rows.
  ['sum', 'same-bytes', onBoth(sum, SHAPES.strided, (n) => doubles(5 * n))],
].map(([name, shape, prepare]) => ({ name, shape, prepare }));
