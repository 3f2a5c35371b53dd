import { describe, expect, it } from 'vitest';
import { callOf, otherRowsOfCase, recorded, rowsOfCase, sha256 } from '../conformance/cases.mjs';
import { hex } from '../conformance/inputs.mjs';
import { alongAxis, model } from './reductions.mjs';

// The longest cases add seconds and no new shape of tree.
const LONGEST = 70_000;

function modelled(recordedCase) {
  const { operation, options } = callOf(recordedCase);
  const { stride, rows, outerStride, axis, dtype } = recordedCase;
  const data = rowsOfCase(recordedCase);
  const reduce = (input) => model[operation](input, options);
  if (operation === 'dot') return hex(model.dot(data, otherRowsOfCase(recordedCase), options));
  if (stride) return hex(reduce({ values: data.values.filter((_, i) => i % stride === 0) }));
  if (outerStride) {
    return hex(reduce({ values: data.values.filter((_, i) => i % outerStride < rows), panelLength: rows }));
  }
  if (axis === undefined) return hex(reduce(data));
  const Result = dtype === 'f32' ? Float32Array : Float64Array;
  return sha256(Result.from(alongAxis(data, recordedCase, axis), reduce));
}

describe('the models give what the real engines gave', () => {
  it.each([...recorded('reductions'), ...recorded('eigen')])('%s', (_, cases) => {
    const wrong = cases.filter((one) => one.n <= LONGEST && modelled(one) !== (one.expected ?? one.sha256));
    expect(wrong.map(({ label }) => label)).toEqual([]);
  });
});
