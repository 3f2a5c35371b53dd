import { samebits } from '../support/samebits.mjs';
import { rowsOfCase } from './cases.mjs';
import { hex } from './inputs.mjs';
import { inputOf, runRecorded } from './run.mjs';

runRecorded('exact', function* (recordedCase) {
  const { label, op, expected } = recordedCase;
  const input = inputOf(rowsOfCase(recordedCase));
  yield [label, () => hex(samebits[op](input, { order: 'exact' })), expected];
});
