// Runs a formula's program, one tile at a time. A comparison gives 1 or 0.

import { CONSTANT_SLOT } from '../program.js';
import { clearBit, isSet } from '../rows/bitmap.js';
import { Tile } from '../rows/gather.js';
import { Operator, type Program } from '../source.js';

type Loop = (to: Float64Array, count: number, a: Float64Array, i: number, b: Float64Array, j: number) => void;

// One loop for each operator, because a shared loop would call a function for every row.
const LOOPS: Partial<Record<Operator, Loop>> = {
  [Operator.Multiply](to, count, a, i, b, j) {
    for (let r = 0; r < count; r++) to[r] = a[i + r] * b[j + r];
  },
  [Operator.Divide](to, count, a, i, b, j) {
    for (let r = 0; r < count; r++) to[r] = a[i + r] / b[j + r];
  },
  [Operator.Abs](to, count, a, i) {
    for (let r = 0; r < count; r++) to[r] = Math.abs(a[i + r]);
  },
  [Operator.Sqrt](to, count, a, i) {
    for (let r = 0; r < count; r++) to[r] = Math.sqrt(a[i + r]);
  },
  [Operator.Min](to, count, a, i, b, j) {
    for (let r = 0; r < count; r++) to[r] = Math.min(a[i + r], b[j + r]);
  },
  [Operator.Max](to, count, a, i, b, j) {
    for (let r = 0; r < count; r++) to[r] = Math.max(a[i + r], b[j + r]);
  },
  [Operator.Less](to, count, a, i, b, j) {
    for (let r = 0; r < count; r++) to[r] = +(a[i + r] < b[j + r]);
  },
  [Operator.LessOrEqual](to, count, a, i, b, j) {
    for (let r = 0; r < count; r++) to[r] = +(a[i + r] <= b[j + r]);
  },
  [Operator.Equal](to, count, a, i, b, j) {
    for (let r = 0; r < count; r++) to[r] = +(a[i + r] === b[j + r]);
  },
  [Operator.NotEqual](to, count, a, i, b, j) {
    for (let r = 0; r < count; r++) to[r] = +(a[i + r] !== b[j + r]);
  },
  [Operator.And](to, count, a, i, b, j) {
    for (let r = 0; r < count; r++) to[r] = +(a[i + r] !== 0) & +(b[j + r] !== 0);
  },
  [Operator.Or](to, count, a, i, b, j) {
    for (let r = 0; r < count; r++) to[r] = +(a[i + r] !== 0) | +(b[j + r] !== 0);
  },
  [Operator.RoundToSingle](to, count, a, i) {
    for (let r = 0; r < count; r++) to[r] = Math.fround(a[i + r]);
  },
  [Operator.TimesI](to, count, a, i) {
    for (let r = 0; r < count; r += 2) {
      const re = a[i + r];
      to[r] = -a[i + r + 1];
      to[r + 1] = re;
    }
  },
  [Operator.RealParts](to, count, a, i) {
    for (let r = 0; r < count; r++) to[r] = a[i + (r & ~1)];
  },
  [Operator.ImaginaryParts](to, count, a, i) {
    for (let r = 0; r < count; r++) to[r] = a[i + (r | 1)];
  },
};

function linear(to: Float64Array, count: number, inputs: Tile[], k: Float64Array, terms: number): void {
  const { values: a, offset: i } = inputs[0];
  const { values: b, offset: j } = inputs[1];
  const { values: c, offset: l } = inputs[2];
  const { values: d, offset: m } = inputs[3];
  const ka = k[0];
  const kb = k[1];
  const kc = k[2];
  const kd = k[3];
  if (terms === 1) for (let r = 0; r < count; r++) to[r] = ka * a[i + r];
  else if (terms === 2) for (let r = 0; r < count; r++) to[r] = ka * a[i + r] + kb * b[j + r];
  else if (terms === 3) for (let r = 0; r < count; r++) to[r] = ka * a[i + r] + kb * b[j + r] + kc * c[l + r];
  else for (let r = 0; r < count; r++) to[r] = ka * a[i + r] + kb * b[j + r] + kc * c[l + r] + kd * d[m + r];
}

function linearInSingle(to: Float64Array, count: number, inputs: Tile[], k: Float64Array, terms: number): void {
  for (let r = 0; r < count; r++) {
    let total = -0;
    for (let t = 0; t < terms; t++) {
      const { values, offset } = inputs[t];
      total = Math.fround(total + Math.fround(k[t] * values[offset + r]));
    }
    to[r] = total;
  }
}

