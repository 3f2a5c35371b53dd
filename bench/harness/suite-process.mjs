// Measures the chosen rows of one suite, and sends each result to run.mjs.
import { receiveTask, send } from './children.mjs';
import { forgetData } from './data.mjs';
import { measure } from './measure.mjs';
import { versions } from './peers.mjs';
import { lengthOf } from './sizes.mjs';
import { EFFORT } from './timing.mjs';

const { suite, cells, effort } = receiveTask();
const { rows } = await import(`../suites/${suite}.mjs`);

let previousSize;
for (const { name, size } of cells.toSorted((a, b) => lengthOf(a.size) - lengthOf(b.size))) {
  if (size !== previousSize) forgetData();
  previousSize = size;
  const row = rows.find((candidate) => candidate.name === name);
  const measured = await measure(row, size, EFFORT[effort]).catch((error) => ({ failure: String(error) }));
  const result = { suite, name, size, headline: row.headline, peers: [], figures: [], skipped: [], ...measured };
  await send({ result, versions });
}
// The peers' programs end when their input closes.
process.exit();
