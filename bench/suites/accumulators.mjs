import { convert, doubles, nearOne } from '../harness/data.mjs';
import { samebits } from '../harness/library.mjs';
import { eigen, ourOwn, TIE } from '../harness/peers.mjs';

const { dot, matrix, norm, sum } = samebits;
const FOUR = { order: 'four-accumulator' };
const EIGEN = { order: 'eigen-avx2' };
const ONE_THREAD = { configuration: { threads: 1 } };
/** Long enough to take the native path. Timing this many elements more, less these alone, takes off the fixed cost. */
const LEAD = 512;

function fourAgainstEigenOrder(operation, long, short, target) {
  return {
    ours: () => operation(long, FOUR),
    less: short && (() => operation(short, FOUR)),
    peers: [
      ourOwn('eigen-avx2', () => operation(long, EIGEN), { target, less: short && (() => operation(short, EIGEN)) }),
    ],
  };
}

const inCacheRow = (name, Type) => ({
  name: `four-accumulator ${name}, ${Type.name.replace('Array', '')}, net`,
  sizes: ['3k', '30k'],
  ...ONE_THREAD,
  prepare(n) {
    const x = convert(nearOne(n + LEAD), Type);
    return fourAgainstEigenOrder(samebits[name], x, x.subarray(0, LEAD), 1.7);
  },
});

function blockOf(rows, cols) {
  const outerStride = rows + 8;
  const x = doubles(outerStride * cols);
  const block = matrix(x, { rows: outerStride, cols, layout: 'column-major' }).block(0, 0, rows, cols);
  return { x, rows, cols, outerStride, block };
}

const blockRow = (rows, cols, target) => ({
  name: `four-accumulator block ${rows} × ${cols}, net`,
  sizes: [String(rows * cols)],
  ...ONE_THREAD,
  prepare() {
    const leadCols = Math.max(4, Math.ceil(LEAD / rows));
    const { block } = blockOf(rows, cols + leadCols);
    return fourAgainstEigenOrder(sum, block, block.block(0, 0, rows, leadCols), target);
  },
});

const realEigenRow = (name, operation, call, same) => ({
  name: `${name} beside Eigen`,
  prepare(n) {
    const [x, y] = [doubles(n), doubles(n, 7)];
    return { ours: call(x, y), peers: [eigen(operation, { x, y }, { same })] };
  },
});

const realEigenBlockRow = (order, same) => ({
  name: `block, ${order}, beside Eigen`,
  sizes: [String(256 * 256)],
  prepare() {
    const shape = blockOf(256, 256);
    return { ours: () => sum(shape.block, { order }), peers: [eigen('blockSum', shape, { same })] };
  },
});

export const rows = [
  inCacheRow('sum', Float64Array),
  inCacheRow('sum', Float32Array),
  inCacheRow('squaredNorm', Float64Array),
  inCacheRow('product', Float64Array),
  {
    name: 'four-accumulator sum, 2 to 7 packets',
    sizes: [2, 3, 4, 5, 6, 7].map((packets) => String(4 * packets)),
    ...ONE_THREAD,
    prepare: (n) => fourAgainstEigenOrder(sum, doubles(n), undefined, TIE),
  },
  blockRow(8, 256),
  blockRow(24, 128),
  blockRow(64, 512, 2.3),
  blockRow(256, 256, 2.5),
  realEigenRow('sum, eigen-avx2,', 'sum', (x) => () => sum(x, EIGEN), true),
  realEigenRow('sum, four-accumulator,', 'sum', (x) => () => sum(x, FOUR)),
  realEigenRow('norm', 'norm', (x) => () => norm(x)),
  realEigenRow('dot', 'dot', (x, y) => () => dot(x, y)),
  realEigenBlockRow('eigen-avx2', true),
  realEigenBlockRow('four-accumulator'),
];
