import { powerOfTwo } from '../support/bits.mjs';
import { sameBitsEverywhere } from '../support/checks.mjs';
import { range } from '../support/lengths.mjs';
import { seededRandom } from '../support/random.mjs';
import { againstVectors, CALLS } from './support.mjs';

const FLOATS = [Float64Array, Float32Array];
const FAST_CALLS = CALLS.filter(([, { order, p }]) => order !== 'exact' && p !== 3);
const PRODUCTS = FAST_CALLS.filter(([operation]) => operation === 'product');
const OTHERS = FAST_CALLS.filter(([operation]) => operation !== 'product');
const LONG_CALLS = FAST_CALLS.filter(
  ([operation, { order = 'two-pass' }]) => operation === 'sum' || (order === 'two-pass' && operation !== 'std'),
);

const linesOf = (count, draw) => Array.from({ length: count }, draw);

sameBitsEverywhere('lines around every packet and leaf boundary', function* () {
  const random = seededRandom(1);
  for (const length of [...range(1, 41), 47, 48, 63, 64, 65, 127, 128, 129, 136, 255, 256, 257, 385, 700]) {
    for (const Type of FLOATS) {
      const count = random.pick([2, 3, 4, 5, 7, 8, 9, 16, 17, 33, 37]);
      yield* againstVectors(
        Type.name,
        linesOf(count, () => random.floats(length, Type)),
        OTHERS,
      );
      yield* againstVectors(
        Type.name,
        linesOf(count, () => random.factors(length, Type)),
        PRODUCTS,
      );
    }
  }
});

sameBitsEverywhere('several tiles, strips and threads, whole and in slices', function* () {
  const random = seededRandom(2);
  const shapes = [
    [8193, 3],
    [40_100, 2],
    [1100, 70],
    [131, 1025],
    [17, 2100],
    [3, 12_001],
  ];
  for (const [i, [length, count]] of shapes.entries()) {
    const lines = linesOf(count, () => random.floats(length, FLOATS[i % 2]));
    for (const sliced of [false, true]) yield* againstVectors(`sliced ${sliced}`, lines, LONG_CALLS, { sliced });
  }
});

sameBitsEverywhere('more lines than one batch', function* () {
  const random = seededRandom(3);
  const lines = linesOf(131_075, () => Array.from(random.floats(2, Float32Array)));
  lines[131_073] = [3e200, 4e200];
  yield* againstVectors('plain', lines, [['norm', {}]]);
  yield* againstVectors(
    'Float64Array',
    lines.map((line) => Float64Array.from(line)),
    [['std', {}]],
  );
  yield* againstVectors(
    'Float32Array',
    lines.map((line) => Float32Array.from(line)),
    [['mean', { order: 'four-accumulator' }]],
  );
});

const PALETTES = [
  [0],
  [-0],
  [0, -0],
  [NaN],
  [-0, NaN],
  [Infinity],
  [-Infinity, NaN],
  [Infinity, NaN],
  [1, 2, 2, -3],
  [1, 0.1, 0.1, 0.1, NaN],
  [0.1, 0.3, Infinity],
  [1e308, 1e308, -1e308],
  [1.1e200],
  [3 * powerOfTwo(600), 4 * powerOfTwo(600), NaN],
  [3 * powerOfTwo(-600), 4 * powerOfTwo(-600), 0],
  [1e9 + 0.1, 1e9 + 0.2, 1e9 + 0.3],
];

sameBitsEverywhere('zeros, NaN, infinities, ties and extreme scales', function* () {
  const random = seededRandom(4);
  for (const length of [1, 2, 5, 19, 150]) {
    for (const Type of [...FLOATS, Array]) {
      const palettes =
        Type === Array ? [...PALETTES, [null], ...PALETTES.map((palette) => [...palette, null])] : PALETTES;
      const lines = palettes.map((palette) => Type.from({ length }, () => random.pick(palette)));
      for (const nan of ['propagate', 'skip']) yield* againstVectors(Type.name, lines, CALLS, { nan });
    }
  }
});

sameBitsEverywhere('long plain lines with nulls', function* () {
  const random = seededRandom(5);
  for (const [length, count] of [
    [1000, 35],
    [33_000, 2],
  ]) {
    const lines = linesOf(count, () => Array.from({ length }, () => (random.chance(0.1) ? null : random.wide())));
    yield* againstVectors('nulls', lines, LONG_CALLS, { sliced: true });
  }
});

sameBitsEverywhere('integers', function* () {
  const random = seededRandom(6);
  // Engines refuse the products that would wrap.
  const calls = CALLS.filter(([operation, { order }]) => operation !== 'product' || !/polars|numpy/.test(order));
  yield* againstVectors('small factors', [Int8Array.of(-3, 0, 2), Int8Array.of(-3, 5, 7)], PRODUCTS);
  yield* againstVectors(
    'long means',
    linesOf(600, () => random.integers(3001, Int32Array)),
    [['mean', { order: 'duckdb' }]],
  );
  const types = [
    Int8Array,
    Uint8Array,
    Int16Array,
    Uint16Array,
    Int32Array,
    Uint32Array,
    BigInt64Array,
    BigUint64Array,
  ];
  for (const Type of types) {
    // Totals of 64-bit integers must fit their array.
    const draw = (length) => random.integers(length, Type).map((x) => (typeof x === 'bigint' ? (x >> 20n) * 3n : x));
    for (const [length, count] of [
      [3, 21],
      [140, 5],
    ])
      yield* againstVectors(
        Type.name,
        linesOf(count, () => draw(length)),
        calls,
      );
    const buffered = calls.filter(([operation, { order }]) => operation !== 'product' && /^numpy$|pandas/.test(order));
    if (Type === BigInt64Array)
      yield* againstVectors(
        Type.name,
        linesOf(2, () => draw(17_000)),
        buffered,
      );
  }
  const close = [
    BigInt64Array.of(2n ** 60n, 2n ** 60n + 1n, 2n ** 60n - 1n),
    BigInt64Array.of(-5n, -(2n ** 62n), 7n),
    BigInt64Array.of(2n ** 53n, 2n ** 53n + 1n, 0n),
    BigInt64Array.of(2n ** 52n, 2n ** 52n, 1n),
  ];
  yield* againstVectors('integers that share a double', close, calls);
  yield* againstVectors(
    'totals past 2⁵³',
    linesOf(2, () => new Uint32Array(2_200_001).fill(0xffffffff)),
    [['sum', {}]],
  );
});

sameBitsEverywhere('empty lines', function* () {
  for (const Type of [...FLOATS, Int32Array, Array])
    yield* againstVectors(
      Type.name,
      linesOf(3, () => new Type(0)),
      CALLS,
    );
});
