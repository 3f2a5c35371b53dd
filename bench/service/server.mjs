// One process of a small aggregation service: GET /total?from=17&to=70000 answers with the sum of those rows.
import { createServer } from 'node:http';
import { receiveTask, send } from '../harness/children.mjs';
import { doubles } from '../harness/data.mjs';
import { loadPeer, samebits } from '../harness/library.mjs';

const { engine, threads, length } = receiveTask();
const amounts = doubles(length);

const ENGINES = {
  samebits() {
    samebits.configure({ threads });
    return (from, to) => samebits.sum(amounts.subarray(from, to));
  },
  'nodejs-polars'() {
    const series = loadPeer('nodejs-polars').Series('amount', amounts);
    return (from, to) => series.slice(from, to - from).sum();
  },
};
const totalOf = ENGINES[engine]();

const server = createServer((request, response) => {
  const { searchParams } = new URL(request.url, 'http://localhost');
  const total = totalOf(Number(searchParams.get('from')), Number(searchParams.get('to')));
  response.setHeader('content-type', 'application/json').end(JSON.stringify({ total }));
});
server.keepAliveTimeout = 0;
server.listen(0, '127.0.0.1', () => send(server.address().port));
process.on('disconnect', () => process.exit());
