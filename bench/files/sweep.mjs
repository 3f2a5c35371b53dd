// Jobs and shapes of file that have no target, to find what is slow. One thing varies at a time.

import { OTHER_SHAPES } from './data.mjs';
import { command, pathOf } from './rows.mjs';

const ORDERS = ['pairwise', 'exact', 'polars', 'numpy', 'arrow', 'pandas', 'duckdb', 'kahan'];
const SUMMARY = ['id', 'quantity', 'amount', 'ratio'].flatMap((column) =>
  ['count', 'sum', 'avg', 'stddev', 'min', 'max'].map((measure) => `${measure}(${column})`),
);

const ofCommand = (line, select) => ({ name: line, ours: (path) => command(...line.split(' '), path), select });

const ofLibrary = (measure, select, where) => ({
  name: `aggregate ${Object.keys(measure).join(' ')} by country${where ? ` where ${where}` : ''}`,
  ours: (path) => [pathOf('aggregate.cjs'), path, JSON.stringify({ by: 'country', where, measures: { measure } })],
  select: `country, ${select}`,
});

const BY_COUNTRY = ofCommand('sum -c amount --by country', 'country, sum(amount)');
const WHERE_PAID = ofLibrary({ sum: 'amount' }, 'sum(amount) FILTER (paid)', 'paid');

/** `select` is the same job for DuckDB. */
const JOBS = [
  ...ORDERS.map((order) => ofCommand(`sum -c amount --order ${order}`, 'sum(amount)')),
  BY_COUNTRY,
  ofCommand('sum -c amount --by day', 'day, sum(amount)'),
  ofCommand('sum -c amount --by country --by quantity', 'country, quantity, sum(amount)'),
  ofCommand('summary', SUMMARY),
  ofCommand('summary --by country', ['country', ...SUMMARY]),
  ofLibrary({ sum: 'amount' }, 'sum(amount)'),
  ofLibrary({ sum: 'amount', toFixed: 2 }, 'sum(amount::DECIMAL(18, 2))'),
  ofLibrary({ max: 'amount' }, 'max(amount)'),
  ofLibrary({ std: 'ratio' }, 'stddev(ratio)'),
  ofLibrary({ mean: 'amount', weights: 'quantity' }, 'weighted_avg(amount, quantity)'),
  ofLibrary({ correlation: ['amount', 'ratio'] }, 'corr(amount, ratio)'),
];

const row = (file, { name, ours, select }) => ({
  title: `${file}: ${name}`,
  file,
  ours,
  query: ['select', String(select)],
  peers: ['DuckDB'],
});

/** polars is the faster peer on these. */
const FOR_BOTH_PEERS = ['small-files.csv', 'packed.csv.gz'];

function shapeRow(file) {
  const both = { query: ['sum', 'amount', 'country'], peers: ['polars', 'DuckDB'] };
  return { ...row(file, BY_COUNTRY), ...(FOR_BOTH_PEERS.includes(file) && both) };
}

export const SWEEP = [
  ...Object.keys(OTHER_SHAPES).map(shapeRow),
  ...['sales.csv', 'sales-snappy.parquet'].flatMap((file) => JOBS.map((job) => row(file, job))),
  ...['flags.csv', 'flags.jsonl', 'flags.parquet'].map((file) => row(file, WHERE_PAID)),
];
