// One peer on one file: node peers.cjs reader|polars|duckdb csv|parquet PATH COLUMN...
// The engines total the first column, by the second if there is one.

const { createReadStream } = require('node:fs');

const [name, format, path, ...columns] = process.argv.slice(2);
const [value, key] = columns;

/** The command's own libraries, as fast as they go, with their rows thrown away. CSV cells stay text. */
const readers = {
  csv() {
    require('papaparse').parse(createReadStream(path, 'utf8'), {
      delimiter: ',',
      newline: '\n',
      fastMode: false,
      chunk() {},
    });
  },
  async parquet() {
    const { asyncBufferFromFile, parquetMetadataAsync, parquetRead } = await import('hyparquet');
    const { compressors } = await import('hyparquet-compressors');
    const file = await asyncBufferFromFile(path);
    const metadata = await parquetMetadataAsync(file);
    let rowStart = 0;
    for (const group of metadata.row_groups) {
      const rowEnd = rowStart + Number(group.num_rows);
      await parquetRead({ file, metadata, columns, compressors, rowStart, rowEnd, onChunk() {} });
      rowStart = rowEnd;
    }
  },
};

const peers = {
  reader: readers[format],
  polars() {
    const pl = require('nodejs-polars');
    const frame = format === 'csv' ? pl.scanCSV(path) : pl.scanParquet(path);
    const total = pl.col(value).sum();
    console.log((key ? frame.groupBy(key).agg(total) : frame.select(total)).collectSync().toRecords());
  },
  async duckdb() {
    const connection = await (await require('@duckdb/node-api').DuckDBInstance.create()).connect();
    const query = `SELECT ${key ? `${key}, ` : ''}sum(${value}) FROM read_${format}('${path}') GROUP BY ALL`;
    console.log((await connection.runAndReadAll(query)).getRows());
  },
};

peers[name]();
