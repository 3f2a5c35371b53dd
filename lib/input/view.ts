import type { Source } from '../kernels/source.js';
import { checkInteger } from '../options.js';

/** What columns, strided views, matrices and expressions share. */
export abstract class View {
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
