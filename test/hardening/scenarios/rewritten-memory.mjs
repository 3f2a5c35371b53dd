// Runs every operation, and every raw kernel call behind them, while another thread rewrites their shared memory.

import { once } from 'node:events';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import { seededRandom } from '../../support/random.mjs';
import { samebits } from '../../support/samebits.mjs';
import { operations, outcomeOf, sampleArrays } from '../operations.mjs';
import { bytesOf, isAccepted, nativeBackends, recordCalls } from '../raw-calls.mjs';
import { receiveTask, report } from '../scenario.mjs';

const WILD_WORDS = [0, 1, -1, 0x7fffffff, -0x80000000, 0x01010101, 0x7ff00000, 1 << 20];
const ARENA_BYTES = 32 << 20;
const MOST_REGIONS = 64;
const random = seededRandom(8);

// Each wild word is soon put back, so that a check can pass just before the use that it guards.
function rewriteForever({ arena, regions }) {
  const words = new Int32Array(arena);
  parentPort.postMessage('started');
  for (;;) {
    const region = 1 + 2 * random.integer(0, Atomics.load(regions, 0) - 1);
    const at = regions[region] + random.integer(0, regions[region + 1] - 1);
    const old = Atomics.exchange(words, at, random.pick(WILD_WORDS));
    for (let turns = random.integer(0, 2000); turns > 0; turns--) Atomics.load(regions, 0);
    Atomics.store(words, at, old);
  }
}

async function callWhileRewritten({ length, rounds }) {
  const arena = new SharedArrayBuffer(ARENA_BYTES);
  // A count, then the first word and the length of each array in use.
  const regions = new Int32Array(new SharedArrayBuffer(4 + 8 * MOST_REGIONS));
  function share(views) {
    let offset = 0;
    const copies = views.map((view, index) => {
      const copy = new view.constructor(arena, offset, view.length);
      bytesOf(copy).set(bytesOf(view));
      regions.set([offset / 4, Math.max(view.byteLength >> 2, 1)], 1 + 2 * index);
      offset += (view.byteLength + 63) & ~63;
      return copy;
    });
    Atomics.store(regions, 0, views.length);
    return copies;
  }

  const recorded = recordCalls(length);
  const originals = sampleArrays(length);
  const rewriter = new Worker(new URL(import.meta.url), { workerData: { arena, regions } });
  await once(rewriter, 'message');

  const outcomes = new Set();
  let calls = 0;
  for (let round = 0; round < rounds; round++) {
    const copies = share(Object.values(originals));
    const arrays = Object.fromEntries(Object.keys(originals).map((name, index) => [name, copies[index]]));
    for (const { run, entry } of operations) {
      if (round > 0 && !/group|compact|indices|scan/i.test(entry)) continue;
      samebits.configure({ backend: random.pick(samebits.info().backends), threads: random.integer(1, 3) });
      outcomes.add(outcomeOf(() => run(samebits, arrays)));
      calls++;
    }
    for (const valid of recorded.values()) {
      for (let repeat = 0; repeat < 8; repeat++) {
        const raw = random.pick(valid);
        samebits.configure({ backend: random.pick(nativeBackends), threads: random.integer(1, 3) });
        isAccepted({ ...raw, buffers: share(raw.buffers) });
        calls++;
      }
    }
  }
  await rewriter.terminate();
  report({ calls, errors: [...outcomes].filter((outcome) => outcome.startsWith('ERR_')) });
}

if (isMainThread) await callWhileRewritten(receiveTask());
else rewriteForever(workerData);
