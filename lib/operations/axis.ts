// Reductions along one axis of a matrix.

import type { Matrix } from '../input/matrix.js';
import type { NumberArray, Source } from '../kernels/source.js';
import type { Steps } from '../kernels/steps.js';
import type { Reduction } from './reduction.js';

export function* reduceAlong(
  matrix: Matrix,
  axis: 0 | 1,
  _reduction: Reduction,
  _skipNaN: boolean,
  reduceLine: (line: Source) => Steps<number | bigint>,
): Steps<NumberArray> {
  const results = new Float64Array(axis === 0 ? matrix.cols : matrix.rows);
  for (let i = 0; i < results.length; i++)
    results[i] = Number(yield* reduceLine((axis === 0 ? matrix.col(i) : matrix.row(i)).source));
  return results;
}
