import { readFileSync, renameSync } from 'node:fs';
import { Readable } from 'node:stream';
import * as arrow from 'apache-arrow';
import { describe, expect, it } from 'vitest';
import { fixturePath, save } from '../cli/command.mjs';
import { onEveryBackend } from '../support/backends.mjs';
import { seededRandom } from '../support/random.mjs';
import { samebits } from '../support/samebits.mjs';
import { digestOf, digestsOf, murmur, textBlock } from './record-model.mjs';
import { cellOf, diff, randomTable, record, saveCsv, verify } from './tables.mjs';

const fixture = (name) => fixturePath(`record-v2/${name}`);
const stored = JSON.parse(readFileSync(fixture('orders.json'), 'utf8'));
const COPIES = [
  'orders.csv',
  'pyarrow.parquet',
  'duckdb.parquet',
  'polars.arrow',
  'polars.jsonl',
  'polars-semicolons.csv',
  'pandas.csv',
];

const saveArrow = (columns) => save(arrow.tableToIPC(new arrow.Table(columns), 'file'));
const verdictOf = async (before, after, options) =>
  (await verify(save(after), await record(save(before), options))).verdict;

it('is modelled with the hash that the package murmurhash3js-revisited gives', () => {
  expect(textBlock('a text of more than one block')).toEqual([0x275dbdc5n, 0x6d5bedb7n, 0x4e16e63fn, 0x544653e6n]);
});

const modelled = randomTable(seededRandom(3), 2500);
const model = digestsOf(modelled);

function saveNearlyPlain(random) {
  const odd = [
    '',
    'NA',
    '007',
    '-01.5',
    '0',
    '-0.0',
    '.5',
    '5.',
    '-',
    ' 7',
    '1e3',
    '0.125',
    '2.500',
    '0.00001',
    '1.2.3',
  ];
  const long = ['0.00012345678901234567', '00.1234567890123456789', '9223372036854775808', '12345678901234567890.5'];
  const columns = {
    whole: () => random.integer(-999, 99_999_999),
    cents: () => (random.integer(-9999, 999_999) / 100).toFixed(2),
    long: () => random.wide(),
    day: () => cellOf('date', random),
    word: () => 'w'.repeat(random.integer(0, 34)),
  };
  const rows = Array.from({ length: 1500 }, (_, row) =>
    Object.values(columns).map((plain) =>
      row > 9 && random.chance(0.04) ? random.pick([...odd, ...long]) : String(plain()),
    ),
  );
  return saveCsv([Object.keys(columns), ...rows]);
}

const nearlyPlain = saveNearlyPlain(seededRandom(7));
const { backend } = samebits.info();
samebits.configure({ backend: 'js' });
const onTheFallback = await record(nearlyPlain).finally(() => samebits.configure({ backend }));

