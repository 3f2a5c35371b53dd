import { describe, it } from 'vitest';
import { sameBitsEverywhere } from '../support/checks.mjs';
import { expectError } from '../support/errors.mjs';
import { samebits } from '../support/samebits.mjs';

const { expr, sum, where } = samebits;

function repeated(times, start, step) {
  let result = start;
  for (let i = 0; i < times; i++) result = step(result);
  return result;
}

/** x × first + … + x × last as a balanced tree, which is large without being deep. */
function multiples(x, first, last) {
  if (first === last) return x.mul(first);
  const middle = (first + last) >> 1;
  return multiples(x, first, middle).add(multiples(x, middle + 1, last));
}

sameBitsEverywhere('large expressions', function* () {
  for (const length of [3, 1031]) {
    const values = Float64Array.from({ length }, (_, i) => i + 1);
    const x = expr(values);
    const table = [
      ['deep on the left', repeated(999, x, (e) => e.add(1)), (v) => v + 999],
      ['deep on the right', repeated(998, x, (e) => x.neg().add(e)), (v) => -997 * v],
      ['wide', multiples(x, 1, 3000), (v) => v * 1500 * 3001],
      // As a tree this has 2^500 leaves.
      ['shared', repeated(500, x, (e) => e.add(e)), (v) => repeated(500, v, (w) => w + w)],
    ];
    for (const [name, expression, step] of table) {
      yield [`${name}, ${length} rows`, () => expression.evaluate(), values.map(step)];
    }
    yield [`shared, reduced, ${length} rows`, () => sum(table[3][1]), table[3][2]((length * (length + 1)) / 2)];
  }
});

describe('an expression refuses', () => {
  const x = expr(Float64Array.of(1, 2, 3));

  it.each([1001, 100_000])('a depth of %i', (depth) => {
    expectError(() => repeated(depth, x, (e) => e.add(1)).evaluate(), RangeError, /1,?000/);
  });

  it('more than 10,000 steps', () => {
    expectError(() => multiples(x, 1, 5100).evaluate(), RangeError, /10,?000/);
    expectError(() => sum(multiples(x, 1, 5100)), RangeError, /10,?000/);
  });

  it('unequal lengths as it is built', () => {
    const longer = new Float64Array(17);
    for (const build of [
      () => x.add(longer),
      () => x.lt(expr(longer).neg()),
      () => x.gt(0).and(expr(longer).gt(0)),
      () => where(x.gt(0), longer, 0),
      () => where(x.gt(0), 0, longer),
      () => where(new Uint8Array(17), x, 0),
    ]) {
      expectError(build, RangeError, '3', '17');
    }
  });

  it.each([['2'], [undefined], [null], [true], [{}]])('the operand %j', (operand) => {
    expectError(() => x.add(operand), TypeError);
  });

  it('numbers as a mask', () => {
    expectError(() => where(x, 1, 2), TypeError, /mask/);
    expectError(() => x.gt(0).and(x), TypeError);
  });

  it('a misspelt option', () => {
    expectError(() => x.evaluate({ output: new Float64Array(3) }), RangeError, 'output');
  });
});
