import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { fixturePath, save } from '../cli/command.mjs';
import { diff, record, verify } from './tables.mjs';

const fixture = (name) => fixturePath(`record-v2/${name}`);
const original = fixture('waits.arrow');
const verdictOf = async (recorded, copy) => (await verify(copy, await record(recorded))).verdict;

describe('a column of durations', () => {
  it.each(['waits.parquet', 'waits-polars.parquet', 'waits.csv'])('is the same in %s', async (name) => {
    expect((await diff(original, fixture(name), { key: 'id' })).same).toBe(true);
    expect((await diff(fixture(name), original)).same).toBe(true);
  });

  it.each([
    ['waits.arrow', 'waits.parquet'],
    ['waits.arrow', 'waits-polars.parquet'],
    ['waits.parquet', 'waits.arrow'],
    ['waits.parquet', 'waits.parquet'],
    ['waits.csv', 'waits.arrow'],
  ])('recorded from %s verifies %s', async (recorded, copy) => {
    expect(await verdictOf(fixture(recorded), fixture(copy))).toBe('unchanged');
  });

  it('differs from the same counts in another unit', async () => {
    const shorter = fixture('shorter-waits.parquet');
    const { changedCells, examples } = await diff(original, shorter, { key: 'id' });
    expect(changedCells).toEqual([{ name: 'wait', count: 3 }]);
    expect(examples[0].changes).toEqual([{ column: 'wait', a: 'PT90S', b: 'PT0.09S' }]);
    expect(await verdictOf(original, shorter)).toBe('changed');
  });

  it('is not given the unit of the first of several files', async () => {
    const [inSeconds, mixed] = [
      ['waits.arrow', 'waits.arrow'],
      ['waits.parquet', 'shorter-waits.parquet'],
    ].map((names) => names.map((name) => save(readFileSync(fixture(name)))));
    expect((await diff(inSeconds, mixed)).same).toBe(false);
  });

  it('is recorded as its own format is read', async () => {
    expect((await record(original)).columns[1]).toMatchObject({ as: 'text', count: 3 });
    expect((await record(fixture('waits.parquet'))).columns[1]).toMatchObject({ total: String(2 ** 40 + 89) });
  });
});