onEveryBackend('a record', () => {
  it('is the stored one, and verifies its copies', async () => {
    expect(await record(fixture('orders.csv'), { by: 'region' })).toStrictEqual(stored);
    for (const name of COPIES) expect((await verify(fixture(name), stored)).verdict, name).toBe('unchanged');
  });

  it('has the documented digests, however the rows are cut into files', async () => {
    const [header, ...rows] = modelled;
    const parts = [rows.slice(0, 1), rows.slice(1, 2300), rows.slice(2300)];
    expect(await record(saveCsv(modelled))).toMatchObject(model);
    const paths = parts.map(() => save('')).sort();
    for (const [at, path] of paths.entries()) renameSync(saveCsv([header, ...parts[at]]), path);
    expect(await record(paths)).toMatchObject(model);
  });

  it('takes a double for the decimal that it prints as', async () => {
    const random = seededRandom(4);
    const powers = Array.from({ length: 420 }, (_, at) => 2 ** (5 * at - 1074));
    const anyBits = new Float64Array(random.integers(600, BigUint64Array).buffer);
    const rounded = Array.from({ length: 600 }, () =>
      Number(`${random.integer(-999, 99_999)}e${random.integer(-25, 25)}`),
    );
    const ties = Array.from({ length: 200 }, () => random.integer(2 ** 52, 2 ** 53) * 2 ** random.integer(-4, 4));
    const x = [0.5, ...powers, ...anyBits, ...rounded, ...ties, ...random.floats(600), -0, Number.NaN, -Infinity];
    const text = await record(save(`x\n${x.join('\n')}\n`), { decimalMark: '.' });
    expect((await record(saveArrow({ x: arrow.makeVector(Float64Array.from(x)) }))).columns).toEqual(text.columns);
  });

  it('takes the doubles of everyday sizes for the decimals that they print as', async () => {
    const random = seededRandom(8);
    const draws = (draw) => Array.from({ length: 300 }, draw);
    const digits = () => random.integer(1, 10 ** random.integer(1, 15));
    const x = [
      ...Array.from({ length: 80 }, (_, at) =>
        [1, 1 - 2 ** -53, -1 - 2 ** -52].map((near) => near * 2 ** (at - 24)),
      ).flat(),
      ...Array.from({ length: 25 }, (_, at) =>
        [1, 1 - 2 ** -53, 1 + 2 ** -52].map((near) => near * Number(`1e${at - 8}`)),
      ).flat(),
      ...draws(() => random.integer(2 ** 52, 2 ** 53) * 2 ** random.integer(-74, 1)),
      ...draws(() => -random.integer(2 ** 52, 2 ** 53) * 2 ** random.integer(-4, 0)),
      ...draws(() => Number(`${random.pick(['', '-'])}${digits()}e${random.integer(-21, 3)}`)),
      ...draws(() => Math.fround(digits() / 1000)),
    ];
    const text = await record(save(`x\n${x.join('\n')}\n`), { decimalMark: '.' });
    const path = saveArrow({
      x: arrow.makeVector(Float64Array.from(x)),
      key: arrow.makeVector(new Int32Array(x.length)),
    });
    for (const by of [undefined, 'key']) expect((await record(path, { by })).columns[0]).toEqual(text.columns[0]);
  });

  it('takes runs of amounts for the decimals that they print as, up to sizes that leave no room for three places', async () => {
    const random = seededRandom(9);
    const amount = (digits) =>
      Number(
        `${random.pick(['', '-'])}${random.integer(0, 2 * 10 ** digits)}e-${digits > 13 ? 3 : random.integer(0, 3)}`,
      );
    // From 2⁴³ on, several decimals of three places round to one double.
    const runs = Array.from({ length: 16 }, (_, digits) => Array.from({ length: 128 }, () => amount(digits)));
    const x = [0.5, -0, ...runs.flat(), ...Array.from({ length: 128 }, (_, at) => 2 ** (43 + (at % 8)) + at / 8)];
    const text = await record(save(`x\n${x.map((one) => one.toExponential()).join('\n')}\n`), { decimalMark: '.' });
    expect((await record(saveArrow({ x: arrow.makeVector(Float64Array.from(x)) }))).columns).toEqual(text.columns);
  });

  it('hashes the texts of a dictionary as it does others', async () => {
    const random = seededRandom(10);
    const texts = Array.from({ length: 700 }, () => random.pick([null, '', 'NA', 'north', 'w'.repeat(40)]));
    const [plain, picked] = [new arrow.Utf8(), new arrow.Dictionary(new arrow.Utf8(), new arrow.Int32())].map((type) =>
      saveArrow({ x: arrow.vectorFromArray(texts, type) }),
    );
    for (const options of [{}, { null: ['NA'], by: 'x' }])
      expect(await record(picked, options)).toEqual(await record(plain, options));
    expect(await diff(plain, picked, { key: 'x' })).toMatchObject({ same: true });
  });

  it('reads whole columns of short numbers and dates as it reads their text', async () => {
    const random = seededRandom(6);
    const draws = (draw) => Array.from({ length: 2100 }, (_, row) => (random.chance(0.05) ? null : draw(row)));
    const short = () =>
      Number(`${random.integer(-9, 9) * random.integer(1, 10 ** random.integer(0, 10))}e-${random.integer(0, 4)}`);
    const columns = {
      short: [draws(short), new arrow.Float64()],
      nearly: [draws((row) => (row % 700 === 99 ? 0.1 + 0.2 : short())), new arrow.Float64()],
      small: [draws(() => random.uint32() | 0), new arrow.Int32()],
      large: [draws((row) => (row > 2090 ? -(2n ** 63n) : random.integers(1, BigInt64Array)[0])), new arrow.Int64()],
      day: [draws(() => new Date(random.integer(-9000, 30_000) * 86_400_000)), new arrow.DateDay()],
    };
    const textOf = (value) => (value instanceof Date ? value.toISOString() : String(value ?? ''));
    const rows = draws(() => 0).map((_, row) => Object.values(columns).map(([values]) => textOf(values[row])));
    const vectors = Object.entries(columns).map(([name, column]) => [name, arrow.vectorFromArray(...column)]);
    expect(await record(saveArrow(Object.fromEntries(vectors)))).toEqual({
      ...(await record(saveCsv([Object.keys(columns), ...rows]))),
      family: 'typed',
    });
  });

  it('reads runs of plain cells, with odd ones among them, as the fallback does', async () => {
    expect(await record(nearlyPlain)).toEqual(onTheFallback);
  });

  it('takes a Float32 for the decimal that numpy prints', async () => {
    const printed = readFileSync(fixture('singles.csv'), 'utf8');
    const x = arrow.makeVector(Float32Array.from(printed.trim().split('\n').slice(1), Number));
    expect((await record(saveArrow({ x }))).columns).toEqual((await record(save(printed))).columns);
  });

  it('catches a change to any one cell, and says where it lies', async () => {
    const random = seededRandom(5);
    for (let trial = 0; trial < 12; trial++) {
      const table = randomTable(random, random.integer(1, 90));
      const [names] = table;
      const made = await record(saveCsv(table), { by: names[0] });
      for (let change = 0; change < 5; change++) {
        const [row, at] = [random.integer(1, table.length - 1), random.integer(0, names.length - 1)];
        const was = table[row][at];
        const nudged = was.replace(/\d(?=\D*$)/, (digit) => (digit === '1' ? '2' : '1'));
        const cell = random.pick([nudged, cellOf(names[at], random), '', `${was}x`]);
        if (cell === was) continue;
        const { passed, columns, groups } = await verify(saveCsv(table.with(row, table[row].with(at, cell))), made, {
          anyOrder: true,
        });
        expect(passed).toBe(false);
        expect(columns.filter(({ status }) => status === 'changed').map(({ name }) => name)).toEqual([names[at]]);
        if (at > 0) expect(groups).toHaveLength(1);
      }
    }
  });
});

