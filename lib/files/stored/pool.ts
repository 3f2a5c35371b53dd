// Node's thread pool, on which the codecs run. Threads beyond the cores take turns with the one that uses their results.

import { nodeModule } from '../../host.js';

export const USUAL_THREADS = 4;

let isOurs = false;

/** For the command. In another's program, the pool's size is not for us to choose. */
export function ownPool(): void {
  isOurs = true;
}

/** Has no effect once the pool has had a job. */
export function fitPool({ spareCores }: { spareCores: number }): void {
  if (!isOurs) return;
  const threads = Math.max(nodeModule('os').availableParallelism() - spareCores, 1);
  process.env.UV_THREADPOOL_SIZE ??= String(Math.min(threads, USUAL_THREADS));
}
