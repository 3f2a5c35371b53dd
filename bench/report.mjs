// Prints the JSON of run.mjs as Markdown tables, and draws its chart. See README.md.
import { readFileSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { refuse } from './harness/command-line.mjs';
import { chart } from './report/chart.mjs';
import { groupsOf, markdown } from './report/tables.mjs';

const USAGE = 'usage: node bench/report.mjs results.json… [--svg docs/performance.svg]';

/** Of one row and size in several runs, the one with the median ratio to its first peer, or else the median time. */
function medianResult(results) {
  const speedOf = ({ seconds = 1, peers }) => (peers[0]?.seconds ?? 1) / seconds;
  return results.toSorted((a, b) => speedOf(a) - speedOf(b))[(results.length - 1) >> 1];
}

function readRuns(paths) {
  const runs = paths.map((path) => JSON.parse(readFileSync(path, 'utf8')));
  const notARun = runs.findIndex((run) => !run?.versions || !run.results);
  if (notARun >= 0) throw new Error(`${paths[notARun]} was not written by run.mjs --json`);
  if (runs.some(({ machine }) => machine !== runs[0].machine)) throw new Error('the runs are from different machines');
  const cells = groupsOf(
    runs.flatMap(({ results }) => results),
    ({ name, size }) => `${name}|${size}`,
  );
  const versions = Object.assign({}, ...runs.map((run) => run.versions));
  return { machine: runs[0].machine, versions, results: cells.map(medianResult) };
}

try {
  const { values, positionals } = parseArgs({ allowPositionals: true, options: { svg: { type: 'string' } } });
  if (positionals.length === 0) throw new Error('name the file that run.mjs --json wrote');
  const report = readRuns(positionals);
  console.log(markdown(report));
  if (values.svg) writeFileSync(values.svg, chart(report));
} catch (error) {
  refuse(error.message, USAGE);
}
