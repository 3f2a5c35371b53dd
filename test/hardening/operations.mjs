// One call of every operation in every order, for the checks that all of them must pass.

import { createHash } from 'node:crypto';
import { seededRandom } from '../support/random.mjs';
import { load, samebits } from '../support/samebits.mjs';

const { ordersOf } = load('./dist/orders/table.js');
const { decimalColumn } = load('./dist/input/typed-column.js');
const { column, complex, expr, matrix, strided, where } = samebits;

const GROUPS = 37;

/** The arrays that the operations use. `newBuffer(bytes)` gives each its memory. */
export function sampleArrays(length, newBuffer = (bytes) => new ArrayBuffer(bytes)) {
  const random = seededRandom(length);
  const drawn = (Type, draw) => new Type(length).map(draw);
  const arrays = {
    x: random.floats(length),
    y: random.floats(length),
    singles: random.floats(length, Float32Array),
    shorts: random.integers(length, Int16Array),
    longs: drawn(BigInt64Array, () => BigInt(random.uint32())),
    validity: random.integers(Math.ceil(length / 8), Uint8Array),
    ids: drawn(Int32Array, () => random.integer(0, GROUPS - 1)),
    keys: drawn(Int32Array, () => random.integer(0, 999) * 2_000_003),
    mask: drawn(Uint8Array, () => random.chance(0.5)),
    out: new Float64Array(length),
  };
  for (const [name, values] of Object.entries(arrays)) {
    arrays[name] = new values.constructor(newBuffer(values.byteLength));
    arrays[name].set(values);
  }
  return arrays;
}

const rowsOf = ({ x }) => Math.floor(x.length / 24);
const INPUTS = {
  doubles: ({ x }) => x,
  singles: ({ singles }) => singles,
  shorts: ({ shorts }) => shorts,
  longs: ({ longs }) => longs,
  nulls: ({ x, validity }) => column(x, { validity, chunks: [13, x.length - 13] }),
  backwards: ({ x }) => strided(x, { offset: x.length - 1, stride: -1 }),
  formula: ({ x, y, singles }) => where(expr(x).gt(0), expr(x).mul(y).add(singles), expr(y).abs().sqrt()),
};
const table = (arrays) => matrix(arrays.x, { rows: rowsOf(arrays), cols: 23, layout: 'row-major', outerStride: 24 });
const then = (result, next) => (result instanceof Promise ? result.then(next) : next(result));

/**
 * Each is `{ name, entry, run }`. `entry` is the export that it needs, and `run(api, arrays, withOptions)` makes the
 * call through `samebits` or `samebits/promises`. `withOptions` gets the options last of all, and may change them.
 */
const catalogue = [];

function add(entry, detail, run) {
  const name = `${entry} (${detail})`;
  catalogue.push({
    name,
    entry,
    run: (api, arrays, withOptions = (options) => options) => run(api, arrays, withOptions),
  });
}

/** The default order on every input, and every order with and without nulls. */
function* variants(ordered) {
  for (const [kind, input] of Object.entries(INPUTS)) yield [kind, input, {}];
  for (const order of ordersOf(ordered))
    for (const kind of ['doubles', 'nulls']) yield [`${kind}, ${order}`, INPUTS[kind], { order }];
}

const REDUCTIONS = ['sum', 'mean', 'product', 'squaredNorm', 'norm', 'variance', 'std'];
const SEARCHES = ['min', 'max', 'argMin', 'argMax', 'count'];

for (const entry of [...REDUCTIONS, ...SEARCHES, 'cumsum']) {
  for (const [detail, input, options] of variants(entry)) {
    // The count of an input without nulls is its length, which reads nothing.
    const skip = entry === 'count' && { nan: 'skip' };
    if (skip && /shorts|longs/.test(detail)) continue;
    add(entry, detail, (api, a, using) => api[entry](input(a), using({ ...options, ...skip })));
  }
}
for (const entry of [...REDUCTIONS, ...SEARCHES]) {
  const nan = entry === 'count' ? 'skip' : undefined;
  add(entry, 'block', (api, a, using) => api[entry](table(a), using({ nan })));
  for (const axis of [0, 1]) add(entry, `axis ${axis}`, (api, a, using) => api[entry](table(a), using({ axis, nan })));
}
for (const [detail, input, options] of variants('dot'))
  add('dot', detail, (api, a, using) => api.dot(input(a), a.y, using(options)));
