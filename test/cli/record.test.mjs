import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { expectRefusal, fixturePath, json, run, save } from './command.mjs';

const ROWS = ['a,1,10.5', 'b,2,', 'c,3,30.5', 'd,9007199254740993,40'];
const csv = (rows, header = 'key,units,amount') => save(`${header}\n${rows.join('\n')}\n`);

describe.concurrent('samebits record', () => {
  it('gives the counts and exact totals of each numeric column', async () => {
    expect(await json(['record', csv(ROWS)])).toMatchObject({
      format: 'samebits-record',
      version: 1,
      rows: 4,
      columns: [
        { name: 'units', count: 4, nulls: 0, total: '9007199254740999' },
        { name: 'amount', count: 3, nulls: 1, total: '81', decimalTotal: '81.0' },
      ],
      otherColumns: ['key'],
    });
  });

  it('refuses a word among numbers, rather than leave the column out', async () => {
    const path = csv(ROWS.with(0, 'a,1,ten'));
    await expectRefusal(['record', path], ['Line 2, column "amount": "ten"']);
    expect((await json(['record', path, '-c', 'units'])).otherColumns).toEqual(['key', 'amount']);
  });

  it('decides on a column at its first values, however far down', async () => {
    const path = csv([...Array(40_000).fill('1,,'), '1,word,2.5'], 'a,b,c');
    const record = await json(['record', path]);
    expect(record.columns.map(({ name, nulls }) => [name, nulls])).toEqual([
      ['a', 0],
      ['c', 40_000],
    ]);
    expect((await json(['verify', path, save(JSON.stringify(record))])).verdict).toBe('unchanged');
  });

  it('refuses a file with nothing to record', () => expectRefusal(['record', save('a,b\nx,y\n')], ['"a", "b"']));
});

describe.concurrent('samebits verify', () => {
  const record = run(['record', csv(ROWS)]).then(({ stdout }) => save(stdout));

  it.each([
    ['reversed rows', ROWS.toReversed(), 'reordered', ['reordered', 'reordered']],
    ['a changed value', ROWS.with(0, 'a,1,10.51'), 'changed', ['unchanged', 'changed']],
    ['changes that cancel', ROWS.with(0, 'a,1,11.5').with(2, 'c,3,29.5'), 'changed', ['unchanged', 'changed']],
    ['two values swapped', ROWS.with(0, 'a,1,30.5').with(2, 'c,3,10.5'), 'changed', ['unchanged', 'reordered']],
    ['a null made 0', ROWS.with(1, 'b,2,0'), 'changed', ['unchanged', 'changed']],
    ['a lost row', ROWS.slice(1), 'changed', ['changed', 'changed']],
    ['the last digit of a long integer', ROWS.with(3, 'd,9007199254740992,40'), 'changed', ['changed', 'unchanged']],
    ['digits that no double holds', ROWS.with(0, 'a,1,10.50000000000000000001'), 'changed', ['unchanged', 'changed']],
  ])('exits with 1 for %s', async (_title, rows, verdict, statuses) => {
    const result = await json(['verify', csv(rows), await record], { status: 1 });
    expect([result.verdict, result.columns.map(({ status }) => status)]).toEqual([verdict, statuses]);
  });

  it('passes the same numbers in another spelling, under columns in another order', async () => {
    const path = save('AMOUNT;Units;extra\n10,50;1;x\n;2;x\n30,5;3;x\n4e1;9007199254740993;x\n');
    expect(await json(['verify', path, await record])).toMatchObject({ verdict: 'unchanged', newColumns: ['extra'] });
  });

  it('says in words what changed', async () => {
    const { status, stdout } = await run(['verify', csv(ROWS.with(0, 'a,1,10.51'), 'key,pieces,amount'), await record]);
    expect(status).toBe(1);
    expect(stdout).toMatch(/^units +missing/m);
    expect(stdout).toMatch(/^amount +changed +total was 81\.0, is 81\.01 \(\+0\.01\)/m);
    expect(stdout).toMatch(/^pieces +new/m);
  });

  it('reads a record from a pipe, as PowerShell saves it', async () => {
    const input = Buffer.from(`\ufeff${readFileSync(await record, 'utf8')}`, 'utf16le');
    expect((await json(['verify', csv(ROWS), '-'], { input })).verdict).toBe('unchanged');
  });

  it.each([
    ['cut short', (text) => text.slice(0, 100), ['not JSON']],
    ['of another kind', () => 'null', ['not what samebits record prints']],
    ['from the future', (text) => text.replace('"version": 1', '"version": 2'), ['version 2', 'Upgrade']],
    ['with a damaged field', (text) => text.replace('"count": 3', '"count": -3'), ['columns[1].count', '-3']],
    ['with no columns', (text) => JSON.stringify({ ...JSON.parse(text), columns: [] }), ['one or more columns']],
  ])('refuses a record %s', async (_title, damage, words) => {
    await expectRefusal(['verify', csv(ROWS), save(damage(readFileSync(await record, 'utf8')))], words);
  });

  it('notices a total that was edited in the record', async () => {
    const edited = save(readFileSync(await record, 'utf8').replace('"total": "81"', '"total": "82"'));
    expect((await json(['verify', csv(ROWS), edited], { status: 1 })).verdict).toBe('changed');
  });
});

describe.concurrent('a record of format version 1', () => {
  const [ledger, record] = ['ledger.csv', 'ledger.json'].map((name) => fixturePath(`record-v1/${name}`));

  it('still verifies its file', async () => {
    expect((await json(['verify', ledger, record])).verdict).toBe('unchanged');
  });

  it('still tells that its rows were reordered', async () => {
    const [header, ...rows] = readFileSync(ledger, 'utf8').trimEnd().split('\n');
    expect((await json(['verify', csv(rows.toReversed(), header), record], { status: 1 })).verdict).toBe('reordered');
  });
});
