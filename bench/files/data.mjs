// The tables that files.mjs reads. DuckDB writes them, from hashes of the row number and a seed.

import { execFileSync } from 'node:child_process';
import { existsSync, renameSync } from 'node:fs';
import { resolve } from 'node:path';

/** SQL for a whole number below `count`, independent of the draws with other labels. */
const draw = (label, count) => `(hash(i, '${label}', seed) % ${count})::BIGINT`;

/** 2% of the amounts are null, and every note has a comma, so that CSV quotes it. */
const SALES = `i AS id,
  DATE '2020-01-01' + ${draw('day', 1500)}::INTEGER AS day,
  'C' || ${draw('country', 200)} AS country,
  ['a, b', 'c, d', 'e, f'][1 + ${draw('note', 3)}] AS note,
  (1 + ${draw('quantity', 50)})::INTEGER AS quantity,
  CASE WHEN ${draw('null', 50)} > 0 THEN (${draw('amount', 1e6)} / 100)::DECIMAL(9, 2) END AS amount,
  ${draw('ratio', 2 ** 53)} / ${2 ** 53} AS ratio`;

/** The columns that TPC-H's first query reads. */
const LINE_ITEMS = `['A', 'N', 'R'][1 + ${draw('flag', 3)}] AS flag,
  ['F', 'O'][1 + ${draw('status', 2)}] AS status,
  (1 + ${draw('quantity', 50)})::DOUBLE AS quantity,
  (90000 + ${draw('price', 1e7)}) / 100 AS price,
  ${draw('discount', 11)} / 100 AS discount,
  ${draw('tax', 9)} / 100 AS tax,
  DATE '1992-01-02' + ${draw('shipped', 2526)}::INTEGER AS shipped`;

const AS_DOUBLES = '* REPLACE (amount::DOUBLE AS amount)';
const WITH_FLAG = `${AS_DOUBLES}, quantity > 25 AS paid`;
const MORE_COLUMNS = Array.from({ length: 4993 }, (_, at) => `quantity + ${at} AS c${at}`).join();

/** In every 1,000 rows, one has another id and one another amount. */
const edited = (type) => `* REPLACE (CASE WHEN id % 1000 = 1 THEN -id ELSE id END AS id,
  (amount + (id % 1000 = 2)::INTEGER)::${type} AS amount)`;

/** The sales as other programs save them. A number at the end divides the rows. */
export const OTHER_SHAPES = {
  'quoted.csv': [SALES, '*', 'FORMAT csv, FORCE_QUOTE *'],
  'crlf.csv': [SALES, '*', "FORMAT csv, NEW_LINE '\\r\\n'"],
  'line-ends-in-cells.csv': [SALES, "* REPLACE (replace(note, ' ', chr(10)) AS note)", 'FORMAT csv'],
  'mostly-null.csv': [SALES, '* REPLACE (CASE WHEN quantity < 5 THEN amount END AS amount)', 'FORMAT csv'],
  'escaped-keys.csv': [SALES, `* REPLACE (country || ' "x"' AS country)`, "FORMAT csv, ESCAPE '\\'"],
  'tabs.tsv': [SALES, '*', "FORMAT csv, DELIMITER '\t'"],
  'packed.csv.gz': [SALES, '*', 'FORMAT csv, COMPRESSION gzip'],
  'small-files.csv': [SALES, '*, id // 500 AS part', 'FORMAT csv, PARTITION_BY part', 8],
  'lines.jsonl': [SALES, '*', 'FORMAT json'],
  'decimals.parquet': [SALES, '*', 'FORMAT parquet'],
  'wide-decimals.parquet': [SALES, '* REPLACE (amount::DECIMAL(38, 18) AS amount)', 'FORMAT parquet'],
  'small-groups.parquet': [SALES, AS_DOUBLES, 'FORMAT parquet, ROW_GROUP_SIZE 4096'],
  'version-2.parquet': [SALES, AS_DOUBLES, 'FORMAT parquet, PARQUET_VERSION v2'],
  'uncompressed.parquet': [SALES, AS_DOUBLES, 'FORMAT parquet, COMPRESSION uncompressed'],
  'gzip.parquet': [SALES, AS_DOUBLES, 'FORMAT parquet, COMPRESSION gzip'],
  'lz4.parquet': [SALES, AS_DOUBLES, 'FORMAT parquet, COMPRESSION lz4'],
  'folders.parquet': [SALES, AS_DOUBLES, 'FORMAT parquet, PARTITION_BY quantity'],
  'small-files.parquet': [SALES, AS_DOUBLES, 'FORMAT parquet, ROW_GROUP_SIZE 8192, ROW_GROUPS_PER_FILE 1'],
  'many-columns.parquet': [SALES, `${AS_DOUBLES}, ${MORE_COLUMNS}`, 'FORMAT parquet', 1000],
};

const FILES = {
  'sales.csv': [SALES, '*', 'FORMAT csv'],
  'sales-snappy.parquet': [SALES, AS_DOUBLES, 'FORMAT parquet, COMPRESSION snappy'],
  'sales-zstd.parquet': [SALES, AS_DOUBLES, 'FORMAT parquet, COMPRESSION zstd'],
  'edited-sales.csv': [SALES, edited('DECIMAL(9, 2)'), 'FORMAT csv'],
  'edited-sales-snappy.parquet': [SALES, edited('DOUBLE'), 'FORMAT parquet, COMPRESSION snappy'],
  'flags.csv': [SALES, WITH_FLAG, 'FORMAT csv'],
  'flags.jsonl': [SALES, WITH_FLAG, 'FORMAT json'],
  'flags.parquet': [SALES, WITH_FLAG, 'FORMAT parquet'],
  'line-items.parquet': [LINE_ITEMS, '*', 'FORMAT parquet, COMPRESSION snappy'],
  ...OTHER_SHAPES,
};

/** The path of one of the tables in `folder`, which is written unless it is there. */
export function tablePath(folder, name, { rows, seed }) {
  const path = resolve(folder, `${rows}-${seed}-${name}`);
  if (existsSync(path)) return path;
  const [columns, selection, format, fewer = 1] = FILES[name];
  const table = `SELECT ${columns} FROM range(${Math.ceil(rows / fewer)}) AS rows(i), (SELECT ${seed} AS seed)`;
  const copy = `COPY (SELECT ${selection} FROM (${table})) TO '${path.replaceAll("'", "''")}.part' (${format})`;
  // In a process of its own, because a child's peak memory starts at the size of its parent.
  const script = `require('@duckdb/node-api').DuckDBInstance.create()
    .then((instance) => instance.connect()).then((connection) => connection.run(fs.readFileSync(0, 'utf8')))`;
  execFileSync(process.execPath, ['-e', script], { input: copy, cwd: new URL('..', import.meta.url) });
  renameSync(`${path}.part`, path);
  return path;
}
