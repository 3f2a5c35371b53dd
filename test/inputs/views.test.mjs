import { describe, expect, it } from 'vitest';
import { againstModel } from '../reductions/calls.mjs';
import { sameBitsEverywhere } from '../support/checks.mjs';
import { columnOf, stridedView } from '../support/kinds.mjs';
import { seededRandom } from '../support/random.mjs';
import { samebits } from '../support/samebits.mjs';

const { column, expr, matrix, strided, sum } = samebits;

const digits = () => Float64Array.of(0, 1, 2, 3, 4, 5, 6, 7, 8, 9);
const elementsOf = (view) => Array.from(expr(view).evaluate());

describe('a strided view', () => {
  it.each([
    [{ stride: 3 }, [0, 3, 6, 9]],
    [{ stride: 4 }, [0, 4, 8]],
    [{ stride: 20 }, [0]],
    [{ stride: 3, offset: 2 }, [2, 5, 8]],
    [{ stride: 3, offset: 2, length: 2 }, [2, 5]],
    [{ stride: 3, length: 0 }, []],
    [{ stride: -4 }, [9, 5, 1]],
    [{ stride: -1, length: 3 }, [9, 8, 7]],
    [{ stride: -3, offset: 6 }, [6, 3, 0]],
  ])('with %j holds %j', (options, expected) => {
    expect(elementsOf(strided(digits(), options))).toEqual(expected);
  });

  it('of an empty array is empty', () => {
    for (const stride of [2, -2]) expect(elementsOf(strided(new Float64Array(0), { stride }))).toEqual([]);
  });

  it('slices in its own order', () => {
    expect(elementsOf(strided(digits(), { stride: -2 }).slice(1, 4).slice(1, 3))).toEqual([5, 3]);
  });
});

describe('a view copies nothing', () => {
  it.each([
    ['column', (values) => column(values).slice(2, 6)],
    ['strided', (values) => strided(values, { stride: 2 }).slice(1, 3)],
    ['block', (values) => matrix(values, { rows: 2, cols: 5, layout: 'row-major' }).block(0, 3, 2, 2)],
    ['row', (values) => matrix(values, { rows: 2, cols: 5, layout: 'column-major' }).row(0)],
  ])('%s', (_, viewOf) => {
    const values = digits();
    const view = viewOf(values);
    const before = sum(view);
    values[4] += 100;
    expect(sum(view)).toBe(before + 100);
  });
});

sameBitsEverywhere('slices keep their nulls and the chunk boundaries inside them', function* () {
  const random = seededRandom(1);
  const values = random.floats(3000);
  const present = random.present(3000, 0.1);
  const whole = columnOf(values, present, [700, 0, 1300, 1000]);
  for (const [start, end, chunks] of [
    [0, 3000, [700, 1300, 1000]],
    [13, 2501, [687, 1300, 501]],
    [700, 2000, [1300]],
    [699, 701, [1, 1]],
    [2001, 2999, [998]],
    [50, 50, [0]],
  ]) {
    const data = { values: values.slice(start, end), present: present.slice(start, end), chunks };
    const twice = whole.slice(start, 3000).slice(0, end - start);
    for (const order of ['pairwise', 'polars', 'arrow']) {
      yield againstModel(`${start} to ${end}`, 'mean', { order }, whole.slice(start, end), data);
      yield againstModel(`${start} to ${end} in two steps`, 'mean', { order }, twice, data);
      const view = stridedView(values, -7).slice(start, end);
      yield againstModel(`strided, ${start} to ${end}`, 'mean', { order }, view, { values: data.values });
    }
  }
});
