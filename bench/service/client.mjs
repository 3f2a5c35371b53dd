// A load generator on bare sockets, since it shares the cores with the servers and must take little of them.
import { once } from 'node:events';
import { connect } from 'node:net';

/** A kept-alive connection to a server on this machine, with one request in flight at a time. */
export async function openConnection(port) {
  const socket = connect({ port, host: '127.0.0.1', noDelay: true }).setEncoding('latin1');
  await once(socket, 'connect');
  let received = '';
  let pending;
  socket.on('data', (text) => {
    received += text;
    if (!received.endsWith('}')) return;
    pending.resolve(received.slice(received.indexOf('{')));
    received = '';
  });
  for (const event of ['error', 'end']) socket.on(event, () => pending?.reject(new Error('A server stopped')));
  return {
    get: (path) =>
      new Promise((resolve, reject) => {
        pending = { resolve, reject };
        socket.write(`GET ${path} HTTP/1.1\r\nHost: localhost\r\n\r\n`);
      }),
    close: () => socket.destroy(),
  };
}

/** Keeps every connection busy for a while. Gives the requests a second, and the milliseconds that each took. */
export async function applyLoad(connections, pathOf, milliseconds) {
  const latencies = [];
  const start = performance.now();
  await Promise.all(
    connections.map(async (connection) => {
      for (let sent = start; sent < start + milliseconds; ) {
        await connection.get(pathOf(latencies.length));
        const now = performance.now();
        latencies.push(now - sent);
        sent = now;
      }
    }),
  );
  return { rate: (1000 * latencies.length) / (performance.now() - start), latencies };
}
