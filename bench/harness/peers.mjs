import { readFileSync } from 'node:fs';
import { loadPeer } from './library.mjs';
import { compileProgram, once, programPath, startProgram } from './programs.mjs';
import { DEFAULT_CONFIGURATION, digest, inProcess, plainLoop } from './timing.mjs';

// A peer is { name, start(configuration) }, where `start` loads its data and gives a contestant. Its options:
//   target     the least ratio of its time to ours: one number, or one for each standard size
//   same       it must give our bits
//   yardstick  it does less work than we do, so it is there for scale and does not count as winning

/** The target where both sides wait on the same chain of steps: equal speed, allowing for noise. */
export const TIE = 0.95;

/** The versions of the peers that have run. */
export const versions = {};

function loadAndNote(name) {
  const module = loadPeer(name);
  versions[name] ??= JSON.parse(readFileSync(new URL(`../node_modules/${name}/package.json`, import.meta.url))).version;
  return module;
}

/** Another call of our own library, configured as the row is. `less` is a call whose time is taken off. */
export const ourOwn = (name, run, { less, ...options } = {}) => ({
  name,
  ...options,
  start: (configuration = DEFAULT_CONFIGURATION) => ({
    ...inProcess(run, configuration),
    less: less && inProcess(less, configuration),
  }),
});

/** A plain JavaScript function, which may use nothing but its arguments: a fresh copy sees only these. */
export const loop = (body, args, options) => ({
  name: 'JavaScript loop',
  ...options,
  start: () => plainLoop(body, args),
});

/** A package of bench/package.json. `prepare` takes the module and gives the call to time. */
export const fromPackage = (name, prepare, options) => ({
  name,
  ...options,
  start: () => inProcess(prepare(loadAndNote(name))),
});

/** nodejs-polars. `call` takes a `Series` for each of `columns`, which may be `{ values, present }`, then the module. */
export const polars = (columns, call, options) =>
  fromPackage(
    'nodejs-polars',
    (pl) => call(...columns.map((column, index) => toSeries(pl, `column${index}`, column)), pl),
    options,
  );

function toSeries(pl, name, column) {
  if (!column.present) return pl.Series(name, column);
  const frame = pl.DataFrame([pl.Series(name, column.values), pl.Series('present', column.present).cast(pl.Bool)]);
  const withNulls = pl.when(pl.col('present')).then(pl.col(name)).otherwise(pl.lit(null));
  return frame.select(withNulls.alias(name)).getColumn(name).rechunk();
}

const duckdbConnection = once(async () => (await loadAndNote('@duckdb/node-api').DuckDBInstance.create()).connect());
const DUCKDB_TYPES = { Float64Array: 'DOUBLE', Int32Array: 'INTEGER', Array: 'VARCHAR' };
const DUCKDB_CHUNK_ROWS = 2048;

async function loadTable(connection, columns) {
  const api = loadPeer('@duckdb/node-api');
  const arrays = Object.values(columns);
  const types = arrays.map((array) => DUCKDB_TYPES[array.constructor.name]);
  await connection.run(`CREATE OR REPLACE TABLE t (${Object.keys(columns).map((name, k) => `${name} ${types[k]}`)})`);
  const appender = await connection.createAppender('t');
  for (let start = 0; start < arrays[0].length; start += DUCKDB_CHUNK_ROWS) {
    const chunk = api.DuckDBDataChunk.create(types.map((type) => api[type]));
    chunk.setColumns(arrays.map((array) => array.slice(start, start + DUCKDB_CHUNK_ROWS)));
    appender.appendDataChunk(chunk);
  }
  appender.closeSync();
}

/** DuckDB, running a prepared query on the table `t` of `columns`. The result stays in its own structures. */
export const duckdb = (columns, query, options) => ({
  name: 'DuckDB',
  ...options,
  async start() {
    const connection = await duckdbConnection();
    await loadTable(connection, columns);
    const statement = await connection.prepare(query);
    return {
      async time(calls) {
        const start = performance.now();
        for (let call = 0; call < calls; call++) await statement.run();
        return (performance.now() - start) / 1000;
      },
    };
  },
});

const python = once(() =>
  startProgram(
    process.env.PYTHON ?? 'python3',
    [programPath('numpy_peer.py')],
    'numpy was not found: pip install numpy, or name an interpreter that has it in PYTHON',
    // OpenBLAS's idle threads otherwise spin through several of the next contestant's turns.
    { OPENBLAS_THREAD_TIMEOUT: '20' },
  ),
);

/** numpy, evaluating `expression` over `arrays` after the statements of `setup`. A row can have only one. */
export const numpy = (arrays, expression, { setup = '', ...options } = {}) => ({
  name: 'numpy',
  ...options,
  async start() {
    const { ask, greeting } = await python();
    versions.numpy = greeting;
    const describe = ([name, array]) => [
      name,
      [array.constructor.name.replace('Array', '').toLowerCase(), array.length],
    ];
    const load = Object.fromEntries(Object.entries(arrays).map(describe));
    await ask(JSON.stringify({ load, setup }), ...Object.values(arrays));
    return {
      time: async (calls) => Number(await ask(JSON.stringify({ time: expression, calls }))),
      digest: () => ask(JSON.stringify({ digest: expression })),
    };
  },
});

const eigenProgram = once(() => {
  const include = process.env.EIGEN_INCLUDE ?? '/usr/include/eigen3';
  const remedy = 'it needs AVX2 and Eigen (apt install libeigen3-dev, or name its folder in EIGEN_INCLUDE)';
  const flags = ['-O2', '-DNDEBUG', '-ffp-contract=off', '-mavx2', '-isystem', include];
  return startProgram(compileProgram('eigen.cpp', flags, remedy), [], `eigen.cpp did not start: ${remedy}`);
});

/** Real Eigen, running an operation of programs/eigen.cpp. A row can have only one. */
export const eigen = (operation, { x, y = x, rows = x.length, cols = 1, outerStride = rows }, options) => ({
  name: 'Eigen',
  ...options,
  async start() {
    const { ask, greeting } = await eigenProgram();
    versions.Eigen = greeting;
    await ask(`load ${operation} ${rows} ${cols} ${outerStride}`, x, y);
    return {
      time: async (calls) => Number(await ask(`time ${calls}`)),
      digest: async () => digest(Number(await ask('result'))),
    };
  },
});
