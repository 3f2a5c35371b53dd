import { quotient } from '../models/integers.mjs';
import { EIGEN_ORDERS, model } from '../models/reductions.mjs';
import { powerOfTwo, ulpsApart } from '../support/bits.mjs';
import { sameBitsEverywhere } from '../support/checks.mjs';
import { columnOf, stridedView } from '../support/kinds.mjs';
import { seededRandom } from '../support/random.mjs';
import { samebits } from '../support/samebits.mjs';

const { matrix, norm, squaredNorm, std, variance } = samebits;

const LENGTHS = [2, 37, 1001, 70_001];
const scaled = (values, exponent) => values.map((x) => x * powerOfTwo(exponent));

sameBitsEverywhere('a norm that fits a double', function* () {
  for (const exponent of [600, -600, 1021, -530, -1022, -1074]) {
    const input = scaled([3, 4], exponent);
    yield [`[3, 4] × 2^${exponent}`, () => norm(input), 5 * powerOfTwo(exponent)];
  }
  for (const x of [Number.MAX_VALUE, Number.MIN_VALUE]) yield [`${x} alone`, () => norm([0, -x]), x];
  yield ['huge beside tiny', () => norm([1e-300, 1e300, 1]), 1e300];
  const rows = matrix(Float64Array.from([600, 0, -600].flatMap((exponent) => scaled([3, 4], exponent))), {
    rows: 3,
    cols: 2,
    layout: 'row-major',
  });
  yield ['rows of unlike sizes', () => norm(rows, { axis: 1 }), [5 * powerOfTwo(600), 5, 5 * powerOfTwo(-600)]];
});

sameBitsEverywhere('a norm that does not fit', function* () {
  yield ['too large', () => norm([Number.MAX_VALUE, Number.MAX_VALUE]), Infinity];
  yield ['∞', () => norm([1, -Infinity]), Infinity];
  yield ['NaN', () => norm([1e300, NaN]), NaN];
  yield ['zeros', () => norm([-0, -0]), 0];
  yield ['its square', () => squaredNorm(scaled([3, 4], 600)), Infinity];
  for (const order of EIGEN_ORDERS) {
    yield [`${order} overflows, as Eigen does`, () => norm(scaled([3, 4], 600), { order }), Infinity];
    yield [`${order} underflows, as Eigen does`, () => norm(scaled([3, 4], -600), { order }), 0];
  }
});

sameBitsEverywhere('scaling the data by a power of two scales the result', function* () {
  const random = seededRandom(1);
  for (const length of LENGTHS) {
    const values = random.floats(length);
    for (const present of [undefined, random.present(length, 0.1)]) {
      const plain = Object.fromEntries(
        ['norm', 'std', 'variance'].map((name) => [name, model[name]({ values, present })]),
      );
      for (const exponent of [505, 600, 1005, -480, -520, -600, -900]) {
        const moved = scaled(values, exponent);
        const input = present ? columnOf(moved, present) : exponent === 600 ? stridedView(moved, -2) : moved;
        const label = `${length} values × 2^${exponent}${present ? ' with nulls' : ''}`;
        const factor = powerOfTwo(exponent);
        yield [`norm, ${label}`, () => norm(input), plain.norm * factor];
        yield [`std, ${label}`, () => std(input), plain.std * factor];
        // At 2^−520 the variance is subnormal, and may be rounded once or twice.
        if (exponent !== -520) yield [`variance, ${label}`, () => variance(input), plain.variance * factor * factor];
      }
    }
  }
});

sameBitsEverywhere('a constant column has no variance', function* () {
  for (const value of [0.1, 1e9 + 0.1, 1.1e200, -1.7e308, 1.1e-200, 3 * Number.MIN_VALUE]) {
    for (const length of [...LENGTHS, 3, 10]) {
      const values = new Float64Array(length).fill(value);
      yield [`${length} × ${value}`, () => [variance(values), std(values)], [0, 0]];
    }
  }
});

sameBitsEverywhere('deviations that are small beside the mean, or too large for a double', function* () {
  const random = seededRandom(2);
  for (const length of LENGTHS) {
    const values = Float64Array.from({ length }, (_, i) => 1e9 + (i ? random.integer(1, 9) : 0) / 10);
    // Doubles near 1e9 are multiples of 2^−23.
    const units = Array.from(values, (x) => BigInt(x * powerOfTwo(23)));
    const n = BigInt(length);
    const spread = n * units.reduce((a, x) => a + x * x, 0n) - units.reduce((a, x) => a + x) ** 2n;
    const truth = Math.sqrt(quotient(spread, (n * (n - 1n)) << 46n));
    const expected = model.std({ values });
    // The same few squares are added again and again, so their rounding errors do not cancel.
    yield [`the model is near the truth on ${length}`, () => ulpsApart(expected, truth) <= 64, true];
    yield [`${length} values near 1e9`, () => std(values), expected];
  }
  const lopsided = [3, 3, 3, -3];
  yield ['x − mean overflows', () => std(scaled(lopsided, 1022)), 3 * powerOfTwo(1022)];
  yield ['subnormals', () => std(scaled(lopsided, -1074)), 3 * powerOfTwo(-1074)];
});
