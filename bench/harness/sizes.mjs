/** The sizes of a row that names none, and the order of a list of targets. */
export const STANDARD_SIZES = ['4k', '70k', '1M', '10M'];

/** The length that a size stands for. `4k` and `1M` become odd lengths about 4% longer; a bare number is itself. */
export function lengthOf(size) {
  const [, digits, suffix] = /^([1-9]\d*)([kM]?)$/.exec(size) ?? [];
  if (!digits) throw new RangeError(`expected a size such as 100, 4k or 1M, got '${size}'`);
  if (!suffix) return Number(digits);
  return Math.floor(Number(digits) * (suffix === 'k' ? 1e3 : 1e6) * 1.0417) | 1;
}
