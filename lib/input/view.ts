import { markAsOwn } from '../copies.js';
import { bitAt } from '../kernels/rows/bitmap.js';
import { checkPiece, elementIndex, type Source } from '../kernels/source.js';
import { checkInteger } from '../options.js';

/** One row of a column, a strided view or a matrix. */
export function storedRow({ pieces }: Source, row: number): unknown {
  const piece = pieces[0];
  checkPiece(piece);
  const isNull = piece.validity !== undefined && bitAt(piece.validity, piece.validityOffset + row) === 0;
  return isNull ? null : (piece.values[elementIndex(piece, row)] ?? null);
}

/** What columns, strided views, matrices and expressions share. */
export abstract class View<Row = unknown> {
  static {
    markAsOwn(View);
  }

  /** The number of rows, nulls included. */
  readonly length: number;
  readonly #source: Source;

  /** @internal */
  constructor(source: Source) {
    this.length = source.length;
    this.#source = source;
  }

  /** @internal */
  get source(): Source {
    return this.#source;
  }

  // Without it, `Array.from` would take a view for an array of `length` holes.
  /** The rows, with `null` for nulls. */
  *[Symbol.iterator](): IterableIterator<Row> {
    for (let row = 0; row < this.length; row++) yield storedRow(this.#source, row) as Row;
  }
}

/** The bounds of a slice, which count from the end when negative and are clamped, as for arrays. */
export function sliceBounds(length: number, start: unknown = 0, end: unknown = length): [start: number, end: number] {
  const resolve = (name: string, value: unknown): number => {
    const index = value === Infinity ? length : checkInteger(name, value, Number.MIN_SAFE_INTEGER);
    return index < 0 ? Math.max(0, length + index) : Math.min(length, index);
  };
  const first = resolve('start', start);
  return [first, Math.max(first, resolve('end', end))];
}
