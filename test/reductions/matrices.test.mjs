import { describe, expect, it } from 'vitest';
import { alongAxis, EIGEN_ORDERS, ENGINE_SUM_ORDERS, model, OWN_SUM_ORDERS } from '../models/reductions.mjs';
import { sameBitsEverywhere } from '../support/checks.mjs';
import { expectError } from '../support/errors.mjs';
import { range } from '../support/lengths.mjs';
import { seededRandom } from '../support/random.mjs';
import { samebits } from '../support/samebits.mjs';
import { againstModel, titleOf, UNARY_CALLS } from './calls.mjs';

const { matrix, mean, sum } = samebits;

const TYPES = [Float64Array, Float32Array];
const LAYOUTS = ['column-major', 'row-major'];
const OWN_CALLS = UNARY_CALLS.filter(([, { order }]) => !order || OWN_SUM_ORDERS.includes(order));
const BLOCK_CALLS = [...OWN_CALLS, ...UNARY_CALLS.filter(([, { order }]) => EIGEN_ORDERS.includes(order))];
const LANE_CALLS = BLOCK_CALLS.filter(
  ([operation, { order }]) =>
    ['sum', 'squaredNorm', 'product'].includes(operation) && !['sequential', 'kahan'].includes(order),
);

const sidesOf = (panelLength, panels, layout) =>
  layout === 'column-major' ? { rows: panelLength, cols: panels } : { rows: panels, cols: panelLength };

/** `values` as a block inside a larger matrix of NaNs. */
function blockOf(values, panelLength, panels, layout) {
  const outer = panelLength + 5;
  const stored = new values.constructor(outer * (panels + 3)).fill(NaN);
  for (let j = 0; j < panels; j++) {
    stored.set(values.subarray(j * panelLength, (j + 1) * panelLength), (j + 1) * outer + 3);
  }
  const { rows, cols } = sidesOf(panelLength, panels, layout);
  const { rows: row, cols: col } = sidesOf(3, 1, layout);
  return matrix(stored, { ...sidesOf(outer, panels + 3, layout), layout }).block(row, col, rows, cols);
}

function* blockChecks(random, panelLength, panels, Type, calls) {
  const layout = random.pick(LAYOUTS);
  const label = `${panels} panels of ${panelLength}, ${Type.name}, ${layout}`;
  const [terms, factors] = [random.floats, random.factors].map((draw) => {
    const values = draw(panelLength * panels, Type);
    return { values, panelLength, input: blockOf(values, panelLength, panels, layout) };
  });
  for (const [operation, options] of calls) {
    const data = operation === 'product' ? factors : terms;
    yield againstModel(label, operation, options, data.input, data);
  }
}

sameBitsEverywhere('blocks of 1 to 9 panels of 0 to 9 packets', function* () {
  const random = seededRandom(1);
  for (const Type of TYPES) {
    const width = 32 / Type.BYTES_PER_ELEMENT;
    const lengths = range(0, 9).flatMap((packets) => [0, 1, width - 1].map((tail) => packets * width + tail));
    for (const panelLength of lengths.slice(1)) {
      // The counts from 64 on are enough elements for a native kernel, with each number of leftover panels.
      for (const panels of [...range(1, 9), ...range(64, 67)]) {
        yield* blockChecks(random, panelLength, panels, Type, LANE_CALLS);
      }
    }
  }
});

sameBitsEverywhere('blocks around the size of a tile, and long panels', function* () {
  const random = seededRandom(2);
  const shapes = [
    [1, 300],
    [3, 5],
    [301, 3],
    [128, 64],
    [128, 65],
    [2731, 3],
    [9, 1821],
    [8193, 1],
    [8200, 3],
    [263, 257],
  ];
  for (const [i, [panelLength, panels]] of shapes.entries()) {
    yield* blockChecks(random, panelLength, panels, Float64Array, BLOCK_CALLS);
    if (i % 2) yield* blockChecks(random, panelLength, panels, Float32Array, BLOCK_CALLS);
  }
});

sameBitsEverywhere('a whole matrix is a vector, unless it has an outer stride', function* () {
  const random = seededRandom(3);
  for (const layout of LAYOUTS) {
    const values = random.factors(37 * 41);
    const shape = { ...sidesOf(37, 41, layout), layout };
    for (const [operation, options] of UNARY_CALLS) {
      yield againstModel(layout, operation, options, matrix(values, shape), { values });
    }
    const input = matrix(values, { ...shape, outerStride: 37 });
    for (const [operation, options] of BLOCK_CALLS) {
      yield againstModel(`${layout}, outer stride`, operation, options, input, { values, panelLength: 37 });
    }
  }
});

