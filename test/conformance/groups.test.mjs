import { samebits } from '../support/samebits.mjs';
import { callOf, rowsOfCase, sha256 } from './cases.mjs';
import { groupIds } from './inputs.mjs';
import { inputOf, runRecorded } from './run.mjs';

const { groupBy } = samebits;

runRecorded('groups', function* (recordedCase) {
  const { label, groups } = recordedCase;
  const { operation, options } = callOf(recordedCase);
  const ids = groupIds(recordedCase);
  const input = inputOf(rowsOfCase(recordedCase));

  function throughHashedKeys() {
    const grouped = groupBy(ids);
    const results = grouped[operation](input, options);
    const byId = results.slice();
    for (let i = 0; i < results.length; i++) byId[grouped.keys[i]] = results[i];
    return sha256(byId);
  }

  yield [label, () => sha256(groupBy(ids, { groups })[operation](input, options)), recordedCase.sha256];
  yield [`hashed keys, ${label}`, throughHashedKeys, recordedCase.sha256];
});
