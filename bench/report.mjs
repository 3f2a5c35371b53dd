// Prints the JSON of run.mjs as Markdown tables, and draws its chart. See README.md.
import { readFileSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { refuse } from './harness/command-line.mjs';
import { chart } from './report/chart.mjs';
import { markdown } from './report/tables.mjs';

const USAGE = 'usage: node bench/report.mjs results.json… [--svg docs/performance.svg]';

/** Joins runs. Where several have the same row and size, the last one counts. */
function readRuns(paths) {
  const runs = paths.map((path) => JSON.parse(readFileSync(path, 'utf8')));
  const notARun = runs.findIndex((run) => !run?.versions || !run.results);
  if (notARun >= 0) throw new Error(`${paths[notARun]} was not written by run.mjs --json`);
  if (runs.some(({ machine }) => machine !== runs[0].machine)) throw new Error('the runs are from different machines');
  const latest = new Map(
    runs.flatMap(({ results }) => results).map((result) => [`${result.name}|${result.size}`, result]),
  );
  const versions = Object.assign({}, ...runs.map((run) => run.versions));
  return { machine: runs[0].machine, versions, results: [...latest.values()] };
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
