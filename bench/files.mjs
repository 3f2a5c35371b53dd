// Times the command on files, as whole processes: beside its own reader alone, nodejs-polars and DuckDB.

import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { writeCsv, writeParquet } from './files/data.mjs';
import { duration, printList, tableHead, tableLine, times } from './harness/format.mjs';
import { machine } from './harness/machine.mjs';
import { median } from './harness/timing.mjs';

const USAGE =
  'Usage: node bench/files.mjs [start-up] [csv] [parquet] [memory] [--megabytes 200] [--memory-megabytes 2048] [--rounds 3]';
const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    megabytes: { type: 'string', default: '200' },
    'memory-megabytes': { type: 'string', default: '2048' },
    rounds: { type: 'string', default: '3' },
  },
});

const pathOf = (name) => fileURLToPath(new URL(name, import.meta.url));
const command = (...args) => [pathOf('../dist/cli/main.js'), ...args];
const peer = (...args) => [pathOf('files/peers.cjs'), ...args];
const folder = mkdtempSync(join(tmpdir(), 'samebits-bench-'));
process.on('exit', () => rmSync(folder, { recursive: true }));
const skipped = [];

/** Runs Node once. Gives undefined if it fails. */
function runOnce(args, name) {
  const start = performance.now();
  const { status, stderr } = spawnSync(process.execPath, args, {
    stdio: ['ignore', 'ignore', 'pipe'],
    encoding: 'utf8',
  });
  if (status === 0) return { seconds: (performance.now() - start) / 1000, stderr };
  skipped.push(`${name}: ${stderr.split('\n').find((line) => /Error|samebits:/.test(line))}`);
}

/** The median seconds of each named process. They take turns. */
function race(entries, rounds = Number(options.rounds)) {
  const samples = Object.keys(entries).map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [at, [name, args]] of Object.entries(entries).entries()) samples[at].push(runOnce(args, name)?.seconds);
  }
  return samples.map(median);
}

const COLUMNS = [
  ['', -34],
  ['ours', 9],
  ['reader', 9],
  ['ours/reader', 11],
  ['polars', 9],
  ['polars/ours', 11],
  ['DuckDB', 9],
  ['DuckDB/ours', 11],
];

function compare(format, path) {
  console.log(`\n${format}, ${Math.round(statSync(path).size / 2 ** 20)} MB. The aim for ours/reader is at most 1.25.`);
  console.log(tableHead(COLUMNS));
  const row = (title, args, columns, query) => {
    const engines = query
      ? { polars: peer('polars', format, path, ...query), DuckDB: peer('duckdb', format, path, ...query) }
      : {};
    const [ours, reader, ...peers] = race({
      samebits: command(...args, path),
      reader: peer('reader', format, path, ...columns),
      ...engines,
    });
    const cells = peers.flatMap((seconds) => (seconds ? [duration(seconds), times(seconds / ours)] : ['', '']));
    console.log(tableLine(COLUMNS, [title, duration(ours), duration(reader), times(ours / reader), ...cells]));
  };
  const sumRow = (title, columns, ...more) =>
    row(title, ['sum', '-c', columns[0], ...(columns[1] ? ['--by', columns[1]] : []), ...more], columns, columns);
  sumRow('sum, two decimals', ['amount']);
  sumRow('sum, two decimals, exact', ['amount'], '-o', 'exact');
  sumRow('sum, 17 digits', ['ratio']);
  sumRow('sum, integers', ['id']);
  sumRow('sum by 200 keys, exact', ['amount', 'country'], '-o', 'exact');
  row('record, one column', ['record', '-c', 'amount'], ['amount']);
  row('record, three columns', ['record'], ['id', 'amount', 'ratio']);
}

let csvPath;
const csv = () => (csvPath ??= writeCsv(join(folder, 'table.csv'), Number(options.megabytes)).path);

const PARTS = {
  // This comes first, because a child's peak starts at the size of its parent, which DuckDB swells.
  memory() {
    const { path, rows } = writeCsv(join(folder, 'large.csv'), Number(options['memory-megabytes']));
    console.log(
      `\nPeak memory on ${options['memory-megabytes']} MB of CSV, whose column takes ${Math.round((8 * rows) / 2 ** 20)} MB. Streaming aims at under 250 MB.`,
    );
    for (const args of [['sum', '-c', 'amount', '-o', 'exact'], ['record'], ['sum', '-c', 'amount']]) {
      const run = runOnce(['--require', pathOf('files/peak-memory.cjs'), ...command(...args, path)], 'samebits');
      if (run)
        console.log(
          `${args.join(' ').padEnd(34)}${Math.round(Number(run.stderr) / 1024)} MB in ${duration(run.seconds)}`,
        );
    }
  },
  'start-up'() {
    const [info, bare] = race({ samebits: command('info'), node: ['-e', ''] }, 21);
    console.log(
      `\nsamebits info: ${duration(info)}, ${times(info / bare)} bare Node's ${duration(bare)}. The aim is under 2.`,
    );
  },
  csv: () => compare('csv', csv()),
  async parquet() {
    for (const codec of ['snappy', 'zstd']) {
      console.log(`\nCompressed with ${codec}:`);
      compare('parquet', await writeParquet(csv(), join(folder, `${codec}.parquet`), codec));
    }
  },
};

const parts = Object.keys(PARTS).filter((part) => positionals.length === 0 || positionals.includes(part));
if (!positionals.every((part) => Object.hasOwn(PARTS, part))) {
  console.error(USAGE);
  process.exit(2);
}
console.log(machine);
for (const part of parts) await PARTS[part]();
printList('Did not run', skipped);