onEveryBackend("a sheet's own total", () => {
  const rows = 'k,x\na,10.25\nb,20.5\nc,30\n';

  it.each([
    ['with a label', `${rows}Total,60.75\n`, '121.5'],
    ['that does not add up', `${rows}Total,1\nd,2\n`, '63.75'],
    ['with more words', `${rows}Total north,60.75\nd,2\n`, '123.5'],
    ['with no label', `${rows},60.75\n`, '121.5'],
    ['below a word', `${rows}d,pending\nTotal,60.75\n`, '121.5'],
    ['far down', `k,x\n${'a,1\n'.repeat(600)}Subtotal,600\n${'b,1\n'.repeat(600)}`, '1800'],
  ])('is refused %s, unless it is to be kept', async (_title, text, total) => {
    const [path, clean] = [save(text), save(rows)];
    for (const call of [() => record(path), () => diff(path, clean), () => diff(clean, path)]) {
      await expect(call()).rejects.toThrow(/a total of other rows.*keepTotals/);
    }
    const kept = await record(path, { keepTotals: true });
    expect(kept.columns[1].total).toBe(total);
    expect((await verify(path, kept)).passed).toBe(true);
    expect((await diff(path, clean, { keepTotals: true })).columns[0].totalA).toBe(total);
  });

  it('can be skipped, and is still covered', async () => {
    const made = await record(save(`${rows}Total,60.75\n`), { skipFooter: 1 });
    expect(made.columns[1].total).toBe('60.75');
    expect((await verify(save(`${rows}Total,60.76\n`), made)).passed).toBe(false);
  });

  it('is only a word in a table with no numbers', async () => {
    expect((await record(save('firm,land\nShell,UK\nTotal,France\n'))).rows).toBe(2);
  });
});

