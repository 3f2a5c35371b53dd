export const OPERATORS = {
  add: { identity: 0, combine: (a, b) => a + b },
  mul: { identity: 1, combine: (a, b) => a * b },
  min: { identity: Infinity, combine: Math.min },
  max: { identity: -Infinity, combine: Math.max },
};

/** The textbook exclusive scan: pad to a power of two, build every level of the tree, and hand prefixes down it. */
function twoSweeps(leaves, identity, combine) {
  let size = 1;
  while (size < leaves.length) size *= 2;
  const levels = [Array.from({ length: size }, (_, i) => (i < leaves.length ? leaves[i] : identity))];
  while (levels[0].length > 1) {
    const [below] = levels;
    levels.unshift(Array.from({ length: below.length / 2 }, (_, i) => combine(below[2 * i], below[2 * i + 1])));
  }
  let prefixes = [identity];
  for (const level of levels.slice(1)) {
    const above = prefixes;
    prefixes = level.map((_, i) => (i % 2 === 0 ? above[i / 2] : combine(above[(i - 1) / 2], level[i - 1])));
  }
  return prefixes.slice(0, leaves.length);
}

/** What `scan` must give. `present` has one boolean a row, and the result has null where it is false. */
export function treeScan(values, { identity, combine }, { exclusive, heads, present } = {}) {
  const rows = Array.from(values, (value, i) => (present?.[i] === false ? identity : value));
  const prefixes = heads
    ? twoSweeps(
        rows.map((value, i) => [Boolean(heads[i]), value]),
        [false, identity],
        ([f, a], [g, b]) => [f || g, g ? b : combine(a, b)],
      ).map(([, prefix], i) => (heads[i] ? identity : prefix))
    : twoSweeps(rows, identity, combine);
  return prefixes.map((prefix, i) => (present?.[i] === false ? null : exclusive ? prefix : combine(prefix, rows[i])));
}

/** A loop from left to right. `step` adds, and `store` rounds each output. */
export function runningTotals(
  values,
  { zero = 0, step = (a, b) => a + b, store = (x) => x, exclusive, heads, present } = {},
) {
  let total = zero;
  return Array.from(values, (value, i) => {
    const before = heads?.[i] ? zero : total;
    total = present?.[i] === false ? before : step(before, value);
    return present?.[i] === false ? null : store(exclusive ? before : total);
  });
}

/** The rows that a mask keeps, with null where `present` is false. */
export const kept = (values, mask, present) =>
  Array.from(values, (value, i) => (present?.[i] === false ? null : value)).filter((_, i) => mask[i]);
