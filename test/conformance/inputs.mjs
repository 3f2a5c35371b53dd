// The inputs that the conformance cases name. inputs.py yields the same bits.

function hash(seed, stream, i) {
  let h = (Math.imul(seed, 0x9e3779b1) + Math.imul(stream, 0x7f4a7c15) + Math.imul(i, 0x2545f491)) | 0;
  h = Math.imul(h ^ (h >>> 16), 0x85ebca6b);
  h = Math.imul(h ^ (h >>> 13), 0xc2b2ae35);
  return (h ^ (h >>> 16)) >>> 0;
}

const unit = (seed, i) => ((hash(seed, 0, i) >>> 5) * 67108864 + (hash(seed, 1, i) >>> 6)) / 4503599627370496 - 1;

const shapes = {
  unit, // [-1, 1)
  wide: (seed, i) => (unit(seed, i) * (1 << (hash(seed, 2, i) % 31))) / 32768, // 31 binades, both signs
  money: (seed, i) => ((hash(seed, 0, i) % 10000000) - 2000000) / 100, // two decimals
  nearOne: (seed, i) => 1 + unit(seed, i) / 64, // for products
};

const types = {
  f64: Float64Array,
  f32: Float32Array,
  i8: Int8Array,
  u8: Uint8Array,
  i16: Int16Array,
  u16: Uint16Array,
  i32: Int32Array,
  u32: Uint32Array,
  i64: BigInt64Array,
  u64: BigUint64Array,
};

const bits32 = (seed, i) => hash(seed, 0, i);
const bits64 = (seed, i) => (BigInt(hash(seed, 1, i)) << 32n) | BigInt(hash(seed, 0, i));

/** The values of a case: {shape, seed, n, dtype}. Integers ignore `shape` and fill their type's range. */
export function values({ shape, seed, n, dtype }) {
  const element = dtype[0] === 'f' ? shapes[shape] : dtype.endsWith('64') ? bits64 : bits32;
  const out = new types[dtype](n);
  for (let i = 0; i < n; i++) out[i] = element(seed, i);
  return out;
}

/** An Arrow validity bitmap (bit i, LSB first, set = present) with about nullPercent % nulls. */
export function validity({ seed, n, nullPercent }) {
  const out = new Uint8Array((n + 7) >> 3);
  for (let i = 0; i < n; i++) if (hash(seed, 3, i) % 100 >= nullPercent) out[i >> 3] |= 1 << (i & 7);
  return out;
}

/** Group ids in [0, groups). */
export function groupIds({ seed, n, groups }) {
  return Uint32Array.from({ length: n }, (_, i) => hash(seed, 4, i) % groups);
}

/** The 16 hex digits of a number as a double. A Float32 result is widened first. */
export function hex(x) {
  const view = new DataView(new ArrayBuffer(8));
  view.setFloat64(0, x);
  return view.getBigUint64(0).toString(16).padStart(16, '0');
}
