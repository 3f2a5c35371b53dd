// One engine's answer to one query: node peers.cjs polars|duckdb PATH sum COLUMN [KEY], or PATH q1
// DuckDB also answers PATH hash, PATH join OTHER, and PATH select LIST.

const [name, path, query, value, key] = process.argv.slice(2);
const format = /\.csv(\.gz)?$/.test(path) ? 'csv' : 'parquet';
const SALES = ['id', 'day', 'country', 'note', 'quantity', 'amount', 'ratio'];
const CUTOFF = '1998-09-02';

const peers = {
  polars() {
    const pl = require('nodejs-polars');
    const { col, lit } = pl;
    const frame = format === 'csv' ? pl.scanCSV(path) : pl.scanParquet(path);
    const queries = {
      sum: () => (key ? frame.groupBy(key).agg(col(value).sum()) : frame.select(col(value).sum())),
      q1() {
        const discounted = col('price').mul(lit(1).sub(col('discount')));
        return frame
          .filter(
            col('shipped').ltEq(
              lit(Date.parse(CUTOFF) / 86_400_000)
                .cast(pl.Int32)
                .cast(pl.Date),
            ),
          )
          .groupBy(['flag', 'status'])
          .agg(
            col('quantity').sum(),
            col('price').sum(),
            discounted.sum().alias('discounted'),
            discounted
              .mul(lit(1).add(col('tax')))
              .sum()
              .alias('charge'),
            ...['quantity', 'price', 'discount'].map((column) => col(column).mean().alias(`mean ${column}`)),
            col('tax').count().alias('rows'),
          );
      },
    };
    console.log(JSON.stringify(queries[query]().collectSync().toRecords()));
  },
  async duckdb() {
    const connection = await (await require('@duckdb/node-api').DuckDBInstance.create()).connect();
    const table = `read_${format}('${path}')`;
    const queries = {
      sum: `SELECT ${key ? `${key}, ` : ''}sum(${value}) FROM ${table} GROUP BY ALL`,
      select: `SELECT ${value} FROM '${path}' GROUP BY ALL`,
      hash: `SELECT count(*), sum(hash(${SALES})), sum(id), sum(quantity), sum(amount), sum(ratio) FROM ${table}`,
      join: `SELECT a.id IS NULL, b.id IS NULL, count(*), sum(a.amount), sum(b.amount)
        FROM ${table} a FULL OUTER JOIN read_${format}('${value}') b ON a.id = b.id
        WHERE ${SALES.map((column) => `a.${column} IS DISTINCT FROM b.${column}`).join(' OR ')} GROUP BY ALL`,
      q1: `SELECT flag, status, sum(quantity), sum(price), sum(price * (1 - discount)),
          sum(price * (1 - discount) * (1 + tax)), avg(quantity), avg(price), avg(discount), count(*)
        FROM ${table} WHERE shipped <= DATE '${CUTOFF}' GROUP BY ALL ORDER BY ALL`,
    };
    console.log(JSON.stringify((await connection.runAndReadAll(queries[query])).getRowsJson()));
  },
};

peers[name]();
