export type { ErrorCode } from './errors.js';
export { Column, type ColumnOptions, column } from './input/column.js';
export { type Expression, expr, where } from './input/expression.js';
export { type Layout, type Matrix, type MatrixOptions, matrix } from './input/matrix.js';
export type { Writable } from './input/overwrite.js';
export { type Strided, type StridedOptions, strided } from './input/strided.js';
export type {
  ArrayResult,
  ArrowVector,
  Input,
  Mask,
  Nullability,
  NullabilityOf,
  NumberArray,
  PlainArray,
  ValueOf,
} from './input/types.js';
export { type Backend, type Configuration, configure, type Info, info } from './kernels/backend.js';
export * from './operations/accumulators/index.js';
export { normalize, project } from './operations/directions.js';
export * from './operations/groups/index.js';
export { axpby, axpy, scale } from './operations/in-place.js';
export type { AxisOptions, NanOptions } from './operations/reduction.js';
export type { NormOptions, OrderOptions, VarianceOptions } from './operations/reduction-types.js';
export {
  argMax,
  argMin,
  count,
  dot,
  max,
  mean,
  min,
  norm,
  product,
  squaredNorm,
  std,
  sum,
  variance,
} from './operations/reductions.js';
export * from './operations/scans/index.js';
export { cross, type Tuple, type Vector3 } from './operations/tuples.js';
export type { OrderOf } from './orders/table.js';
