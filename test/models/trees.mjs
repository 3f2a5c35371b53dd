import { runningSum } from './chains.mjs';
import { asDouble, piecesOf } from './rows.mjs';

/** Combines the lower half of the lanes with the upper half until one is left. */
export function foldHalves(lanes, combine) {
  if (lanes.length === 1) return lanes[0];
  const half = lanes.length / 2;
  return foldHalves(
    lanes.slice(0, half).map((x, j) => combine(x, lanes[half + j])),
    combine,
  );
}

/** The sum of the first ⌊n/2⌋ parts plus that of the others. */
export function halvingSum(parts, round = asDouble) {
  if (parts.length <= 1) return parts[0] ?? 0;
  const half = Math.floor(parts.length / 2);
  return round(halvingSum(parts.slice(0, half), round) + halvingSum(parts.slice(half), round));
}

/** Lane j is the running sum of the terms j, j + width, … */
function laneSums(terms, width, round) {
  const lanes = Array(width).fill(0);
  for (let i = 0; i < terms.length; i++) lanes[i % width] = round(lanes[i % width] + terms[i]);
  return lanes;
}

/** polars' sum of one chunk. */
export function pairwiseSum(terms, round = asDouble) {
  const head = terms.length % 128;
  const blocks = piecesOf(terms.subarray(head), 128).map((block) =>
    foldHalves(laneSums(block, 16, round), (a, b) => round(a + b)),
  );
  return round(halvingSum(blocks, round) + runningSum(terms.subarray(0, head), round));
}

/** numpy's sum of an array that needs no buffer. */
export function numpySum(terms, round = asDouble) {
  const n = terms.length;
  if (n > 128) {
    const split = 8 * Math.floor(n / 16);
    return round(numpySum(terms.subarray(0, split), round) + numpySum(terms.subarray(split), round));
  }
  const whole = n - (n % 8);
  const lanes = halvingSum(laneSums(terms.subarray(0, whole), 8, round), round);
  return runningSum([lanes, ...terms.subarray(whole)], round);
}

export function bufferedSum(terms, round = asDouble) {
  return runningSum(
    piecesOf(terms, 8192).map((piece) => numpySum(piece, round)),
    round,
  );
}

/** Arrow's sum of one chunk. */
export function arrowSum(terms, present) {
  const runs = [[]];
  for (let i = 0; i < terms.length; i++) {
    if (!present || present[i]) runs.at(-1).push(terms[i]);
    else runs.push([]);
  }
  const slots = [];
  for (const leaf of runs.flatMap((run) => piecesOf(run, 16))) {
    let carried = runningSum(leaf);
    let level = 0;
    for (; slots[level] !== undefined; level++) {
      carried += slots[level];
      slots[level] = undefined;
    }
    slots[level] = carried;
  }
  return runningSum(slots.filter((slot) => slot !== undefined));
}
