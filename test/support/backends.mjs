import { afterAll, beforeAll, describe, expect } from 'vitest';
import { load, samebits } from './samebits.mjs';

const { configure, info } = samebits;
const initial = info();
const { routing } = load('./dist/kernels/backend.js');
const { shortestNative } = routing;

/** Every backend that runs here, each native one with 1, 2 and 3 threads. */
export const configurations = initial.backends.flatMap((backend) =>
  (backend === 'js' ? [1] : [1, 2, 3]).map((threads) => ({ backend, threads })),
);

/** Declares the tests of `body` once for each configuration. */
export function onEveryBackend(title, body) {
  describe.each(configurations)(`${title} [$backend, $threads threads]`, (configuration) => {
    beforeAll(() => {
      configure(configuration);
      // Short inputs normally stay in JavaScript, which would hide the native kernels from the short cases.
      routing.shortestNative = configuration.threads === 1 ? shortestNative : 1;
    });
    afterAll(() => {
      expect(info().backend).toBe(configuration.backend);
      configure({ backend: initial.backend, threads: initial.threads });
      routing.shortestNative = shortestNative;
    });
    body(configuration);
  });
}
