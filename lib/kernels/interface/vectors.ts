import type { ElementType, FloatArray, Source } from '../source.js';

/** Where rows go. Both arrays are indexed by row. */
export interface Destination {
  readonly type: ElementType;
  readonly values: FloatArray | Uint8Array;
  readonly validity: Uint8Array | undefined;
  /** Too large for the cache, and not one of the operands. */
  readonly streaming: boolean;
}

export interface VectorKernels {
  /** Stores the rows, with 0 for nulls. `start` is a multiple of 8. */
  evaluate(x: Source, start: number, end: number, to: Destination): void;
}
