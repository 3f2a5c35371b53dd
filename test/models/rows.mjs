// A model's input is `{ values, present?, chunks? }`: a typed array, one boolean a row, and chunk lengths.

export const asDouble = (x) => x;
export const isFloat32 = ({ values }) => values instanceof Float32Array;
export const isInteger = ({ values }) => !(values instanceof Float32Array || values instanceof Float64Array);

/** The rounding of a step in the operands' element type. A double step on floats, rounded again, is a float step. */
export const roundingOf = (...operands) => (operands.every(isFloat32) ? Math.fround : asDouble);

export const countOf = ({ values, present }) => (present ? present.filter(Boolean).length : values.length);

/** `term` of each value as a double, with `identity` in each null row. */
export function termsOf({ values, present }, identity = 0, term = asDouble) {
  const terms = new Float64Array(values.length);
  for (let i = 0; i < terms.length; i++) terms[i] = !present || present[i] ? term(Number(values[i]), i) : identity;
  return terms;
}

export const presentValues = ({ values, present }) => (present ? values.filter((_, i) => present[i]) : values);

/** `list` cut into consecutive pieces of these lengths. */
export function cut(list, lengths = [list.length]) {
  let end = 0;
  return lengths.map((length) => {
    end += length;
    return list.slice(end - length, end);
  });
}

/** `list` cut from the front into pieces of `size`. The last may be shorter. */
export function piecesOf(list, size) {
  return Array.from({ length: Math.ceil(list.length / size) }, (_, i) => list.slice(i * size, (i + 1) * size));
}
