import { gzipSync } from 'node:zlib';
import { expect, it, onTestFinished, vi } from 'vitest';
import { save } from '../cli/command.mjs';
import { jsonOf, refusalOf } from '../cli/in-process.mjs';
import { seededRandom } from '../support/random.mjs';
import { columnsOf, readTable, streamOf } from './folders.mjs';

const lines = (...rows) => save(rows.join('\n'));

it('reads nested, missing and null fields, and keeps lists as JSON', async () => {
  const text = [
    '{"id":"007","order":{"amount":1.234,"tags":[1.10,"a"]},"paid":true}',
    '',
    '{"order":null,"id":"12"}',
    '{"order":{"amount":-2e3},"__proto__":"p"}',
  ].join('\r\n');
  const columns = {
    id: ['007', '12', null],
    'order.amount': [1.234, null, -2000],
    'order.tags': ['[1.10,"a"]', null, null],
    paid: [true, null, null],
    ['__proto__']: [null, null, 'p'],
  };
  for (const bytes of [text, gzipSync(text), `\ufeff${text}`, Buffer.from(`\ufeff${text}`, 'utf16le')]) {
    expect(await columnsOf(save(bytes))).toEqual(columns);
  }
});

it('keeps the digits of numbers', async () => {
  const path = lines('{"id":9007199254740993,"x":0.10000000000000000001}', '{"id":2,"x":"0.20"}');
  expect((await jsonOf('sum', path, '-c', 'id')).sum).toBe('9007199254740995');
  expect((await jsonOf('sum', path, '-c', 'x', '-o', 'decimal')).sum).toBe('0.30000000000000000001');
});

it('finds a field however far down it first appears', async () => {
  const path = lines(...Array(20_000).fill('{"a":1}'), '{"a":1,"fee":2.5}');
  expect(await jsonOf('sum', path, '-c', 'fee')).toMatchObject({ sum: 2.5, count: 1, nulls: 20_000 });
  expect(Object.keys(await columnsOf(path))).toEqual(['a', 'fee']);
});

it('finds a value far down in a field that has so far been null or an object', async () => {
  const usual = '{"a":null,"x":1,"y":2}';
  const path = lines(usual, '{"a":{"b":1}}', ' '.repeat(1 << 16), usual.replace('null', '5'));
  expect((await columnsOf(path, { types: { a: 'text' } })).a).toEqual([null, '{"b":1}', '5']);
});

it('refuses a field that first appears too far down a stream to be a column', async () => {
  const stream = streamOf(`{"a":1}${' '.repeat(10_000)}\n`.repeat(1200), '{"fee":1}\n');
  await expect(columnsOf(stream)).rejects.toMatchObject({ line: 1201, column: 'fee' });
});

it.each([
  ['a line that is cut short', '{"a":2', /Line 2: Cannot read the line as one JSON object/],
  ['a line that is no object', '[2]', /Line 2: .*another kind of value/],
  ['a field with two values', '{"a":2,"a":3}', /Line 2: .*Duplicate key/],
  ['two fields with one name', '{"b.c":2,"b":{"c":3}}', /Line 2: .*two fields called b\.c/],
  ['an object in place of a number', '{"a":{"value":2}}', /Line 2, column "a": .*not a number/],
  ['nesting without end', '{"b":'.repeat(100_000), /Line 2: Cannot read/],
])('refuses %s', async (_title, second, message) => {
  expect(await refusalOf('sum', lines('{"a":1}', second), '-c', 'a')).toMatch(message);
});

it('names a comment as the fault, and does not take the file for CSV', async () => {
  expect(await refusalOf('sum', lines('// export', '{"a":1}'), '-c', 'a')).toMatch(/Line 1: Cannot read the line as/);
});

it('says what to do with a JSON array', async () => {
  expect(await refusalOf('sum', save('[\n  {\n    "a": 1\n  }\n]'), '-c', 'a')).toMatch(/JSON array/);
});

it('reads the NaN and infinities that Python writes, and leaves them alone in strings', async () => {
  const path = lines('{"x": NaN, "s": "\\" NaN"}', '{"x": -Infinity, "s": "Infinity!"}', '{"x": 1.5, "s": "a"}');
  expect(await columnsOf(path)).toEqual({ x: [NaN, -Infinity, 1.5], s: ['" NaN', 'Infinity!', 'a'] });
});

