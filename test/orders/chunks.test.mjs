import { it } from 'vitest';
import { expectSameBits } from '../support/bits.mjs';
import { sameBitsEverywhere } from '../support/checks.mjs';
import { seededRandom } from '../support/random.mjs';
import { load, samebits } from '../support/samebits.mjs';

const POLARS = { order: 'polars' };

/** More chunks than one call takes, some empty and one longer than a promise's slice. */
function inManyChunks(Type) {
  const random = seededRandom(31);
  const chunks = Array.from({ length: 5000 }, () => random.pick([0, 1, 2, 17, 128, 301]));
  chunks.splice(4500, 0, 3_000_001, 0);
  const length = chunks.reduce((total, chunk) => total + chunk);
  const values = new Type(length).map((_, row) => ((row % 1009) - 500) / 7);
  const round = Type === Float32Array ? Math.fround : Number;
  let [expected, start] = [0, 0];
  for (const chunk of chunks) {
    expected = round(expected + samebits.sum(values.subarray(start, start + chunk), POLARS));
    start += chunk;
  }
  return { x: samebits.column(values, { chunks }), expected };
}

const CASES = [Float64Array, Float32Array].map(inManyChunks);

sameBitsEverywhere('polars adds up the sums of many chunks in turn', function* () {
  for (const { x, expected } of CASES) yield [x.values.constructor.name, () => samebits.sum(x, POLARS), expected];
});

it('so does its promise', async () => {
  for (const { x, expected } of CASES) expectSameBits(await load('samebits/promises').sum(x, POLARS), expected);
});
