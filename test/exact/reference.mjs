// Exact arithmetic written plainly: a double is a bigint number of 2^−1074, and rounding is a search among the doubles.

const view = new DataView(new ArrayBuffer(8));
const INFINITY_BITS = 0x7ffn << 52n;

/** 1 in the units of {@link unitsOf}. */
export const ONE = 1n << 1074n;

function unitsOfBits(bits) {
  const field = bits >> 52n;
  return field === 0n ? bits : (bits - ((field - 1n) << 52n)) << (field - 1n);
}

export function unitsOf(x) {
  view.setFloat64(0, Math.abs(x));
  const units = unitsOfBits(view.getBigUint64(0));
  return x < 0 ? -units : units;
}

/** The double nearest to a magnitude. `excess(halves)` has the sign of that magnitude less so many half units. */
function nearest(excess) {
  let [low, high] = [0n, INFINITY_BITS];
  while (low < high) {
    const middle = (low + high) / 2n;
    const beyond = excess(unitsOfBits(middle) + unitsOfBits(middle + 1n));
    if (beyond > 0n || (beyond === 0n && middle % 2n === 1n)) low = middle + 1n;
    else high = middle;
  }
  view.setBigUint64(0, low);
  return view.getFloat64(0);
}

export function ratio(numerator, denominator) {
  if (numerator < 0n) return -ratio(-numerator, denominator);
  return nearest((halves) => 2n * ONE * numerator - halves * denominator);
}

export const rootOfRatio = (numerator, denominator) =>
  nearest((halves) => 4n * ONE * ONE * numerator - halves * halves * denominator);

const present = (rows) => Array.from(rows).filter((row) => row !== null);
const nonFinitePart = (terms) => terms.filter((term) => !Number.isFinite(term)).reduce((a, b) => a + b, 0);
const totalUnits = (values) => values.reduce((total, x) => total + unitsOf(x), 0n);

function quotient(values, count) {
  const nonFinite = nonFinitePart(values);
  return nonFinite === 0 ? ratio(totalUnits(values), ONE * BigInt(count)) : nonFinite;
}

function ofProducts(x, y, round) {
  const pairs = Array.from(x, (a, i) => [a, y[i]]).filter((pair) => !pair.includes(null));
  const nonFinite = nonFinitePart(pairs.filter((pair) => !pair.every(Number.isFinite)).map(([a, b]) => a * b));
  if (nonFinite !== 0) return nonFinite;
  return round(
    pairs.reduce((total, [a, b]) => total + unitsOf(a) * unitsOf(b), 0n),
    ONE * ONE,
  );
}

/** Each takes rows of doubles and nulls. */
export const reference = {
  sum: (rows) => quotient(present(rows), 1),
  mean: (rows) => (present(rows).length === 0 ? Number.NaN : quotient(present(rows), present(rows).length)),
  dot: (x, y) => ofProducts(x, y, ratio),
  squaredNorm: (x) => ofProducts(x, x, ratio),
  norm: (x) => ofProducts(x, x, rootOfRatio),
};
