import { convert, doubles, generate, money, random, validity, wideRange } from '../harness/data.mjs';
import { samebits } from '../harness/library.mjs';

const { column, decimals, strided } = samebits;

const drawn = (draw) => (n, seed) => generate(n, seed, draw);
const scaled = (factor) => drawn((next) => (next() + 0.5) * factor);
const spread = (decades) => drawn((next) => (next() - 0.5) * 10 ** (decades * (next() - 0.5)));
const sprinkled = (value, share) => drawn((next) => (next() < share ? value : next() * 2000 - 900));
const typed = (Type) => (n, seed) => convert(doubles(n, seed), Type);

const withPlaces = (places) => (n, seed) => {
  const next = random(seed);
  const digits = () => String(next()).slice(2, 10).padEnd(8, '0');
  return decimals(
    Array.from(money(n, seed), (amount) => amount.toFixed(2) + (digits() + digits()).slice(0, places - 2)),
  );
};

export function inChunks(length) {
  return (n, seed) => {
    const chunks = Array.from({ length: Math.ceil(n / length) }, (_, k) => Math.min(length, n - k * length));
    return column(doubles(n, seed), { chunks });
  };
}

/** By name, what makes n rows from a seed. */
export const SHAPES = {
  money,
  constant: drawn(() => 0.1),
  zeros: drawn(() => 0),
  'mostly-zeros': sprinkled(0, 0.95),
  whole: drawn((next) => Math.floor(next() * 10)),
  rising: drawn((next, row) => row + next()),
  falling: drawn((next, row) => -row - next()),
  cancelling: drawn((_, row) => (row % 2 === 0 ? 0.1 : -0.1) * (1 + ((row >> 1) % 97))),
  'far-from-0': drawn((next) => 1.7e12 + next()),
  outliers: sprinkled(1e30, 0.002),
  '20-decades': spread(20),
  '60-decades': spread(60),
  '600-decades': (n, seed) => (seed === 1 ? wideRange(n) : wideRange(n).toReversed()),
  tiny: scaled(1e-300),
  huge: scaled(1e300),
  subnormal: scaled(1e-315),
  nan: sprinkled(Number.NaN, 0.01),
  infinite: sprinkled(Infinity, 0.01),
  nulls: (n, seed) => column(doubles(n, seed), { validity: validity(n) }),
  'all-null': (n, seed) => column(doubles(n, seed), { validity: new Uint8Array(Math.ceil(n / 8)) }),
  strided: (n, seed) => strided(doubles(5 * n, seed), { stride: 5, length: n }),
  reversed: (n, seed) => strided(doubles(n, seed), { stride: -1 }),
  chunks: inChunks(301),
  Float32: typed(Float32Array),
  Int32: typed(Int32Array),
  Uint8: typed(Uint8Array),
  BigInt64: typed(BigInt64Array),
  '2-places': withPlaces(2),
  '18-places': withPlaces(18),
};