onEveryBackend('what a format stores beside the values', () => {
  const lines = (...rows) => save(rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
  const typed = (values, type) =>
    saveArrow({ id: arrow.makeVector(Int32Array.of(1, 2)), x: arrow.vectorFromArray(values, type) });
  const order = (second) => lines({ id: 1, order: { tags: [1], buyer: { age: 40 } } }, { id: 2, order: second });
  const DEPTHS = ['null-order', 'null-buyer', 'null-age'];

  async function expectSame(a, b, isSame, options) {
    const label = `${a} and ${b}`;
    expect((await verify(b, await record(a, options), { anyOrder: true })).passed, label).toBe(isSame);
    expect((await diff(a, b, options)).same, label).toBe(isSame);
    const { same, onlyInA, examples } = await diff(a, b, { ...options, key: 'id' });
    expect([same, onlyInA], label).toEqual([isSame, 0]);
    for (const { changes } of examples) expect(changes[0].a, label).not.toBe(changes[0].b);
  }

  it('counts within a family of formats', async () => {
    const families = [
      ['NA', 'None', ''].map((cell) => save(`id,x\n1,2\n2,${cell}\n`)),
      ['NA\n4,', '\n4,NA'].map((cells) => save(`id,x\n1,2\n2,${cells}\n`)),
      [2, '2', null, 'NA'].map((x) => lines({ id: 1, x: 1 }, { id: 2, x })),
      [true, 'true', [1], '[1]'].map((x) => lines({ id: 1, x: 'a' }, { id: 2, x })),
      [null, {}, { buyer: {} }].map(order),
      [typed([1, 2], new arrow.Int32()), typed(['1', '2'], new arrow.Utf8())],
      ...['parquet', 'arrow'].map((format) => DEPTHS.map((name) => fixture(`${name}.${format}`))),
    ];
    for (const tables of families) for (const a of tables) for (const b of tables) await expectSame(a, b, a === b);
  });

  it('may be lost in a copy of another', async () => {
    const [words, numbers] = [save('id,x\n1,2\n2,NA\n'), typed([2, null], new arrow.Int32())];
    for (const [a, b] of [
      [words, numbers],
      [numbers, words],
      [words, save('id\tx\n1\t2\n2\t\n')],
      [words, lines({ id: 1, x: '2' }, { id: 2 })],
      [lines({ id: 1, x: 2 }, { id: 2, x: null }), lines({ id: 1, x: 2 }, { id: 2 })],
      [fixture('null-order.parquet'), order({ buyer: {} })],
      ...DEPTHS.map((name) => [fixture(`${name}.parquet`), fixture(`${name}.arrow`)]),
    ]) {
      await expectSame(a, b, true);
    }
    await expectSame(words, save('id,x\n1,2\n2,\n'), true, { null: ['NA'] });
  });

  it('has the documented digest', async () => {
    const { columns } = await record(save('k,x\na,1\n,N/A\n'));
    const hash = murmur([0n, 0n, 0n, 0n]);
    expect(columns[1].details).toEqual({ count: 1, digest: digestOf([hash, hash, hash]) });
  });
});

describe('verify', () => {
  it('names a column that it found in another letter case', async () => {
    const { passed, columns } = await verify(save('x,Y\n1,2\n'), await record(save('x,y\n1,2\n')));
    expect([passed, ...columns.map(({ foundAs }) => foundAs)]).toEqual([true, undefined, 'Y']);
  });

  it.each([
    ['1.50', '1.5'],
    ['100', '1e2'],
    ['-0.0', '0'],
    [' 7 ', '+7'],
    ['"1,234.50"', '1234.5'],
    ['(2.5)', '-2.5'],
    ['$1.50', '$ 1.5'],
    ['NA', ' na '],
    ['TRUE', 'true'],
    ['inf', 'Infinity'],
    ['2024-01-31', '2024-01-31 00:00:00'],
    ['2024-01-31T13:00:00+01:00', '2024-01-31T12:00:00.000Z'],
  ])('takes %s and %s for one value', async (before, after) => {
    expect(await verdictOf(`k,x\na,2.5\nb,${before}\nc,3.5\n`, `k,x\na,2.5\nb,${after}\nc,3.5\n`)).toBe('unchanged');
  });

  it.each([
    ['007', '7'],
    ['007', '07'],
    ['+4930123456', '4930123456'],
    ['$1.50', '€1.50'],
    ['$1.50', '1.50'],
    ['0.1', '0.10000000000000001'],
    ['9007199254740993', '9007199254740992'],
    ['1e-2000', '2e-2000'],
    ['', '0'],
    ['NaN', ''],
    ['NA', ''],
    ['', 'NULL'],
    ['N/A', 'None'],
    ['1', 'true'],
    ['5%', '6%'],
    ['1970-01-01', '0'],
    ['2024-01-31T12:00:00.0000000001Z', '2024-01-31T12:00:00Z'],
  ])('tells %s from %s', async (before, after) => {
    expect(await verdictOf(`k,x\na,2.5\nb,${before}\nc,3.5\n`, `k,x\na,2.5\nb,${after}\nc,3.5\n`)).toBe('changed');
  });

  it.each([
    ['1.10', '1.1'],
    ['NA', ''],
    ['de', 'DE'],
    ['de ', 'de'],
  ])('tells %s from %s among words', async (before, after) => {
    expect(await verdictOf(`k,x\n1,a\n2,${before}\n3,b\n`, `k,x\n1,a\n2,${after}\n3,b\n`)).toBe('changed');
  });

  it.each([
    ['two cells of a column swapped', 'x,y\n1,4\n3,2\n', 'changed'],
    ['two cells of a row swapped', 'x,y\n2,1\n3,4\n', 'changed'],
    ['the names swapped', 'y,x\n1,2\n3,4\n', 'changed'],
    ['a row twice more', 'x,y\n1,2\n3,4\n3,4\n3,4\n', 'changed'],
    ['a new column', 'x,y,z\n1,2,\n3,4,\n', 'changed'],
    ['a remark in a column with no name', 'x,y,\n1,2,\n3,4,check\n', 'changed'],
    ['a note above the header', 'In thousands\n\nx,y\n1,2\n3,4\n', 'changed'],
    ['two rows swapped', 'x,y\n3,4\n1,2\n', 'reordered'],
    ['the columns in another order and case', 'Y;x\n2;1\n4;3\n', 'unchanged'],
    ['rows with nothing in them', 'x,y\n\n1,2\n,\n3,4\n', 'unchanged'],
    ['a row of nulls', 'x,y\n1,2\n3,4\nNA,NA\n', 'changed'],
    ['spare delimiters', 'x,y,,\n1,2,,\n3,4,,\n', 'unchanged'],
    ["pandas' row numbers", ',x,y\n0,1,2\n1,3,4\n', 'unchanged'],
  ])('finds %s', async (_title, after, verdict) => {
    expect(await verdictOf('x,y\n1,2\n3,4\n', after)).toBe(verdict);
  });

  it('tells an empty text from a null where both files can', async () => {
    const made = await record(fixture('empty-first.parquet'));
    const copies = [
      fixture('empty-first.parquet'),
      save('id,note\n1,\n2,\n'),
      fixture('empty-last.parquet'),
      fixture('no-empty.parquet'),
    ];
    const results = await Promise.all(copies.map((path) => verify(path, made)));
    expect(results.map(({ passed }) => passed)).toEqual([true, true, false, false]);
  });

  it.each(['"a"', '1'])('tells an empty text from a null in JSON, below %s', async (first) => {
    const [empty, absent] = ['""', 'null'].map((cell) => save(`{"k":1,"x":${first}}\n{"k":2,"x":${cell}}\n`));
    const csv = save(`k,x\n1,${first}\n2,\n`);
    const made = await record(empty);
    for (const [copy, isSame] of [
      [empty, true],
      [csv, true],
      [absent, false],
    ]) {
      expect((await verify(copy, made)).passed).toBe(isSame);
      expect((await diff(empty, copy, { key: 'k' })).same).toBe(isSame);
    }
  });

  it.each([
    [',x\n0,5\n1,6\n2,7\n', 'unchanged'],
    ['"","x"\n"1",5\n"2",6\n"3",7\n', 'unchanged'],
    [',x\n0,5\n2,6\n1,7\n', 'changed'],
    [',x\n4,5\n5,6\n6,7\n', 'changed'],
  ])('lets a copy drop the first column of %j only if it numbers the rows', async (before, verdict) => {
    expect(await verdictOf(before, '{"x":5}\n{"x":6}\n{"x":7}\n')).toBe(verdict);
  });

  it.each([
    ['k;x;y\na;1;2\n"Total"; 1\n', 'unchanged'],
    ['k,x,y\na,1,2\nTotal,,1\n', 'changed'],
  ])('knows where the cells of a footer stand in %j', async (after, verdict) => {
    expect(await verdictOf('k,x,y\na,1,2\nTotal,1,\n', after, { skipFooter: 1 })).toBe(verdict);
  });

  it('covers skipped lines, but for a copy in a format that has none', async () => {
    const rows = 'id,note\n1,\n2,\n';
    const made = await record(save(`In euros\n\n${rows}Checked\n`), { skipFooter: 1 });
    const statusOf = async (path) => {
      const { passed, skippedLines } = await verify(path, made);
      return [passed, skippedLines];
    };
    expect(await statusOf(save(`In euros,\n\n${rows}Checked,\n`))).toEqual([true, 'unchanged']);
    expect(await statusOf(save(`In yen\n\n${rows}Checked\n`))).toEqual([false, 'changed']);
    expect(await statusOf(save(`In euros\n\n${rows}3,\n`))).toEqual([false, 'changed']);
    expect(await statusOf(save(`${rows}Checked\n`))).toEqual([false, 'changed']);
    expect(await statusOf(fixture('no-empty.parquet'))).toEqual([true, 'uncompared']);
  });

  it("reads with the record's options, unless others are given", async () => {
    const options = { delimiter: ';', decimalMark: ',', header: false, null: ['-999'] };
    const made = await record(save('a;1,234\nb;-999\n'), options);
    expect(made).toMatchObject({ options, columns: [{}, { total: '1.234', nulls: 1 }] });
    expect((await verify(save('a;1,2340\nb;\n'), JSON.stringify(made))).passed).toBe(true);
    expect((await verify(save('a,1.234\nb,\n'), made, { delimiter: ',', decimalMark: '.' })).passed).toBe(true);
  });

  it('names the groups that changed, went and came', async () => {
    const made = await record(save('g,x\na,1\nb,2\nc,3\n'), { by: ['g'] });
    const { groups } = await verify(Readable.from([Buffer.from('g,x\na,1\nb,2.5\n,3\n')]), made);
    expect(groups).toMatchObject([
      { key: ['b'], status: 'changed', recorded: { totals: { x: '2' } }, found: { totals: { x: '2.5' } } },
      { key: ['c'], status: 'missing' },
      { key: [null], status: 'new' },
    ]);
  });

  it('names what a record of some columns leaves out', async () => {
    const made = await record(save('k,x\na,1\n'), { columns: ['x'] });
    expect(await verify(save('k,x,y\nb,1,2\n'), made)).toMatchObject({
      passed: true,
      uncoveredColumns: ['k'],
      newColumns: ['y'],
    });
  });
});

it('diffs words as text, whichever table comes first', async () => {
  const typed = saveArrow({ x: arrow.vectorFromArray(['1.10', 'a', 'b', 'c', 'NA'], new arrow.Utf8()) });
  const edited = save('x\n1.1\na\nb\nc\nNone\n');
  expect([(await diff(typed, edited)).onlyInA, (await diff(edited, typed)).onlyInA]).toEqual([2, 2]);
});

describe('record', () => {
  it('shows no text, and no number that is not a total', async () => {
    const made = await record(save('Secret title\n\nname,code,x\nAlice,0042,1.25\nBob,0043,2.5\nCarol,4471,\n'));
    expect(JSON.stringify(made).replace(/[0-9a-f]{32}/g, '')).not.toMatch(/Secret|Alice|42|4471|1\.25/);
  });

  it('totals no mixed currencies', async () => {
    const { columns } = await record(save('one,two\n$1.50,$1\n$2,€2\n'));
    expect(columns.map(({ total }) => total)).toEqual(['3.5', undefined]);
  });

  it.each(['In £\n\nk,x', 'k,x in £'])(
    'refuses %j in an unknown encoding, where a change would not show',
    async (head) => {
      const [pounds, yen] = [head, head.replace('£', '¥')].map((top) =>
        save(Buffer.from(`${top}\na,1\nb,2\n`, 'latin1')),
      );
      await expect(record(pounds)).rejects.toThrow(/n \ufffd.*encoding/);
      expect((await verify(yen, await record(pounds, { encoding: 'windows-1252' }))).verdict).toBe('changed');
    },
  );

  it('refuses numbers in doubt, and bad arguments', async () => {
    await expect(record(save('k;x\na;1.200\nb;980\n'))).rejects.toThrow(/"x".*decimalMark: ','/);
    await expect(record(fixture('orders.csv'), { by: 'absent' })).rejects.toThrow('no column "absent"');
    await expect(record(fixture('orders.csv'), { columns: [] })).rejects.toThrow(RangeError);
    await expect(record(fixture('orders.csv'), { key: 'id' })).rejects.toThrow(RangeError);
    await expect(record(fixture('orders.csv'), { signal: AbortSignal.abort() })).rejects.toThrow('aborted');
    await expect(verify(fixture('orders.csv'), stored, { anyOrder: 1 })).rejects.toThrow(TypeError);
  });
});
