import { afterAll, beforeAll, describe, expect } from 'vitest';
import { samebits } from './samebits.mjs';

const { configure, info } = samebits;
const initial = info();

/** Every backend that runs here, each native one with 1, 2 and 3 threads. */
export const configurations = initial.backends.flatMap((backend) =>
  (backend === 'js' ? [1] : [1, 2, 3]).map((threads) => ({ backend, threads })),
);

/** Declares the tests of `body` once for each configuration. */
export function onEveryBackend(title, body) {
  describe.each(configurations)(`${title} [$backend, $threads threads]`, (configuration) => {
    beforeAll(() => configure(configuration));
    afterAll(() => {
      expect(info().backend).toBe(configuration.backend);
      configure({ backend: initial.backend, threads: initial.threads });
    });
    body(configuration);
  });
}
