import { describe, expect, it } from 'vitest';
import { fromHex } from '../support/bits.mjs';
import { load } from '../support/samebits.mjs';
import { expected, expectRefusal, fixturePath, json, run, samplePath, save } from './command.mjs';

const { explain } = load('samebits/audit');

const tenths = save('amount\n0.1\n0.2\n0.3\n');
const args = (path, column, total, ...options) => ['explain', path, '--column', column, '--total', total, ...options];
const lastLine = ({ stdout }) => stdout.trimEnd().split('\n').at(-1);

describe.concurrent('samebits explain', () => {
  it("names the engine behind a real file's total", async () => {
    const total = String(fromHex(expected.sum.pandas));
    const { verdict, exact, matches } = await json(args(samplePath('polars.parquet'), 'value', total));
    expect({ verdict, exact }).toEqual({ verdict: 'reproduced', exact: fromHex(expected.sum.exact) });
    expect(matches).toContainEqual({ order: 'pandas', value: Number(total), ulpsFromExact: 1 });
    expect(matches.filter(({ order, nulls }) => order === 'polars' && !nulls)).toEqual([]);
  });

  it("tries the file's own chunks, and takes the total as hex digits", async () => {
    const { chunks, polars } = expected['batches.arrow'];
    const { matches } = await json(args(samplePath('batches.arrow'), 'value', `0x${polars}`));
    expect(matches).toContainEqual({ order: 'polars', chunks, value: fromHex(polars), ulpsFromExact: 0 });
  });

  it('prints what the library returns', async () => {
    const printed = await json(args(fixturePath('typed-files/types-v2.parquet'), 'single', '16777216'));
    const column = load('samebits').column(Float32Array.of(16777216, 1, 0, 1, 1), { validity: Uint8Array.of(0b11011) });
    expect(printed).toEqual(explain(column, 16777216));
  });

  it('tells parsing error from summation error', async () => {
    const path = save('amount\n0.1\n0.2\n');
    const { exact, decimalTotal, matches } = await json(args(path, 'amount', '0.3'));
    expect({ exact, decimalTotal }).toEqual({ exact: 0.30000000000000004, decimalTotal: '0.3' });
    expect(matches).toEqual([{ order: 'decimal', value: 0.3, ulpsFromExact: -1 }]);
  });

  it('draws each result on a number line, and ends with one sentence', async () => {
    const result = await run(args(tenths, 'amount', '0.6000000000000001'));
    expect(result.status).toBe(0);
    expect(result.stdout).toMatch(/^as written +0\.6 /m);
    expect(result.stdout).toMatch(/^-{10}o-{10} +0 +0\.6 +exact, decimal/m);
    expect(result.stdout).toMatch(/^-{10}\|-{9}\* +\+1 +0\.6000000000000001 +pairwise, sequential/m);
    expect(result.stdout).toMatch(/^-{10}\|-{9}X +\+1 /m);
    expect(result.stdout).toMatch(/^-{10}\|-{9}> .* in Float32/m);
    expect(lastLine(result)).toMatch(/^reproduced: The reported total is reproduced by pairwise, .*\.$/);
  });

  it.each([
    ['0.5999999999999999', 'within-rounding', 'below the exact sum'],
    ['0.6000000000000002', 'inconclusive', 'cannot be ruled out'],
    ['-0.4', 'different-data', 'is 1 below the exact sum'],
    ['inf', 'different-data', 'Infinity'],
  ])('exits with 1 for %s, which is %s', async (total, verdict, words) => {
    const result = await run(args(tenths, 'amount', total));
    expect(result.status).toBe(1);
    expect(lastLine(result)).toMatch(new RegExp(`^${verdict}: .*${words}`));
  });

  it('suggests --decimals for a rounded total, and never assumes it', async () => {
    const rounded = args(samplePath('polars.csv'), 'value', '126,863.11');
    const result = await run(rounded);
    expect(result.status).toBe(1);
    expect(lastLine(result)).toContain('--decimals 2');
    expect((await json([...rounded, '--decimals', '2'])).verdict).toBe('reproduced');
  });

  it('holds a decimal column to all its digits', async () => {
    const orders = async (total, status) => {
      const { matches } = await json(args(fixturePath('typed-files/types.parquet'), 'wide', total), { status });
      return matches.map(({ order }) => order);
    };
    expect(await orders('12345678901234567888.623456788', 0)).toEqual(['exact']);
    expect(await orders('12345678901234567888.623456789', 1)).toEqual([]);
  });

  it.each([
    ['1,234', ['1234 or 1.234']],
    ['much', ['"much" is not a number']],
    ['1e-99999999', ['range']],
  ])('refuses the total %s', (total, words) => expectRefusal(args(tenths, 'amount', total), words));
});