const cents = ({ longs, validity }) => decimalColumn(longs, { scale: 2, validity });
for (const [kind, input] of Object.entries({ ...INPUTS, cents }))
  add('sum', `${kind}, where`, (api, a, using) => api.sum(input(a), using({ where: a.mask })));
add('argMax', 'cents, where', (api, a, using) => api.argMax(cents(a), using({ where: expr(a.y).gt(0) })));
const wideDecimals = ({ x }) =>
  decimalColumn(new Uint32Array(x.buffer, 0, 4 * (x.length >> 1)), { scale: 18, words: 4 });
add('sum', 'wide decimals', (api, a, using) => api.sum(wideDecimals(a), using({})));
add('correlation', 'wide decimals', (api, a, using) => api.correlation(wideDecimals(a), wideDecimals(a), using({})));
add('max', 'wide decimals', (api, a, using) => api.max(wideDecimals(a), using({})));
add('product', 'wide decimals', (api, a, using) => api.product(wideDecimals(a), using({})));
add('cumsum', 'cents', (api, a, using) => api.cumsum(cents(a), using({})));
add('rolling', 'std of wide decimals', (api, a, using) => api.rolling(wideDecimals(a), { window: 9 }).std(using({})));
for (const p of [1, 3, Infinity]) add('norm', `p ${p}`, (api, a, using) => api.norm(a.x, using({ p })));

for (const [kind, input] of Object.entries(INPUTS)) {
  add('scan', kind, (api, a, using) => api.scan(input(a), 'add', using({})));
  add('compact', kind, (api, a, using) => api.compact(input(a), a.mask, using({})));
}
for (const step of ['add', 'mul', 'min', 'max']) {
  add('scan', `${step}, heads`, (api, a, using) => api.scan(a.x, step, using({ heads: a.mask })));
  add('scan', `${step}, out`, (api, a, using) => api.scan(a.x, step, using({ exclusive: true, out: a.out })));
}
add('cumsum', 'heads', (api, a, using) => api.cumsum(a.x, using({ heads: a.mask, out: a.out })));
for (const method of ['sum', 'max', 'count'])
  add('rolling', method, (api, a, using) => api.rolling(a.x, { window: 100 })[method](using({ out: a.out })));
add('rolling', 'mean over time', (api, a, using) =>
  api.rolling(INPUTS.nulls(a), { by: Int32Array.from(a.x.keys()), period: 50 }).mean(using({})),
);
add('rolling', 'std', (api, a, using) => api.rolling(a.shorts, { window: 9 }).std(using({})));
add('compact', 'comparison', (api, a, using) => api.compact(a.x, expr(a.y).gt(0), using({})));
add('reduce', 'doubles', (api, a, using) => api.reduce(a.x, { identity: 0, combine: Math.max }, using({})));
add('indicesOf', 'bytes', (api, a, using) => api.indicesOf(a.mask, using({})));

const GROUPINGS = {
  ids: (api, a) => api.groupBy(a.ids, { groups: GROUPS }),
  keys: (api, a) => api.groupBy(a.keys),
  'two keys': (api, a) =>
    api.groupBy(
      a.ids,
      a.longs.map((key) => key % 3n),
    ),
};
const aggregate = (grouping, method, input, options) => (api, a, using) =>
  then(GROUPINGS[grouping](api, a), (groups) => groups[method](input(a), using(options)));

for (const [detail, input, options] of variants('groupSum'))
  add('groupBy', `sum, ${detail}`, aggregate('ids', 'sum', input, options));
add('groupBy', 'cumsum', aggregate('ids', 'cumsum', INPUTS.doubles, {}));
for (const order of ordersOf('groupVariance'))
  add('groupBy', `variance, doubles, ${order}`, aggregate('ids', 'variance', INPUTS.doubles, { order }));
for (const method of ['covariance', 'correlation']) {
  add(method, 'doubles and 64-bit integers', (api, a, using) => api[method](a.x, a.longs, using({})));
  add('groupBy', method, (api, a, using) =>
    then(GROUPINGS.ids(api, a), (groups) => groups[method](a.x, a.longs, using({}))),
  );
}
// Powers lie too far apart for a total of two doubles.
const powers = ({ x }) => [1, 2, 3, 4].reduce((power) => power.mul(power), expr(x).abs().sqrt());
for (const method of ['sum', 'variance'])
  add('groupBy', `${method}, powers, exact`, aggregate('ids', method, powers, { order: 'exact' }));
