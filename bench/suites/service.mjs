import { doubles, ids, mask, unaligned, validity } from '../harness/data.mjs';
import { loadPeer, samebits } from '../harness/library.mjs';
import { compareWithBlocking } from '../service/event-loop.mjs';
import { compareServices } from '../service/http.mjs';

const cores = samebits.info().threads;
const ENGINES = {
  samebits: { engine: 'samebits' },
  'samebits on 1 thread': { engine: 'samebits', threads: 1 },
  'nodejs-polars': { engine: 'nodejs-polars' },
};

/** A row for each engine, from one comparison in which they take turns. */
function httpRows(title, processes) {
  const comparisons = new Map();
  return Object.keys(ENGINES).map((name, index) => ({
    name: `HTTP, ${title}, ${name}`,
    sizes: ['70k', '1M'],
    async prepare(n) {
      loadPeer('nodejs-polars');
      if (!comparisons.has(n)) comparisons.set(n, compareServices(Object.values(ENGINES), processes, n));
      const results = await comparisons.get(n);
      const { rate, median, tail } = results[index];
      const limit = index === 0 ? 1.05 : undefined;
      return {
        figures: [
          { name: 'requests/s', value: Math.round(rate) },
          { name: 'median ms', value: median },
          { name: 'p99 ms', value: tail },
          { name: 'time over samebits on 1 thread', value: results[1].rate / rate, limit },
        ],
      };
    },
  }));
}

const promiseRow = (name, size, callOn) => ({
  name: `promises, ${name}`,
  sizes: [size],
  async prepare(n) {
    const { blocking, paced, tail, longest } = await compareWithBlocking(callOn(doubles(n), n));
    return {
      figures: [
        { name: 'ms', value: paced },
        { name: 'time over the blocking call', value: paced / blocking, limit: 1.25 },
        { name: 'p99 loop delay ms', value: tail, limit: 2 },
        { name: 'longest ms', value: longest },
      ],
    };
  },
});

export const rows = [
  ...httpRows('one process', 1),
  ...httpRows('a process a core', cores),
  promiseRow('sum', '100M', (x) => (api) => api.sum(x)),
  promiseRow('sum, 10% nulls', '100M', (x, n) => (api) => api.sum(samebits.column(x, { validity: validity(n) }))),
  promiseRow('sum, exact', '100M', (x) => (api) => api.sum(x, { order: 'exact' })),
  promiseRow('sum, kahan', '10M', (x) => (api) => api.sum(x, { order: 'kahan' })),
  promiseRow('variance', '10M', (x) => (api) => api.variance(x)),
  promiseRow('scan', '10M', (x, n) => {
    const out = unaligned(n);
    return (api) => api.scan(x, 'add', { out });
  }),
  promiseRow('compact', '10M', (x, n) => (api) => api.compact(x, mask(n, 0.5))),
  promiseRow('group sum', '10M', (x, n) => async (api) => (await api.groupBy(ids(n, 1000))).sum(x)),
];
