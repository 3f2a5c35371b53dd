import { convert, doubles } from '../harness/data.mjs';
import { samebits } from '../harness/library.mjs';
import { numpy } from '../harness/peers.mjs';

const { dot, max, mean, norm, sum, variance } = samebits;

const numpyRow = (name, call, expression, options, Type = Float64Array) => ({
  name: `${name} beside numpy`,
  prepare(n) {
    const [x, y] = [doubles(n), doubles(n, 7)].map((values) => convert(values, Type));
    return { ours: call(x, y), peers: [numpy({ x, y }, expression, options)] };
  },
});

const SAME = { same: true };

export const rows = [
  numpyRow('sum, numpy,', (x) => () => sum(x, { order: 'numpy' }), 'x.sum()', { ...SAME, target: [2, 2] }),
  numpyRow('sum of Float32Array, numpy,', (x) => () => sum(x, { order: 'numpy' }), 'x.sum()', SAME, Float32Array),
  numpyRow('mean, numpy,', (x) => () => mean(x, { order: 'numpy' }), 'x.mean()', { ...SAME, target: [2, 2] }),
  numpyRow('variance, numpy,', (x) => () => variance(x, { order: 'numpy' }), 'x.var(ddof=1)', SAME),
  numpyRow('max', (x) => () => max(x), 'x.max()', SAME),
  numpyRow('dot', (x, y) => () => dot(x, y), 'x.dot(y)'),
  numpyRow('norm', (x) => () => norm(x), 'np.linalg.norm(x)'),
];