for (const method of ['sum', 'mean', 'variance', 'min', 'max', 'count'])
  for (const grouping of Object.keys(GROUPINGS))
    add('groupBy', `${method} by ${grouping}`, aggregate(grouping, method, INPUTS.nulls, {}));

for (const [kind, input] of Object.entries(INPUTS)) {
  add('expr', kind, (_, a, using) =>
    expr(input(a))
      .mul(3)
      .sub(a.y)
      .evaluate(using({ out: a.out })),
  );
  add('ExactSum', kind, (_, a) => new samebits.ExactSum().add(input(a)).subtract(a.y).toBytes());
  add('GroupedExactSum', kind, (_, a) => new samebits.GroupedExactSum().add(a.ids, input(a)).toBytes());
}
add('Aggregate', 'keys and a filter', (api, a, using) => {
  const measures = { total: { sum: 'x' }, least: { min: 'x' }, ported: { mean: 'y', order: 'pandas' } };
  const totals = new api.Aggregate({ by: 'keys', where: 'mask', measures });
  return then(totals.add(a, using({})), () => totals.toBytes());
});
add('Aggregate', 'columns', (api, a, using) => {
  const totals = new api.Aggregate({ by: 'keys', measures: { total: { sum: 'x' } } });
  const columns = then(totals.add(a, using({})), () => totals.columns());
  return then(columns, ({ total }) => total);
});
add('normalize', 'out', (api, a, using) => api.normalize(a.x, using({ out: a.out })));
add('project', 'out', (api, a, using) => api.project(a.x, a.y, using({ out: a.out })));
add('axpby', 'doubles', (api, a) => api.axpby(2, a.x, 0.5, a.out.fill(1)));
add('axpby', 'singles', (api, a) => api.axpby(2, a.singles, 0.5, a.out.fill(1), { precision: 'float32' }));
add('sum', 'Float32 steps', (api, a, using) =>
  api.sum(expr(a.singles, { precision: 'float32' }).mul(a.singles).add(1), using({})),
);

const pairsOf = (parts) => complex(parts.length % 2 === 0 ? parts : parts.subarray(1));
const partsOf = (result) => then(result, ({ re, im }) => Float64Array.of(re, im));
for (const order of [undefined, 'numpy'])
  add('sum', `complex, ${order}`, (api, a, using) => partsOf(api.sum(pairsOf(a.singles), using({ order }))));
for (const order of [undefined, 'exact', 'eigen-avx2'])
  add('dot', `complex, ${order}`, (api, a, using) => partsOf(api.dot(pairsOf(a.x), pairsOf(a.y), using({ order }))));
add('product', 'complex', (api, a, using) => partsOf(api.product(pairsOf(a.x), using({}))));

export const operations = catalogue;

/** A result as text that is equal for equal bits. */
export function digest(result) {
  if (typeof result !== 'object') return Object.is(result, -0) ? '-0' : `${typeof result} ${result}`;
  const isColumn = !ArrayBuffer.isView(result);
  const rows = (isColumn ? result.values : result).slice();
  const validity = isColumn ? result.validity : undefined;
  const hash = createHash('sha1').update(validity?.subarray(0, rows.length >> 3) ?? '');
  if (rows instanceof Float64Array || rows instanceof Float32Array) {
    for (let i = 0; i < rows.length; i++)
      if (Number.isNaN(rows[i]) || (validity && !((validity[i >> 3] >> (i & 7)) & 1))) rows[i] = NaN;
  }
  return `${rows.constructor.name} ${hash.update(rows).digest('hex')}`;
}

/** The digest of what `call` gives, or the code of the error that it throws, which must be one of ours. */
export function outcomeOf(call) {
  try {
    return digest(call());
  } catch (error) {
    if (!String(error.code).startsWith('ERR_SAMEBITS_')) throw error;
    return error.code;
  }
}

/** Transfers the buffer of every array. */
export function detach(arrays) {
  const transfer = Object.values(arrays)
    .map(({ buffer }) => buffer)
    .filter(({ byteLength }) => byteLength > 0);
  structuredClone(undefined, { transfer });
}

export const resizableBuffer = (bytes) => new ArrayBuffer(bytes, { maxByteLength: bytes });

/** Cuts the resizable buffer of every array to a few bytes. */
export function shrink(arrays) {
  for (const { buffer } of Object.values(arrays)) buffer.resize(8);
}
