import { compileProgram, once, startProgram } from './programs.mjs';

const REMEDY = 'install a C++ compiler, or name one in CXX';

const program = once(() =>
  startProgram(compileProgram('bandwidth.cpp', ['-O2', '-march=native', '-pthread'], REMEDY), [], REMEDY),
);

/** The bytes that a row's `moves` come to for `n` elements. */
export const bytesMoved = ({ read, write = 0, passes = 1 }, n) => (read + write) * passes * n;

/**
 * A contestant that only moves bytes. For each element it reads `read` bytes, spread over `streams` arrays, and
 * writes `write` bytes to another array or, if `inPlace`, to the first of them. A call does so `passes` times.
 */
export async function bandwidthLoop({ read, streams = 1, write = 0, inPlace = false, passes = 1 }, n, threads) {
  const { ask } = await program();
  const shape = [Math.round((read * n) / streams), streams, Math.round(write * n), Number(inPlace), threads].join(' ');
  return { time: async (calls) => Number(await ask(`${shape} ${calls * passes}`)) };
}
