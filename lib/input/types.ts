// The types of what users pass, and of the results that depend on it.

import type { BigIntArray, NumberArray } from '../kernels/source.js';
import type { Column } from './column.js';
import type { Expression } from './expression.js';
import type { Matrix } from './matrix.js';
import type { Strided } from './strided.js';

export type { BigIntArray, FloatArray, NumberArray } from '../kernels/source.js';

/** A plain array of doubles and nulls. */
export type PlainArray = readonly (number | null | undefined)[];

/** An array that a view can be laid over. */
export type Storage = NumberArray | PlainArray;

/** An `apache-arrow` Vector, which is recognised by its shape. */
export interface ArrowVector<Value = unknown> {
  readonly length: number;
  readonly type: { readonly typeId: number };
  readonly data: readonly { readonly length: number }[];
  get(index: number): Value | null;
}

/** Anything that holds values. */
export type Input = Storage | Column | Strided | Matrix | Expression | ArrowVector;

/** Rows that are set or unset: non-zero bytes, booleans, an Arrow Bool vector or a comparison. A null is unset. */
export type Mask =
  | Uint8Array
  | Uint8ClampedArray
  | readonly (boolean | null | undefined)[]
  | ArrowVector<boolean>
  | Column<Uint8Array>
  | Strided<Uint8Array>
  | Expression<Nullability, 'mask'>;

/** `bigint` for 64-bit integers, and otherwise `number`. */
export type ValueOf<I> = I extends BigIntArray
  ? bigint
  : I extends Column<infer Values>
    ? Values extends Strided<infer Inner>
      ? ValueOfStorage<Inner>
      : ValueOfStorage<Values>
    : I extends Strided<infer Values> | Matrix<infer Values>
      ? ValueOfStorage<Values>
      : I extends ArrowVector<infer Value>
        ? unknown extends Value
          ? number | bigint
          : Value extends bigint
            ? bigint
            : number
        : number;

type ValueOfStorage<Values> = Values extends BigIntArray ? bigint : number;

/** What iterating over a view of an array gives. */
export type RowOf<Values> = Values extends NumberArray | readonly number[] ? ValueOfStorage<Values> : number | null;

/** Whether an array result is a typed array, a {@link Column}, or a Column just if there is a null. */
export type Nullability = 'never' | 'always' | 'maybe';

/** The {@link Nullability} of results from an input. */
export type NullabilityOf<I> =
  I extends Expression<infer N, 'value' | 'mask'>
    ? N
    : I extends Column | ArrowVector
      ? 'always'
      : I extends Strided<infer Values> | Matrix<infer Values>
        ? NullabilityOfStorage<Values>
        : NullabilityOfStorage<I>;

type NullabilityOfStorage<Values> = Values extends number | NumberArray | readonly number[] | readonly boolean[]
  ? 'never'
  : 'maybe';

/** The {@link Nullability} of results from two inputs. */
export type Joined<A extends Nullability, B extends Nullability> = A extends 'always' ? A : B extends 'never' ? A : B;

/** An array result: the values, or a {@link Column} of them. */
export type ArrayResult<N extends Nullability, Values extends NumberArray = Float64Array> = N extends 'never'
  ? Values
  : N extends 'always'
    ? Column<Values>
    : Values | Column<Values>;
