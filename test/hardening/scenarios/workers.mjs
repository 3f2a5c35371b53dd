// Eight workers call at once, and are stopped in mid-call. Only they load the addon, so it could be unloaded with them.

import { once } from 'node:events';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import { receiveTask, report } from '../scenario.mjs';

const WORKERS = 8;
const LENGTH = 70_001;

async function work({ ending }) {
  const { samebits } = await import('../../support/samebits.mjs');
  const { digest, operations, sampleArrays } = await import('../operations.mjs');
  const arrays = sampleArrays(LENGTH);
  const chosen = operations.filter(({ name }) =>
    /\((doubles|bytes|sum, doubles(, exact)?|doubles, exact)\)/.test(name),
  );
  const results = (threads) => {
    samebits.configure({ threads });
    return chosen.map(({ run }) => digest(run(samebits, arrays))).join();
  };
  parentPort.postMessage([results(3), results(1), results(2)]);
  await once(parentPort, 'message');
  parentPort.postMessage('calling');
  const long = new Float64Array(4_000_000);
  if (ending === 'return') samebits.sum(long);
  else for (;;) samebits.sum(long);
}

async function supervise({ ending, waves }) {
  const results = new Set();
  for (let wave = 0; wave < waves; wave++) {
    const workers = Array.from(
      { length: WORKERS },
      () => new Worker(new URL(import.meta.url), { workerData: { ending } }),
    );
    const fromAll = (event) => Promise.all(workers.map((worker) => once(worker, event)));
    const exits = fromAll('exit');
    for (const result of (await fromAll('message')).flat(2)) results.add(result);
    for (const worker of workers) worker.postMessage('go');
    await fromAll('message');
    if (ending === 'exit') break;
    if (ending === 'terminate') for (const worker of workers) worker.terminate();
    await exits;
  }
  report({ distinctResults: results.size });
  if (ending === 'exit') process.exit(0);
}

if (isMainThread) await supervise(receiveTask());
else await work(workerData);
