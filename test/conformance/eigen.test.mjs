import { atOffset } from '../support/kinds.mjs';
import { samebits } from '../support/samebits.mjs';
import { callOf, otherRowsOfCase } from './cases.mjs';
import { hex, values } from './inputs.mjs';
import { runRecorded } from './run.mjs';

const { matrix } = samebits;

function inputsOf(recordedCase) {
  const { rows, cols, outerStride } = recordedCase;
  const stored = values(recordedCase);
  if (!outerStride) return [stored, atOffset(stored, 1)];
  return [
    matrix(stored, { rows, cols, layout: 'column-major', outerStride }),
    matrix(stored, { rows: outerStride, cols, layout: 'column-major' }).block(0, 0, rows, cols),
    matrix(stored, { rows: cols, cols: rows, layout: 'row-major', outerStride }),
  ];
}

runRecorded('eigen', function* (recordedCase) {
  const { operation, options } = callOf(recordedCase);
  const others = operation === 'dot' ? [otherRowsOfCase(recordedCase).values] : [];
  for (const input of inputsOf(recordedCase)) {
    yield [recordedCase.label, () => hex(samebits[operation](input, ...others, options)), recordedCase.expected];
  }
});