it('prefers a field with the exact name, however late it comes', async () => {
  const path = save(`${'{"Amount":1}\n'.repeat(10_000)}{"amount":5}\n`);
  expect((await jsonOf('sum', path, '-c', 'amount')).sum).toBe(5);
});

it('hears an abort while it looks for fields', async () => {
  // A second passes between any two looks at the clock, so a turn is due however fast the lines are read.
  let now = 0;
  const clock = vi.spyOn(Date, 'now').mockImplementation(() => 1000 * now++);
  onTestFinished(() => clock.mockRestore());
  const stop = new AbortController();
  setImmediate(() => stop.abort());
  const path = save(`${'{"a":1}\n'.repeat(200_000)}not JSON\n`);
  await expect(columnsOf(path, { signal: stop.signal })).rejects.toMatchObject({ name: 'AbortError' });
});

it('never takes the point of a number for thousands', async () => {
  expect(await refusalOf('sum', save(`${'{"x":"1,5"}\n'.repeat(200)}{"x":1.234}\n`), '-c', 'x')).toContain('Line 201');
});

it('reads a line far down, where the fields are known, as it reads it near the top', async () => {
  const random = seededRandom(11);
  const usual = '{"a":1.5,"s":"x","o":{"b":2,"t":true},"list":[1,"a"],"p.q":null}';
  const values = [
    ...['-0', '1.10', '12345678901234567890', '2E-3', '01', '1.', '+1', 'NaN', 'null', 'false', 'nul', '""', '"7"'],
    ...[
      '"\\u00e9\\n\\"\\\\"',
      '"\\x"',
      '"\\u12"',
      '"\t"',
      '"é',
      '[]',
      '[1,]',
      '[[1]]',
      '{}',
      '{"b":3}',
      '1,',
      '1,"a":2',
    ],
  ];
  const outcome = (text) =>
    columnsOf(save(text), { columns: ['a', 's', 'o.b'], types: { a: 'text', s: 'text', 'o.b': 'text' } }).then(
      (columns) => Object.values(columns).map((cells) => cells.at(-1)),
      (error) => error.reason,
    );
  const padding = ' '.repeat(1 << 16);
  for (let round = 0; round < 250; round++) {
    const place = random.pick([/1\.5/, /"x"/, /\{"b".*?\}/, /2/, /true/, /\[.*\]/, /null/]);
    const changed = usual.replace(place, () => values[round % values.length]);
    const line = random.pick([changed, changed.replaceAll(/[:,]/g, '$& '), changed.replace(/"s":.*?,/, '')]);
    expect(await outcome(`${usual}\n${padding}\n${line}\n`), line).toEqual(await outcome(`${usual}\n${line}\n`));
  }
});

it('reads numbers and keys in every piece of a batch, and names the first bad line', async () => {
  const written = ['1.234', '"2.5"', 'null', '-7e-2', '0.30000000000000004', '""', '" NA "', '"1,234.5"'];
  const values = [1.234, 2.5, null, -0.07, 0.30000000000000004, null, null, 1234.5];
  const keys = ['a', 'é', null, '😀'];
  const length = 25_000;
  const repeated = (cells) => Array.from({ length }, (_, row) => cells[row % cells.length]);
  const rows = repeated(written.map((x, at) => `{"k":${JSON.stringify(keys[at % keys.length])},"x":${x}}`));
  expect(await columnsOf(lines(...rows), { types: { k: 'text', x: 'number' } })).toEqual({
    k: repeated(keys),
    x: repeated(values),
  });
  const damaged = rows.with(5000, '{"x":"many"}').with(12_000, '{');
  expect(await refusalOf('sum', lines(...damaged), '-c', 'x')).toContain('Line 5001');
});

it('keeps batches short when short lines share many fields', async () => {
  const [length, fields] = [20_000, 200];
  const rows = Array.from({ length }, (_, row) => `{"f${row % fields}":1}`);
  const lengths = [];
  for await (const batch of readTable(lines(...rows))) lengths.push(batch.f0.length);
  expect(lengths.reduce((a, b) => a + b)).toBe(length);
  expect(Math.max(...lengths)).toBeLessThan(length * 0.6);
});
