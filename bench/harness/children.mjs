import { fork } from 'node:child_process';
import { once } from 'node:events';

// Optimising on the main thread makes warm-up independent of how busy the other cores are.
const NODE_FLAGS = [
  '--expose-gc',
  '--max-old-space-size=8192',
  '--allow-natives-syntax',
  '--no-concurrent-recompilation',
];

/** Runs a module in a process of its own, so that V8 has seen nothing else. Gives whether it ended well. */
export async function runChild(url, task, onMessage) {
  const child = fork(url, [JSON.stringify(task)], { execArgv: NODE_FLAGS });
  child.on('message', onMessage);
  const [code] = await once(child, 'close');
  return code === 0;
}

/** In the child: what `runChild` was given. */
export const receiveTask = () => JSON.parse(process.argv[2]);

/** In the child: passes a message to `onMessage`. */
export const send = (message) => new Promise((resolve) => process.send(message, resolve));
