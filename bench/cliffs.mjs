// Ranks each operation's time on odd shapes of data against its own on usual doubles. See README.md.
import { parseCommandLine, refuse } from './harness/command-line.mjs';
import { doubles, forgetData, ids, mask, unaligned } from './harness/data.mjs';
import { printList, rounded, tableHead, tableLine, times } from './harness/format.mjs';
import { samebits } from './harness/library.mjs';
import { machine } from './harness/machine.mjs';
import { lengthOf } from './harness/sizes.mjs';
import { EFFORT, inProcess, race } from './harness/timing.mjs';
import { ODD_CALLS } from './sweep/odd-calls.mjs';
import { OPERATIONS } from './sweep/operations.mjs';
import { SHAPES } from './sweep/shapes.mjs';

const USAGE = 'usage: node --expose-gc bench/cliffs.mjs [word…] [--sizes 70k,1M] [--list]';
const CLIFF = 5;
const SUSPECT = 3;
const GLANCE = 0.001;
const RACE = { ...EFFORT.quick, warmUp: 0.002, longWarmUp: 0.01, sample: 0.001, settle: 0, budget: 0.01 };
const GROUPS = 1000;
const COLUMNS = [
  ['operation', -28],
  ['shape', -12],
  ['size', 5],
  ['ns each', 7],
  ['usual', 7],
  ['ratio', 6],
];

const { filters, sizes = ['150k'], list } = parseCommandLine(USAGE);
const alternatives = filters.map((filter) => filter.toLowerCase().split(','));
const hasWords = (text) => alternatives.every((choices) => choices.some((word) => text.split(' ').includes(word)));

// The others need data of their own, and `count` has no usual time, since it does not read dense doubles.
const operations = OPERATIONS.filter(({ name, inputs, values }) => !inputs && !values && name !== 'count');
const chosenFor = (shape) =>
  operations.filter(({ name, isDefault, order }) =>
    filters.length > 0 ? hasWords(`${name} ${shape}`.toLowerCase()) : isDefault || order === 'exact',
  );

async function contestantOn([x, y], { call, order, isDefault }, n) {
  const data = { api: samebits, keep: mask(n, 0.5), id: ids(n, GROUPS), groups: GROUPS, out: unaligned(n), x, y };
  return inProcess(await call(data, isDefault ? undefined : { order }));
}

/** The seconds of the fastest of a few calls. */
function glance(contestant, seconds) {
  let fastest = Infinity;
  for (let calls = 0, spent = 0; calls < 2 || spent < seconds; calls++) {
    const taken = contestant.time(1);
    spent += taken;
    fastest = Math.min(fastest, taken);
  }
  return fastest;
}

/** The seconds of one call on a shape and on usual doubles. Only a suspect is worth a race. */
async function timeBeside(usual, pair, operation, n) {
  const contestant = await contestantOn(pair, operation, n);
  const seconds = glance(contestant, GLANCE);
  if (seconds < SUSPECT * usual.seconds) return [seconds, usual.seconds];
  return race([contestant, usual.contestant], n, RACE);
}

/** The library refuses some combinations by design, with an error that has a code. */
function ignoreRefusal(error) {
  if (!error.code) throw error;
}

async function measure(size) {
  forgetData();
  const n = lengthOf(size);
  const pairOf = (make) => [make(n, 1), make(n, 2)];
  const shapes = Object.entries(SHAPES).filter(([name]) => chosenFor(name).length > 0);
  const usual = new Map();
  for (const operation of new Set(shapes.flatMap(([name]) => chosenFor(name)))) {
    const contestant = await contestantOn(pairOf(doubles), operation, n);
    usual.set(operation, { contestant, seconds: glance(contestant, 10 * GLANCE) });
  }
  const results = [];
  const record = (name, shape, seconds) =>
    results.push({
      cells: [name, shape, size, ...seconds.map((each) => rounded((each * 1e9) / n))],
      ratio: seconds[0] / seconds[1],
    });
  for (const [shape, make] of shapes) {
    const pair = pairOf(make);
    for (const operation of chosenFor(shape)) {
      const seconds = await timeBeside(usual.get(operation), pair, operation, n).catch(ignoreRefusal);
      if (seconds !== undefined) record(operation.name, shape, seconds);
    }
  }
  for (const { name, shape, prepare } of ODD_CALLS) {
    if (!hasWords(`${name} ${shape}`.toLowerCase())) continue;
    record(
      name,
      shape,
      await race(
        prepare(n).map((call) => inProcess(call)),
        n,
        RACE,
      ),
    );
  }
  return results;
}

if (list) {
  printList(
    'Operations and orders',
    operations.map(({ name }) => name),
  );
  printList('Shapes', Object.keys(SHAPES));
  printList(
    'Odd calls',
    ODD_CALLS.map(({ name, shape }) => `${name} ${shape}`),
  );
} else {
  const results = [];
  for (const size of sizes) results.push(...(await measure(size)));
  if (results.length === 0) refuse('No combination has all these words; --list shows them.', USAGE);
  const cliffs = results.filter(({ ratio }) => ratio > CLIFF);
  console.log(
    `${machine}\n\n${cliffs.length} of ${results.length} take over ${CLIFF} times the usual\n${tableHead(COLUMNS)}`,
  );
  for (const { cells, ratio } of (filters.length > 0 ? results : cliffs).toSorted((a, b) => b.ratio - a.ratio))
    console.log(tableLine(COLUMNS, [...cells, times(ratio)]));
}
