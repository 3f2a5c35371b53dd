import { runsNatively } from './backend.js';
import type { VectorKernels } from './interface/vectors.js';
import { evaluate } from './js/evaluate.js';
import { nativeVectors } from './native/vectors.js';

const jsVectors: VectorKernels = { evaluate };

/** The kernels for a call over so many rows. */
export function vectorKernels(rows: number): VectorKernels {
  return runsNatively(rows) ? nativeVectors : jsVectors;
}
