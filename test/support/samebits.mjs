import { createRequire } from 'node:module';

/** Loads the built package, or one of its modules, with Node's own loader. */
export const load = createRequire(new URL('../../package.json', import.meta.url));

export const samebits = load('samebits');
