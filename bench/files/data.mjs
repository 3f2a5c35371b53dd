import { closeSync, openSync, writeSync } from 'node:fs';
import { random } from '../harness/data.mjs';
import { loadPeer } from '../harness/library.mjs';

const BLOCK_ROWS = 10_007;
const DISTINCT_ROWS = 100 * BLOCK_ROWS;

/** A table of sales: 2% of the amounts are null, and 5% of the notes need quotes. Past a million rows it repeats. */
export function writeCsv(path, megabytes) {
  const next = random(17);
  const line = (id) => {
    const amount = next() < 0.02 ? '' : (next() * 1e4).toFixed(2);
    return `${id},C${Math.floor(next() * 200)},${next() < 0.05 ? '"late, paid"' : 'paid'},${amount},${next() * next()}\n`;
  };
  const blocks = [];
  const file = openSync(path, 'w');
  let rows = 0;
  for (let bytes = writeSync(file, 'id,country,note,amount,ratio\n'); bytes < megabytes * 2 ** 20; rows += BLOCK_ROWS) {
    if (rows < DISTINCT_ROWS)
      blocks.push(Buffer.from(Array.from({ length: BLOCK_ROWS }, (_, row) => line(rows + row)).join('')));
    bytes += writeSync(file, blocks[(rows % DISTINCT_ROWS) / BLOCK_ROWS]);
  }
  closeSync(file);
  return { path, rows };
}

export async function writeParquet(csvPath, path, codec) {
  const connection = await (await loadPeer('@duckdb/node-api').DuckDBInstance.create()).connect();
  await connection.run(`COPY (FROM read_csv('${csvPath}')) TO '${path}' (FORMAT parquet, COMPRESSION ${codec})`);
  connection.closeSync();
  return path;
}