sameBitsEverywhere('rows, columns and blocks of blocks', function* () {
  const random = seededRandom(4);
  for (const layout of LAYOUTS) {
    const shape = { ...sidesOf(301, 270, layout), layout };
    const values = random.floats(301 * 270);
    const block = blockOf(values, 301, 270, layout);
    const [columns, rows] = [0, 1].map((axis) => alongAxis({ values }, shape, axis));
    for (const source of [matrix(values, shape), block]) {
      for (const order of ['pairwise', 'tiled', 'four-accumulator']) {
        for (const k of [0, 17, 269]) {
          yield againstModel(`${layout} row ${k}`, 'sum', { order }, source.row(k), rows[k]);
          yield againstModel(`${layout} column ${k}`, 'sum', { order }, source.col(k), columns[k]);
        }
      }
    }
    const inner = block.block(2, 3, 20, 30).block(5, 4, 1, 2);
    yield [`${layout}, nested`, () => sum(inner), rows[7].values[7] + rows[7].values[8]];
    yield [`${layout}, empty`, () => [sum(block.block(1, 1, 0, 5)), mean(block.block(1, 1, 5, 0))], [0, NaN]];
  }
});

sameBitsEverywhere('each axis in each layout', function* () {
  const random = seededRandom(5);
  const numpyCalls = UNARY_CALLS.filter(([, { order }]) => order?.startsWith('numpy'));
  const shapes = [
    [1, 1],
    [1, 130],
    [130, 1],
    [3, 5],
    [37, 19],
    [259, 35],
    [8323, 2],
    [3, 530],
    [270, 261],
  ];
  for (const [i, [panelLength, panels]] of shapes.entries()) {
    const Type = TYPES[i % 2];
    const values = random.factors(panelLength * panels, Type);
    const isLarge = values.length > 15_000;
    const calls = [...OWN_CALLS, ...numpyCalls].filter(([name, { order }]) => !isLarge || !order || name === 'sum');
    // A matrix and its transpose in the other layout are the same memory, so they share a model.
    for (const direction of [0, 1]) {
      const vectors = alongAxis({ values }, { rows: panelLength, cols: panels, layout: 'column-major' }, direction);
      const views = LAYOUTS.map((layout, flip) => ({
        layout,
        axis: direction ^ flip,
        whole: matrix(values, { ...sidesOf(panelLength, panels, layout), layout }),
        block: blockOf(values, panelLength, panels, layout),
      }));
      for (const [operation, options] of calls) {
        const expected = vectors.map((vector) => model[operation](vector, options));
        for (const { layout, axis, whole, block } of views) {
          const label = `${titleOf(operation, options)}, axis ${axis}, ${panels} panels of ${panelLength}, ${layout}`;
          const input = layout === LAYOUTS[direction] || options.order?.startsWith('numpy') ? whole : block;
          yield [label, () => samebits[operation](input, { ...options, axis }), expected];
        }
      }
    }
  }
});

sameBitsEverywhere('special values along an axis', function* () {
  const shape = { rows: 3, cols: 2, layout: 'row-major' };
  const gaps = matrix(Float64Array.of(1, NaN, NaN, NaN, 5, NaN), shape);
  yield ['NaN', () => sum(gaps, { axis: 0 }), [NaN, NaN]];
  yield ['skipped NaN', () => mean(gaps, { axis: 0, nan: 'skip' }), [3, NaN]];
  yield ['skipped NaN in rows', () => sum(gaps, { axis: 1, nan: 'skip' }), [1, 0, 5]];
  const integers = matrix(new Int32Array(6).fill(0x7fffffff), shape);
  yield ['integers', () => sum(integers, { axis: 0 }), [3 * 0x7fffffff, 3 * 0x7fffffff]];
  const big = matrix(new BigInt64Array(6).fill(2n ** 60n + 1n), shape);
  yield ['64-bit integers', () => sum(big, { axis: 0 }), Array(2).fill(3n * 2n ** 60n + 3n)];
  const empty = matrix(new Float64Array(0), { rows: 0, cols: 2, layout: 'row-major' });
  yield ['no rows, axis 0', () => sum(empty, { axis: 0 }), [0, 0]];
  yield ['no rows, axis 1', () => sum(empty, { axis: 1 }), []];
});

describe('a matrix', () => {
  const singles = () => matrix(new Float32Array(12), { rows: 3, cols: 4, layout: 'row-major' });

  it('gives Float32 results along an axis only in orders that compute in Float32', () => {
    expect(sum(singles(), { axis: 0 })).toBeInstanceOf(Float64Array);
    expect(sum(singles(), { axis: 0, order: 'numpy' })).toBeInstanceOf(Float32Array);
    expect(sum(singles(), { axis: 1, order: 'four-accumulator' })).toBeInstanceOf(Float32Array);
  });

  it.each(ENGINE_SUM_ORDERS)('is refused as a block by the order %s', (order) => {
    expectError(() => sum(singles().block(0, 0, 2, 2), { order }), RangeError, order);
  });

  it('refuses a 64-bit total that its result array cannot hold', () => {
    const big = matrix(new BigInt64Array(4).fill(2n ** 62n), { rows: 2, cols: 2, layout: 'row-major' });
    expectError(() => sum(big, { axis: 0 }), RangeError);
  });
});
