import { convert, doubles } from '../harness/data.mjs';
import { samebits } from '../harness/library.mjs';
import { loop, numpy } from '../harness/peers.mjs';

const odd = (x) => Math.floor(x) | 1;

/** The columns of a row-major matrix of about n elements. */
const SHAPES = {
  '3 columns': () => 3,
  '128 columns': () => 128,
  square: (n) => odd(Math.sqrt(n)),
  '3 rows': (n) => Math.floor(n / 3),
};

function sumLoop(x, rows, cols, axis) {
  const totals = new Float64Array(axis === 0 ? cols : rows);
  for (let row = 0; row < rows; row++) {
    if (axis === 0) {
      for (let col = 0; col < cols; col++) totals[col] += x[row * cols + col];
    } else {
      let total = 0;
      for (let col = 0; col < cols; col++) total += x[row * cols + col];
      totals[row] = total;
    }
  }
  return totals;
}

const IN_NUMPY = {
  sum: 'm.sum(axis=a)',
  mean: 'm.mean(axis=a)',
  variance: 'm.var(axis=a, ddof=1)',
  norm: 'np.linalg.norm(m, axis=a)',
  max: 'm.max(axis=a)',
  argMax: 'm.argmax(axis=a)',
};

function axisRows(operation, order, shapes, Type = Float64Array) {
  const title = [operation, Type === Float64Array ? '' : ` of ${Type.name}`, order ? `, ${order}` : ''].join('');
  const isExtreme = operation === 'max' || operation === 'argMax';
  return shapes.flatMap((shape) =>
    [0, 1].map((axis) => ({
      name: `${title}, axis ${axis}, ${shape}`,
      moves: { read: Type.BYTES_PER_ELEMENT },
      prepare(n) {
        const cols = SHAPES[shape](n);
        const rows = Math.floor(n / cols);
        const x = convert(doubles(n), Type).subarray(0, rows * cols);
        const table = samebits.matrix(x, { rows, cols, layout: 'row-major' });
        const options = order ? { axis, order } : { axis };
        const setup = `m = x.reshape(${rows}, ${cols}); a = ${axis}`;
        const peers = [
          numpy({ x }, IN_NUMPY[operation], {
            setup,
            target: order === 'kahan' ? undefined : 2,
            same: order === 'numpy' || isExtreme,
          }),
        ];
        if (operation === 'sum' && order !== 'kahan') peers.push(loop(sumLoop, [x, rows, cols, axis], { target: 1 }));
        return { ours: () => samebits[operation](table, options), peers };
      },
    })),
  );
}

const ALL = Object.keys(SHAPES);
const FEW = ['3 columns', 'square'];

export const rows = [
  ...axisRows('sum', undefined, ALL),
  ...axisRows('sum', 'numpy', ALL),
  ...axisRows('sum', undefined, ['128 columns'], Float32Array),
  ...['sequential', 'kahan', 'four-accumulator'].flatMap((order) => axisRows('sum', order, FEW)),
  ...['mean', 'variance', 'norm', 'max', 'argMax'].flatMap((operation) => axisRows(operation, undefined, FEW)),
];
