// Counts the pool's threads after each of a series of calls, and then lets the process end by itself.

import { readdirSync } from 'node:fs';
import { report } from '../scenario.mjs';

const threadCount = () => readdirSync('/proc/self/task').length;

// Importing a file has started Node's own pool.
const before = threadCount();
const { samebits } = await import('../../support/samebits.mjs');
const helpers = { loaded: threadCount() - before };

function sumWith(label, threads, length) {
  samebits.configure({ threads });
  samebits.sum(new Float64Array(length));
  helpers[label] = threadCount() - before;
}

sumWith('short', 3, 10_000);
sumWith('oneThread', 1, 1_000_000);
sumWith('threeThreads', 3, 1_000_000);
sumWith('twoThreads', 2, 1_000_000);
report(helpers);
