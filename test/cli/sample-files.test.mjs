import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { fromHex } from '../support/bits.mjs';
import { expected, json, run, samplePath, save } from './command.mjs';

const files = readdirSync(samplePath('')).filter((name) => !/\.(md|json)$/.test(name));
const sumOf = (name, ...options) => json(['sum', samplePath(name), '--column', 'value', ...options]);
const { count, nulls } = expected;

describe.concurrent('one table as real tools save it', () => {
  const record = run(['record', samplePath('polars.csv')]).then(({ stdout }) => save(stdout));

  it('has all 16 forms', () => expect(files).toHaveLength(16));

  it.each(files)("%s gives polars' sum with no option but the column", async (name) => {
    const hex = expected.sum.polars;
    expect(await sumOf(name)).toEqual({ order: 'pairwise', count, nulls, sum: fromHex(hex), hex });
  });

  it.each(files)('%s gives the exact sum of each key, through a pipe', async (name) => {
    const input = readFileSync(samplePath(name));
    const { order, groups } = await json(['sum', '-c', 'value', '--by', 'key', '--order', 'exact'], { input });
    expect(order).toBe('exact');
    expect(groups.map(({ key, hex }) => [key, hex])).toEqual(Object.entries(expected.exactByKey));
    expect(groups.reduce((total, group) => total + group.count, 0)).toBe(count);
  });

  it.each(files)('%s verifies against the record of the CSV', async (name) => {
    expect((await json(['verify', samplePath(name), await record])).verdict).toBe('unchanged');
  });

  it.each(Object.entries(expected.sum))('--order %s gives that engine’s bits', async (order, hex) => {
    expect(await sumOf('excel-semicolon.csv', '--order', order)).toMatchObject({ order, count, nulls, hex });
  });

  it('keeps record batches as chunks, unless asked not to', async () => {
    expect((await sumOf('batches.arrow', '-o', 'polars')).hex).toBe(expected['batches.arrow'].polars);
    expect((await sumOf('batches.arrow', '-o', 'polars', '--rechunk')).hex).toBe(expected.sum.polars);
  });

  it('keeps row groups as chunks, as pyarrow 25 does', async () => {
    expect((await sumOf('row-groups.parquet', '-o', 'arrow')).hex).toBe('40fef8f1d0da6b1b');
    expect((await sumOf('row-groups.parquet', '-o', 'arrow', '--rechunk')).hex).toBe(expected.sum.arrow);
  });

  it('gives the same bits on the JavaScript fallback', async () => {
    const env = { SAMEBITS_BACKEND: 'js' };
    expect((await json(['sum', samplePath('polars.csv'), '-c', 'value'], { env })).hex).toBe(expected.sum.polars);
  });
});
