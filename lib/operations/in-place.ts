// The BLAS level 1 updates. Each product is rounded before it is added.

import { overwrite, type Writable } from '../input/overwrite.js';
import { toSource, toSourcePair } from '../input/source.js';
import type { Input } from '../input/types.js';
import { formula, times } from '../kernels/formula.js';
import { Operator } from '../kernels/source.js';
import { checkNumber } from '../options.js';

/** Sets `y` to `alpha * x + beta * y`, and returns it. */
export function axpby<Y extends Writable>(alpha: number, x: Input, beta: number, y: Y): Y {
  const factors = [checkNumber('alpha', alpha), checkNumber('beta', beta)];
  const operands = toSourcePair(x, 'x', y, 'y');
  overwrite(y, 'y', operands[1], formula(Operator.Linear, operands, factors));
  return y;
}

/** Sets `y` to `alpha * x + y`, and returns it. */
export function axpy<Y extends Writable>(alpha: number, x: Input, y: Y): Y {
  return axpby(alpha, x, 1, y);
}

/** Sets `x` to `alpha * x`, and returns it. */
export function scale<X extends Writable>(alpha: number, x: X): X {
  const factor = checkNumber('alpha', alpha);
  const source = toSource(x, 'x');
  overwrite(x, 'x', source, times(source, factor));
  return x;
}
