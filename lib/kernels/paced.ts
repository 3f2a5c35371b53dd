// Runs steps between turns of the event loop. The work stays on this thread, and each kernel call fetches its buffers
// anew: a reference would not keep a buffer from being transferred or shrunk under a background thread.

import { typeError } from '../errors.js';
import { pacing, type Steps } from './steps.js';

const BUDGET = 1 << 19;
const MILLISECONDS_A_TURN = 0.4;

interface Job {
  readonly steps: Steps<unknown>;
  readonly signal: AbortSignal | undefined;
  resolve(result: unknown): void;
  reject(reason: unknown): void;
}

// All jobs share one time slice, so that the event loop's delay does not grow with their number.
const waiting = new Set<Job>();
let isScheduled = false;

/** Whether the job has settled. */
function advance(job: Job, deadline: number): boolean {
  const outer = pacing.budget;
  pacing.budget = BUDGET;
  try {
    do {
      job.signal?.throwIfAborted();
      const step = job.steps.next();
      if (step.done) {
        job.resolve(step.value);
        return true;
      }
    } while (performance.now() < deadline);
    return false;
  } catch (reason) {
    job.reject(reason);
    return true;
  } finally {
    pacing.budget = outer;
  }
}

function takeTurn(): void {
  isScheduled = false;
  const deadline = performance.now() + MILLISECONDS_A_TURN;
  for (const job of waiting) {
    waiting.delete(job);
    if (!advance(job, deadline)) waiting.add(job);
    if (performance.now() >= deadline) break;
  }
  schedule();
}

function schedule(): void {
  if (isScheduled || waiting.size === 0) return;
  isScheduled = true;
  setImmediate(takeTurn);
}

/**
 * The promise of some steps. `begin` checks the arguments and gets the options without `signal`; what it throws
 * rejects the promise.
 */
export function paced<Options extends object, Result>(
  options: (Options & { signal?: AbortSignal }) | undefined,
  begin: (options: Options | undefined) => Steps<Result>,
): Promise<Result> {
  return new Promise<Result>((resolve, reject) => {
    const isRecord = typeof options === 'object' && options !== null && 'signal' in options;
    const { signal, ...others } = isRecord ? options : { signal: undefined };
    if (signal !== undefined && typeof signal?.throwIfAborted !== 'function')
      throw typeError('signal', 'an AbortSignal', signal);
    signal?.throwIfAborted();
    waiting.add({ steps: begin(isRecord ? (others as Options) : options), signal, resolve, reject });
    schedule();
  });
}
