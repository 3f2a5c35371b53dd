const cache = new Map();

function cached(name, make) {
  return (...args) => {
    const key = `${name} ${args.map((arg) => arg?.name ?? arg)}`;
    if (!cache.has(key)) cache.set(key, make(...args));
    return cache.get(key);
  };
}

/** Drops the inputs made so far. Until then, rows share them and must not write to them. */
export const forgetData = () => cache.clear();

/** A seeded source of doubles in [0, 1) that use all 53 bits. */
export function random(seed) {
  const state = Int32Array.of(Math.imul(seed + 1, 0x9e3779b1));
  const next = () => {
    state[0] += 0x6d2b79f5;
    let bits = Math.imul(state[0] ^ (state[0] >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return bits ^ (bits >>> 16);
  };
  return () => ((next() >>> 5) * 2 ** 26 + (next() >>> 6)) * 2 ** -53;
}

/** An array that starts one element into its buffer, so that no vector load of it is aligned. */
export const unaligned = (n, Type = Float64Array) => new Type(n + 1).subarray(1);

export function unalignedCopy(values, Type = values.constructor) {
  const copy = unaligned(values.length, Type);
  copy.set(values);
  return copy;
}

/** Doubles made by `draw` from a source of random numbers. */
export function generate(n, seed, draw) {
  const values = unaligned(n);
  const next = random(seed);
  for (let i = 0; i < n; i++) values[i] = draw(next, i);
  return values;
}

/** Values of both signs and every mantissa. */
export const doubles = cached('doubles', (n, seed = 1) => generate(n, seed, (next) => next() * 2000 - 900));

/** Amounts with two decimals. */
export const money = cached('money', (n, seed = 2) => generate(n, seed, (next) => Math.floor(next() * 1e6) / 100));

/** Factors whose product neither overflows nor becomes subnormal. */
export const nearOne = cached('nearOne', (n, seed = 3) => generate(n, seed, (next) => 1 + (next() - 0.5) / 1024));

/** Magnitudes from 1e-300 to 1e300. */
export const wideRange = cached('wideRange', (n) => {
  const decades = Float64Array.from({ length: 600 }, (_, k) => 10 ** (k - 300));
  return generate(n, 4, (next) => (next() - 0.5) * decades[Math.floor(next() * 600)]);
});

/** Numbers in another element type. Integer types truncate them, and narrow ones wrap. */
export function convert(values, Type) {
  if (!Type.name.startsWith('Big')) return unalignedCopy(values, Type);
  const copy = unaligned(values.length, Type);
  for (let i = 0; i < values.length; i++) copy[i] = BigInt(Math.trunc(Math.abs(values[i])));
  return copy;
}

/** Bytes that are 1 with probability `share`, and otherwise 0. */
export const mask = cached('mask', (n, share) =>
  convert(
    generate(n, 5, (next) => (next() < share ? 1 : 0)),
    Uint8Array,
  ),
);

/** Which rows hold a value when a tenth are null. */
export const present = (n) => mask(n, 0.9);

/** `present` as an Arrow validity bitmap. */
export const validity = cached('validity', (n) => {
  const flags = present(n);
  const bitmap = new Uint8Array(Math.ceil(n / 8));
  for (let i = 0; i < n; i++) bitmap[i >> 3] |= flags[i] << (i & 7);
  return bitmap;
});

/** A plain array of `values`, with null wherever `flags` has 0. */
export function plainArray(values, flags) {
  if (flags !== undefined) return Array.from(values, (value, i) => (flags[i] === 0 ? null : value));
  // V8 would box the doubles if this literal had ever held a null.
  const array = [];
  for (let i = 0; i < values.length; i++) array.push(values[i]);
  return array;
}

/** Random group ids from 0 to `groups` − 1. */
export const ids = cached('ids', (n, groups) =>
  convert(
    generate(n, 6, (next) => next() * groups),
    Int32Array,
  ),
);

/** `ids` scattered over the 31-bit integers, so that they have to be hashed. */
export const integerKeys = cached('integerKeys', (n, groups) =>
  unalignedCopy(ids(n, groups).map((id) => Math.imul(id + 1, 0x9e3779b1) & 0x7fffffff)),
);

export const stringKeys = cached('stringKeys', (n, groups) => {
  const names = Array.from({ length: groups }, (_, id) => ['customer', id].join('-'));
  return Array.from(ids(n, groups), (id) => names[id]);
});
