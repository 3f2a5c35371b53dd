import { afterAll, beforeAll } from 'vitest';
import { load } from './samebits.mjs';

const { turn } = load('./dist/kernels/paced.js');

/** Makes each turn of the event loop run one of the smallest slices, so that no test depends on the clock. */
export function useSmallestTurns() {
  const usual = { ...turn };
  beforeAll(() => {
    Object.assign(turn, { budget: 1, milliseconds: 0 });
  });
  afterAll(() => {
    Object.assign(turn, usual);
  });
}
