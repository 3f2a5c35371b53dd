import { samebits } from '../support/samebits.mjs';
import { callOf, otherRowsOfCase, rowsOfCase, sha256 } from './cases.mjs';
import { hex } from './inputs.mjs';
import { inputOf, runRecorded, withNaNs } from './run.mjs';

const { matrix, strided } = samebits;

runRecorded('reductions', function* (recordedCase) {
  const { label, engine, stride, rows, cols, layout = 'row-major' } = recordedCase;
  const { operation, options } = callOf(recordedCase);
  const data = rowsOfCase(recordedCase);
  const others = operation === 'dot' ? [inputOf(otherRowsOfCase(recordedCase))] : [];
  const digest = recordedCase.sha256 ? sha256 : hex;
  const check = (input, extra) => [
    label,
    () => digest(samebits[operation](input, ...others, { ...options, ...extra })),
    recordedCase.sha256 ?? recordedCase.expected,
  ];

  if (rows) yield check(matrix(withNaNs(data), { rows, cols, layout }), data.present && { nan: 'skip' });
  else if (stride) yield check(strided(data.values, { stride }));
  else {
    yield check(inputOf(data));
    if (data.present && engine === 'pandas') yield check(withNaNs(data));
    if (data.present && engine.startsWith('numpy')) yield check(withNaNs(data), { nan: 'skip' });
  }
});
