import { rangeError } from '../errors.js';
import { storedSource } from '../kernels/source.js';
import { checkInteger, checkOptions } from '../options.js';
import { storagePiece } from './arrays.js';
import type { RowOf, Storage } from './types.js';
import { sliceBounds, View } from './view.js';

/** The options of {@link strided}. */
export interface StridedOptions {
  /** The index of the first element. By default the array's first, or its last when the stride is negative. */
  offset?: number;
  stride: number;
  /** By default as many elements as fit. */
  length?: number;
}

/** Every `stride`-th element of an array. */
export class Strided<Values extends Storage = Storage> extends View<RowOf<Values>> {
  readonly values: Values;
  readonly offset: number;
  readonly stride: number;

  /** @internal */
  constructor(values: Values, offset: number, stride: number, length: number) {
    const piece = storagePiece(values, 'values');
    const last = offset + (length - 1) * stride;
    if (length > 0 && (Math.min(offset, last) < 0 || Math.max(offset, last) >= piece.length)) {
      const received = `offset ${offset}, stride ${stride} and length ${length}, which reach from index ${offset} to ${last}`;
      throw rangeError('ERR_SAMEBITS_BOUNDS', 'the view', `inside its ${piece.length} values`, received);
    }
    piece.offset = offset;
    piece.stride = length > 1 ? stride : 1;
    piece.length = length;
    piece.extent = Math.max(offset, last) + 1;
    super(storedSource(piece.type, [piece]));
    this.values = values;
    this.offset = offset;
    this.stride = stride;
  }

  /** Some of the rows, without a copy. */
  slice(start?: number, end?: number): Strided<Values> {
    const [first, last] = sliceBounds(this.length, start, end);
    return new Strided(this.values, this.offset + first * this.stride, this.stride, last - first);
  }
}

/** A view of every `stride`-th element. Results equal those of a packed copy. */
export function strided<Values extends Storage>(values: Values, options: StridedOptions): Strided<Values> {
  const { offset, stride, length } = checkOptions(options, ['offset', 'stride', 'length']);
  const step = checkInteger('stride', stride, Number.MIN_SAFE_INTEGER);
  const available = storagePiece(values, 'values').length;
  const defaultOffset = step < 0 ? Math.max(0, available - 1) : 0;
  const first =
    offset === undefined ? defaultOffset : checkInteger('offset', offset, 0, available, 'ERR_SAMEBITS_BOUNDS');
  if (length !== undefined) return new Strided(values, first, step, checkInteger('length', length));
  if (step === 0) throw rangeError('ERR_SAMEBITS_RANGE', 'stride', 'other than 0 when there is no length', step);
  const fitting = step > 0 ? Math.ceil((available - first) / step) : Math.floor(first / -step) + 1;
  return new Strided(values, first, step, available === 0 ? 0 : fitting);
}
