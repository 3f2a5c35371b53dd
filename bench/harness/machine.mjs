import { cpus } from 'node:os';
import { samebits } from './library.mjs';

const { backend, threads } = samebits.info();

/** What the benchmark runs on, in a line. */
export const machine = [
  `${cpus()[0].model.trim()} (${process.platform}-${process.arch})`,
  `Node ${process.versions.node}`,
  `backend ${backend}`,
  `${threads} ${threads === 1 ? 'thread' : 'threads'}`,
].join(', ');