/** A null in the mask is unset, and only the chosen operand can make a null. */
function where(target: Tile, count: number, [mask, a, b]: Tile[]): void {
  const { ownValues: to, ownValidity: validity } = target;
  for (let r = 0; r < count; r++) {
    const chosen =
      mask.values[mask.offset + r] !== 0 && (mask.validity === undefined || isSet(mask.validity, r)) ? a : b;
    to[r] = chosen.values[chosen.offset + r];
    if (chosen.validity === undefined || isSet(chosen.validity, r)) validity[r >> 3] |= 1 << (r & 7);
    else clearBit(validity, r);
  }
  target.useOwn(a.validity !== undefined || b.validity !== undefined);
}

/** Whether any input has a bitmap. The target may be one of them. */
function intersectValidity(target: Tile, count: number, inputs: Tile[], inputCount: number): boolean {
  let any = false;
  for (let k = 0; k < inputCount; k++) any ||= inputs[k].validity !== undefined;
  for (let byte = 0; any && byte * 8 < count; byte++) {
    let present = 0xff;
    for (let k = 0; k < inputCount; k++) present &= inputs[k].validity?.[byte] ?? 0xff;
    target.ownValidity[byte] = present;
  }
  return any;
}

/** As in SQL, an operand that is `decisive` settles the result, whatever the other is. */
function connectValidity(target: Tile, count: number, [a, b]: Tile[], decisive: boolean): boolean {
  if (a.validity === undefined && b.validity === undefined) return false;
  for (let r = 0; r < count; r++) {
    const hasA = a.validity === undefined || isSet(a.validity, r);
    const hasB = b.validity === undefined || isSet(b.validity, r);
    const isSettled =
      (hasA && (a.values[a.offset + r] !== 0) === decisive) || (hasB && (b.values[b.offset + r] !== 0) === decisive);
    if (isSettled || (hasA && hasB)) target.ownValidity[r >> 3] |= 1 << (r & 7);
    else clearBit(target.ownValidity, r);
  }
  return true;
}

function nanToNull(target: Tile, count: number, { values, offset }: Tile, hasBitmap: boolean): void {
  const { ownValues: to, ownValidity: validity } = target;
  if (!hasBitmap) validity.fill(0xff);
  let hasNulls = hasBitmap;
  for (let r = 0; r < count; r++) {
    const value = values[offset + r];
    to[r] = value;
    if (Number.isNaN(value)) {
      clearBit(validity, r);
      hasNulls = true;
    }
  }
  target.useOwn(hasNulls);
}

const constants = [new Tile(), new Tile(), new Tile(), new Tile()];
const inputs = [...constants];
const factors = new Float64Array(constants.length);

function perform(operator: Operator, target: Tile, count: number, inputCount: number, single: boolean): void {
  if (operator === Operator.Where) {
    where(target, count, inputs);
    return;
  }
  const hasNulls =
    operator === Operator.And || operator === Operator.Or
      ? connectValidity(target, count, inputs, operator === Operator.Or)
      : intersectValidity(target, count, inputs, inputCount);
  const a = inputs[0];
  const b = inputs[1];
  if (operator === Operator.NanToNull) {
    nanToNull(target, count, a, hasNulls);
    return;
  }
  const to = target.ownValues;
  if (operator === Operator.Linear) {
    (single ? linearInSingle : linear)(to, count, inputs, factors, inputCount);
  } else {
    (LOOPS[operator] as Loop)(to, count, a.values, a.offset, b.values, b.offset);
    if (single) for (let r = 0; r < count; r++) to[r] = Math.fround(to[r]);
  }
  target.useOwn(hasNulls);
}

/** Returns the register that holds the rows. `registers` grows as the program needs. */
export function interpret({ steps, stepCount, columns }: Program, row: number, count: number, registers: Tile[]): Tile {
  const single = steps[0] === Operator.LoadSingle;
  let target = registers[0];
  for (let at = 0; at < steps.length; ) {
    const operator: Operator = steps[at];
    const inputCount = steps[at + 2];
    if (steps[at + 1] === registers.length) registers.push(new Tile());
    target = registers[steps[at + 1]];
    at += 3;
    if (operator === Operator.Load || operator === Operator.LoadSingle) {
      target.load(columns[steps[at]], row, count);
      at += 2;
      continue;
    }
    for (let k = 0; k < inputCount; k++, at += 2) {
      const isConstant = steps[at] === CONSTANT_SLOT;
      if (isConstant) constants[k].ownValues.fill(steps[at + 1], 0, count);
      inputs[k] = isConstant ? constants[k] : registers[steps[at]];
      factors[k] = isConstant ? 1 : steps[at + 1];
    }
    perform(operator, target, count, inputCount, single);
  }
  // The last step's target never points at a user's array, unless that step is the only one.
  if (stepCount > 1) for (const register of registers) register.release();
  return target;
}
