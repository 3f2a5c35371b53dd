// Finds the length from which the addon is quicker than a kernel's twin. See README.md.
import { fileURLToPath } from 'node:url';
import { convert, doubles, ids, mask, plainArray, unaligned, validity } from './harness/data.mjs';
import { inProcess } from './harness/timing.mjs';

// The joined files keep `routing` to themselves. V8 inlines across ES modules as it does within those.
process.env.SAMEBITS_HOME = fileURLToPath(new URL('..', import.meta.url));
const { routing } = await import('../dist/esm/kernels/backend.js');
const { argMax, column, compact, count, cumsum, dot, expr, groupBy, rolling, scan, sum, variance } = await import(
  '../dist/esm/index.js'
);

const LENGTHS = [2, 4, 8, 12, 16, 24, 40, 60, 100, 150, 220, 330, 500, 750, 1100];
const WARM_UP_ROWS = 200_000;
const CALLS = 100;
const ROUNDS = 7;
// A single win can be a moment in which V8 has dropped the twin's code.
const WINS_IN_A_ROW = 3;

const INPUTS = {
  doubles,
  numbers: (n) => plainArray(doubles(n)),
  Float32: (n) => convert(doubles(n), Float32Array),
  nulls: (n) => column(doubles(n), { validity: validity(n) }),
};

// Options keep a call off the direct way to the addon.
const GENERAL = {};
const sumIn = (order) => (x) => sum(x, { order });

/** By kernel, a call that spends its time there. */
const CALLS_BY_KERNEL = {
  pairwise: sumIn('pairwise'),
  numpy: sumIn('numpy'),
  running: sumIn('sequential'),
  compensated: sumIn('kahan'),
  foldRows: sumIn('neumaier'),
  extendedSum: sumIn('r'),
  exactSum: sumIn('exact'),
  exactTotal: (x) => dot(x, x, { order: 'exact' }),
  arrow: sumIn('arrow'),
  lanePackets: sumIn('eigen-avx2'),
  deviations: (x) => variance(x),
  tiled: (x) => dot(x, x, GENERAL),
  extreme: (x) => argMax(x),
  count: (x) => count(x),
  integerSum: (_, { integers }) => sum(integers),
  markKept: (x, { keep }) => count(x, { where: keep }),
  treeScan: (x, { out }) => scan(x, 'max', { out }),
  treeSums: (x, { out }) => scan(x, 'add', { out }),
  runningScan: (x, { out }) => cumsum(x, { out }),
  compact: (x, { keep }) => compact(x, keep),
  evaluate: (x, { out }) => expr(x).mul(1.5).add(x).evaluate({ out }),
  windowSums: (x, { out }) => rolling(x, { window: 3 }).sum({ out }),
  windowSpreads: (x, { out }) => rolling(x, { window: 3 }).std({ out }),
  windowExtremes: (x, { out }) => rolling(x, { window: 3 }).max({ out }),
  foldGroups: (x, { groups }) => groups.sum(x),
};

function addonWins(contestant) {
  const timeFrom = (shortestNative) => {
    routing.shortestNative = shortestNative;
    return contestant.time(CALLS);
  };
  const rounds = Array.from({ length: ROUNDS }, () => [timeFrom(1), timeFrom(Infinity)]);
  return Math.min(...rounds.map(([addon]) => addon)) < Math.min(...rounds.map(([, twin]) => twin));
}

function crossoverOf(callOn, input) {
  const contestantAt = (n) => {
    const [x, integers] = [input(n), ids(n, 4)];
    const others = { integers, out: unaligned(n), keep: mask(n, 0.5), groups: groupBy(integers, { groups: 4 }) };
    return inProcess(() => callOn(x, others));
  };
  for (const shortestNative of [1, Infinity]) {
    routing.shortestNative = shortestNative;
    for (const n of [4, 20, 150, 330]) contestantAt(n).time(Math.ceil(WARM_UP_ROWS / (n + 50)));
  }
  let wins = [];
  for (const n of LENGTHS) {
    wins = addonWins(contestantAt(n)) ? [...wins, n] : [];
    if (wins.length === WINS_IN_A_ROW) break;
  }
  return wins[0] ?? `over ${LENGTHS.at(-1)}`;
}

const chosen = process.argv.slice(2);
const rows = Object.entries(CALLS_BY_KERNEL)
  .filter(([kernel]) => chosen.length === 0 || chosen.includes(kernel))
  .map(([kernel, callOn]) => [
    kernel,
    Object.fromEntries(Object.entries(INPUTS).map(([name, input]) => [name, crossoverOf(callOn, input)])),
  ]);
console.table(Object.fromEntries(rows));
