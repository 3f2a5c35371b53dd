import { AssertionError } from 'node:assert';

const scratch = new DataView(new ArrayBuffer(8));

/** 2 to an integer power from −1074 to 1023, built from its bits because `**` need not be exact. */
export function powerOfTwo(exponent) {
  scratch.setBigUint64(0, exponent < -1022 ? 1n << BigInt(exponent + 1074) : BigInt(exponent + 1023) << 52n);
  return scratch.getFloat64(0);
}

/** The double with these 16 hex digits. */
export function fromHex(digits) {
  scratch.setBigUint64(0, BigInt(`0x${digits}`));
  return scratch.getFloat64(0);
}

function rank(x) {
  scratch.setFloat64(0, Math.abs(x));
  return x < 0 ? -scratch.getBigInt64(0) : scratch.getBigInt64(0);
}

/** How many doubles apart two numbers are. Only for references that are themselves inexact. */
export function ulpsApart(a, b) {
  return Number.isNaN(a) || Number.isNaN(b) ? Infinity : Math.abs(Number(rank(a) - rank(b)));
}

/** The rows of an array, a typed array or a Column result as a plain array, with `null` for each null. */
export function rowsOf(result) {
  if (Array.isArray(result) || ArrayBuffer.isView(result)) return Array.from(result);
  const { values, validity, validityOffset = 0 } = result;
  const isPresent = (bit) => !validity || (validity[bit >> 3] >> (bit & 7)) & 1;
  return Array.from(values, (value, i) => (isPresent(validityOffset + i) ? value : null));
}

const show = (x) => (Object.is(x, -0) ? '-0' : typeof x === 'bigint' ? `${x}n` : String(x));
const isList = (x) => typeof x === 'object' && x !== null;
const indexable = (x) => (Array.isArray(x) || ArrayBuffer.isView(x) ? x : rowsOf(x));

function difference(actual, expected) {
  if (!isList(actual) || !isList(expected)) {
    return Object.is(actual, expected) ? undefined : `expected ${show(expected)}, received ${show(actual)}`;
  }
  const [got, wanted] = [indexable(actual), indexable(expected)];
  if (got.length !== wanted.length) return `expected ${wanted.length} elements, received ${got.length}`;
  for (let i = 0; i < wanted.length; i++) {
    if (!Object.is(got[i], wanted[i])) return `at index ${i} expected ${show(wanted[i])}, received ${show(got[i])}`;
  }
  return undefined;
}

/**
 * Asserts equal bits of two scalars, or of two lists (arrays, typed arrays or Columns) element by element.
 * All NaNs are one value, −0 is not +0, and 1n is not 1. The lists' own types are not compared.
 */
export function expectSameBits(actual, expected, label = 'result') {
  const problem = difference(actual, expected);
  if (problem) throw new AssertionError({ message: `${label}: ${problem}`, stackStartFn: expectSameBits });
}
