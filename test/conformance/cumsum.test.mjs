import { rowsOf } from '../support/bits.mjs';
import { samebits } from '../support/samebits.mjs';
import { rowsOfCase, sha256 } from './cases.mjs';
import { inputOf, runRecorded } from './run.mjs';

runRecorded('cumsum', function* (recordedCase) {
  const { label, engine } = recordedCase;
  const data = rowsOfCase(recordedCase);
  const input = inputOf(data);

  function run() {
    const result = samebits.cumsum(input, { order: engine });
    if (ArrayBuffer.isView(input)) return sha256(result);
    const rows = rowsOf(result);
    const misplaced = rows.findIndex((row, i) => (row !== null) !== (data.present?.[i] ?? true));
    if (misplaced >= 0) throw new Error(`row ${misplaced} is ${rows[misplaced]}`);
    return sha256(result.values.map((x, i) => (rows[i] === null ? 0 : x)));
  }

  yield [label, run, recordedCase.sha256];
});
