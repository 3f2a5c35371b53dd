import { generate, money } from '../harness/data.mjs';
import { samebits } from '../harness/library.mjs';
import { SUM_ORDERS } from '../harness/orders.mjs';

const { sum } = samebits;
const SEEDS = [1, 2, 3, 4, 5];
const SHAPES = {
  money,
  'both signs': (n, seed) => generate(n, seed, (next) => next() - 0.5),
  'all 0.1': (n) => generate(n, 0, () => 0.1),
};

const samples = new Map();

function samplesOf(n) {
  if (!samples.has(n)) {
    const sample = (x) => ({ x, exact: sum(x, { order: 'exact' }) });
    const entries = Object.entries(SHAPES).map(([shape, make]) => [shape, SEEDS.map((seed) => sample(make(n, seed)))]);
    samples.set(n, entries);
  }
  return samples.get(n);
}

/** The number of doubles from one to another of the same sign. */
function ulpsApart(a, b) {
  const [first, second] = new BigInt64Array(Float64Array.of(a, b).buffer);
  return Math.abs(Number(first - second));
}

export const rows = SUM_ORDERS.map((order) => ({
  name: `error of ${order}`,
  sizes: ['70k', '1M'],
  prepare(n) {
    const options = { order };
    const figures = samplesOf(n).map(([shape, inputs]) => ({
      name: `ulps, ${shape}`,
      value: Math.max(...inputs.map(({ x, exact }) => ulpsApart(sum(x, options), exact))),
    }));
    const x = money(n);
    return { ours: () => sum(x, options), figures };
  },
}));
