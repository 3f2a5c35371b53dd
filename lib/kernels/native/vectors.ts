import type { VectorKernels } from '../interface/vectors.js';
import { programOf } from '../program.js';
import { detachedError } from '../source.js';
import { call, kernels } from './call.js';

export const nativeVectors: VectorKernels = {
  evaluate(x, start, end, { type, values, validity, streaming }) {
    call.begin().number(start).number(end).program(programOf(x), start, end);
    if (values.length < end) throw detachedError('out');
    call
      .number(type)
      .flag(streaming)
      .buffer(values)
      .flag(validity !== undefined);
    if (validity !== undefined) call.buffer(validity);
    call.run(kernels.evaluate);
  },
};
