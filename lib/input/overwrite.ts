// Stores a result in an input that the user handed over for it.

import { rangeError, typeError, unusableError } from '../errors.js';
import { bitAt } from '../kernels/rows/bitmap.js';
import { countPresent } from '../kernels/sliced/chains.js';
import { ElementType, elementIndex, type FloatArray, isHalf, type Piece, type Source } from '../kernels/source.js';
import { finish } from '../kernels/steps.js';
import { isArrowVector } from './arrow-types.js';
import { Column } from './column.js';
import { Expression } from './expression.js';
import type { Matrix } from './matrix.js';
import { materialize } from './output.js';
import type { Strided } from './strided.js';

type WritableStorage = FloatArray | (number | null | undefined)[];

/** An input that can hold a result: a float array, a plain array, or a view of one. */
export type Writable =
  | WritableStorage
  | Strided<WritableStorage>
  | Matrix<WritableStorage>
  | Column<WritableStorage | Strided<WritableStorage>>;

function scatter(result: Float64Array | Column<Float64Array>, piece: Piece): void {
  const { values, validity } = result instanceof Column ? result : { values: result, validity: undefined };
  const to = piece.values as unknown[];
  for (let i = 0; i < piece.length; i++) {
    if (validity === undefined || bitAt(validity, i) === 1) {
      to[elementIndex(piece, i)] = values[i];
    } else if (piece.validity === undefined) {
      to[elementIndex(piece, i)] = null;
    } else {
      const bit = piece.validityOffset + i;
      piece.validity[Math.floor(bit / 8)] &= ~(1 << (bit & 7));
    }
  }
}

/** Puts the rows of `x` in those of `target`, which `destination` describes. */
export function overwrite(target: unknown, name: string, destination: Source, x: Source): void {
  if (
    destination.type > ElementType.Float32 ||
    isHalf(destination) ||
    target instanceof Expression ||
    isArrowVector(target)
  ) {
    throw typeError(name, 'a Float64Array, a Float32Array, an array of numbers or a view of one', target);
  }
  const piece = destination.pieces[0];
  if (piece === undefined) return;
  if (Array.isArray(piece.values) && Object.isFrozen(piece.values))
    throw unusableError('ERR_SAMEBITS_TYPE', name, 'an array that can be written', 'a frozen one');
  if (piece.stride === 0)
    throw rangeError('ERR_SAMEBITS_OVERLAP', name, 'a view of distinct elements', 'one with stride 0');
  if (!destination.nullable && x.nullable && finish(countPresent(x)) < x.length) {
    throw unusableError(
      'ERR_SAMEBITS_TYPE',
      name,
      "a column with a validity bitmap, to hold the result's nulls",
      'values without one',
    );
  }
  if (piece.stride === 1 && piece.panelLength === 0 && !destination.nullable) {
    const values = piece.values as FloatArray;
    const out = values.length === piece.length ? values : values.subarray(piece.offset, piece.offset + piece.length);
    finish(materialize(x, destination.type, out));
  } else {
    scatter(finish(materialize(x, ElementType.Float64, undefined)) as Float64Array | Column<Float64Array>, piece);
  }
}
