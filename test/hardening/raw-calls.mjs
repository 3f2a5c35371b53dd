// Records the calls that the library makes to the addon, and makes such calls with no TypeScript in between.

import { load, samebits } from '../support/samebits.mjs';
import { operations, sampleArrays } from './operations.mjs';

const { call, kernels } = load('./dist/kernels/native/call.js');
const { routing } = load('./dist/kernels/backend.js');

const CALLS_KEPT_OF_A_KIND = 2;

export const nativeBackends = kernels.backends;
export const kernelNames = Object.keys(kernels).filter(
  (name) => typeof kernels[name] === 'function' && name !== 'configure' && name !== 'newFrame',
);

export const bytesOf = (view) => new Uint8Array(view.buffer, view.byteOffset, view.byteLength);

/** The valid calls behind every operation on so many rows, by kernel. Each is `{ kernel, origin, words, buffers }`. */
export function recordCalls(length) {
  const arrays = sampleArrays(length);
  const shared = new Set(Object.values(arrays));
  const byKernel = new Map();
  const { run } = call;
  routing.shortestNative = 1;
  for (const { name: origin, run: runOperation } of operations) {
    const seen = {};
    call.run = (native) => {
      const kernel = native.name;
      seen[kernel] = (seen[kernel] ?? 0) + 1;
      if (seen[kernel] <= CALLS_KEPT_OF_A_KIND) {
        const words = Array.from(call.frame.subarray(0, call.words));
        const buffers = call.buffers.slice(0, call.bufferCount).map((view) => (shared.has(view) ? view : view.slice()));
        byKernel.set(kernel, [...(byKernel.get(kernel) ?? []), { kernel, origin, words, buffers }]);
      }
      return run.call(call, native);
    };
    runOperation(samebits, arrays);
  }
  call.run = run;
  return byKernel;
}

/** Whether the kernel took the call. If not, it must have refused it as out of bounds. */
export function isAccepted({ kernel, words, buffers }) {
  call.frame.fill(0, 0, 2 * words.length + 64).set(words);
  try {
    kernels[kernel](...buffers);
    return true;
  } catch (error) {
    if (error.code === 'ERR_SAMEBITS_BOUNDS') return false;
    throw error;
  }
}
