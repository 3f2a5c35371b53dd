// Reductions along one axis of a matrix.

import { rangeError } from '../errors.js';
import type { Matrix } from '../input/matrix.js';
import { allocate } from '../kernels/allocate.js';
import { withoutNaN } from '../kernels/formula.js';
import { ElementType, isBigInteger, isSingle, type NumberArray, type Source } from '../kernels/source.js';
import type { Steps } from '../kernels/steps.js';
import { orderOfLines } from '../orders/axis/engines.js';
import type { Operation } from '../orders/order.js';
import { inputFor } from '../orders/table.js';
import type { Reduction } from './reduction.js';

function resultType({ operation, order }: Reduction, x: Source): ElementType {
  const keepsType = isBigInteger(x)
    ? operation === 'sum' || operation === 'min' || operation === 'max'
    : isSingle(x) && order?.keepsSingle?.includes(operation as Operation);
  return keepsType ? x.type : ElementType.Float64;
}

function store(results: NumberArray, index: number, value: number | bigint, axis: 0 | 1): void {
  const isBig = results instanceof BigInt64Array || results instanceof BigUint64Array;
  if (typeof value === 'bigint' || !isBig) results[index] = value;
  if (!isBig || results[index] === value) return;
  throw rangeError(
    'ERR_SAMEBITS_OVERFLOW',
    `the result for ${axis === 0 ? 'column' : 'row'} ${index}`,
    `a value that a ${results.constructor.name} can hold`,
    typeof value === 'bigint' ? `${value}n` : 'none, because it is empty',
  );
}

export function* reduceAlong(
  matrix: Matrix,
  axis: 0 | 1,
  reduction: Reduction,
  skipNaN: boolean,
  reduceLine: (line: Source) => Steps<number | bigint>,
): Steps<NumberArray> {
  const count = axis === 0 ? matrix.cols : matrix.rows;
  const across = (axis === 0) === (matrix.layout === 'row-major');
  if (reduction.order !== undefined) inputFor(reduction.order, reduction.operation as Operation, matrix.source, false);
  const order = reduction.order && orderOfLines(reduction.order, axis, across, count);
  const results = allocate(resultType(reduction, matrix.source), count);
  for (let i = 0; i < count; i++) {
    const line = (axis === 0 ? matrix.col(i) : matrix.row(i)).source;
    const steps =
      order === reduction.order
        ? reduceLine(line)
        : reduction.reduce(skipNaN ? withoutNaN(line) : line, order as never, reduction.parameter);
    store(results, i, yield* steps, axis);
  }
  return results;
}
