import { quotient } from '../models/integers.mjs';
import { powerOfTwo, ulpsApart } from '../support/bits.mjs';
import { sameBitsEverywhere } from '../support/checks.mjs';
import { columnOf } from '../support/kinds.mjs';
import { seededRandom } from '../support/random.mjs';
import { samebits } from '../support/samebits.mjs';

const { norm } = samebits;

const ALLOWED_ULPS = 4;
const FRACTION_BITS = 80n;

/** ⌊x^(1/degree)⌋ by Newton's method from above. */
function root(x, degree) {
  if (x === 0n) return 0n;
  for (let guess = 1n << (BigInt(x.toString(2).length) / degree + 1n); ; ) {
    const next = ((degree - 1n) * guess + x / guess ** (degree - 1n)) / degree;
    if (next >= guess) return guess;
    guess = next;
  }
}

/** The norm of whole numbers for p = top / bottom, in fixed point. */
function trueNorm(values, top, bottom) {
  const counts = new Map();
  for (const x of values) counts.set(Math.abs(x), (counts.get(Math.abs(x)) ?? 0n) + 1n);
  let total = 0n;
  for (const [x, times] of counts) total += times * root((BigInt(x) ** top) << (FRACTION_BITS * bottom), bottom);
  return quotient(root((total ** bottom) << (FRACTION_BITS * (top - bottom)), top), 1n << FRACTION_BITS);
}

sameBitsEverywhere('any p is near the truth, with the same bits on every backend', function* () {
  const random = seededRandom(1);
  for (const length of [1, 2, 37, 1001, 70_001]) {
    const values = Float64Array.from({ length }, () => random.integer(1, 999) * random.pick([1, -1]));
    for (const [top, bottom] of [
      [9n, 8n],
      [3n, 2n],
      [5n, 2n],
      [3n, 1n],
      [4n, 1n],
      [7n, 1n],
      [150n, 1n],
    ]) {
      const p = Number(top) / Number(bottom);
      const truth = trueNorm(values, top, bottom);
      for (const exponent of length > 2000 ? [0] : [0, -7, 900, -900]) {
        const input = values.map((x) => x * powerOfTwo(exponent));
        const label = `p = ${p}, ${length} values × 2^${exponent}`;
        const first = norm(input, { p });
        const error = ulpsApart(first, truth * powerOfTwo(exponent));
        yield [`${label}: ulps beyond ${ALLOWED_ULPS}`, () => Math.max(error - ALLOWED_ULPS, 0), 0];
        yield [label, () => norm(input, { p }), first];
      }
    }
  }
});

sameBitsEverywhere('special values', function* () {
  for (const p of [1, 1.5, 2, 3, Infinity]) {
    yield [`p = ${p}, zeros`, () => norm([0, -0], { p }), 0];
    yield [`p = ${p}, only -0`, () => norm([-0], { p }), 0];
    yield [`p = ${p}, ∞`, () => norm([1, -Infinity], { p }), Infinity];
    yield [`p = ${p}, NaN`, () => norm([1, NaN], { p }), NaN];
    const expected = norm([3, 0, -4], { p });
    yield [`p = ${p}, a null`, () => norm(columnOf(Float64Array.of(3, 9, -4), [true, false, true]), { p }), expected];
    yield [`p = ${p}, a skipped NaN`, () => norm([3, NaN, -4], { p, nan: 'skip' }), expected];
  }
  yield ['a huge p gives the largest magnitude', () => norm([3, -7, 5, 7], { p: 1e300 }), 7];
  yield ['the lowest Int32', () => norm(Int32Array.of(-0x80000000, 5), { p: Infinity }), 0x80000000];
});
