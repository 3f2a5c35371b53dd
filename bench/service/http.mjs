// Requests a second and latency of the service in server.mjs, for several engines that take turns.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { applyLoad, openConnection } from './client.mjs';
import { median, quantile } from './statistics.mjs';

const CONNECTIONS_A_PROCESS = 4;
const ROUNDS = 12;
const MILLISECONDS_A_ROUND = 200;
const WARM_UP_MILLISECONDS = 1000;
// Requests start at different rows, so that few are aligned.
const STARTS = 101;

async function startProcess(task) {
  const child = fork(new URL('server.mjs', import.meta.url), [JSON.stringify(task)]);
  const [port] = await Promise.race([once(child, 'message'), once(child, 'exit').then(() => [])]);
  if (port === undefined) throw new Error(`The ${task.engine} server did not start`);
  const connections = await Promise.all(Array.from({ length: CONNECTIONS_A_PROCESS }, () => openConnection(port)));
  return { child, connections };
}

/** Each of `engines` is `{ engine, threads? }`, and each request totals `rows` rows. */
export async function compareServices(engines, processes, rows) {
  const pathOf = (request) => `/total?from=${request % STARTS}&to=${(request % STARTS) + rows}`;
  const started = [];
  try {
    const services = [];
    for (const engine of engines) {
      for (let p = 0; p < processes; p++) started.push(await startProcess({ ...engine, length: rows + STARTS }));
      services.push({ connections: started.slice(-processes).flatMap(({ connections }) => connections), rounds: [] });
    }
    const answers = await Promise.all(services.map(({ connections }) => connections[0].get(pathOf(7))));
    if (new Set(answers).size > 1) throw new Error(`The services disagree: ${answers}`);

    for (const { connections } of services) await applyLoad(connections, pathOf, WARM_UP_MILLISECONDS);
    for (let round = 0; round < ROUNDS; round++) {
      for (const { connections, rounds } of round % 2 === 0 ? services : services.toReversed())
        rounds.push(await applyLoad(connections, pathOf, MILLISECONDS_A_ROUND));
    }
    return services.map(({ rounds }) => {
      const latencies = rounds.flatMap((round) => round.latencies);
      return {
        rate: median(rounds.map(({ rate }) => rate)),
        median: median(latencies),
        tail: quantile(latencies, 0.99),
      };
    });
  } finally {
    for (const { child, connections } of started) {
      for (const connection of connections) connection.close();
      child.kill();
    }
  }
}
