// Holds the native lane for JSON Lines to the parser, on lines that are odd by design and on damaged ones.

import { isDeepStrictEqual } from 'node:util';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { configurations } from '../support/backends.mjs';
import { seededRandom } from '../support/random.mjs';
import { load, samebits } from '../support/samebits.mjs';

const { memoryBytes } = load('./dist/files/bytes.js');
const { JsonParser } = load('./dist/files/json/json-parser.js');
const { jsonSpans } = load('./dist/files/json/json-rows.js');
const { openJsonLines } = load('./dist/files/json/json-table.js');

const ROUNDS = Number(process.env.SAMEBITS_TEXT_ROUNDS ?? 120);
const native = configurations.filter(({ backend }) => backend !== 'js');
const { backend, threads } = samebits.info();
const usualSpans = { ...jsonSpans };

afterEach(() => {
  vi.restoreAllMocks();
  samebits.configure({ backend, threads });
  Object.assign(jsonSpans, usualSpans);
});

const ODD_VALUES = [
  ...'null true false 0 -0 1.234 -1.250 2E-3 1e+2 1e999 12345678901234567890 NaN -Infinity'.split(' '),
  ...['""', '" "', '"NA"', '" 7 "', '"1,5"', '"1.234"', '"$5"', '"null"', '"TRUE"', '"é\u00a0"', '"\ufffd"', '"{"'],
  ...String.raw`"\u00e9\n\"\\" "\ud800" "\u0031" "\/" "\\"`.split(' '),
  ...String.raw`"\u0000a\u0000" "\uD83D\uDE00\u20acF" "\ud83d\u0041" "\udc00\ud800" "\uFFFD" "\b\f1\r\t" "\u00a0k" "\\N"`.split(
    ' ',
  ),
  ...[
    '"\u00a0k"',
    '" \u3000k"',
    '"\u2003"',
    `"${'k'.repeat(63)}\\u07ff${'j'.repeat(70)}\\u0800"`,
    'Infinity',
    '[NaN,-Infinity]',
  ],
  ...['[{"a":1,"a":1}]', '[{"a":{"a":[{}]},"ab" : 2},{"a":3}]', '[{"é":1}]', `${'['.repeat(40)}${']'.repeat(40)}`],
  ...['[]', '[ 1 , "a]" ]', '[[1]]', '[{"a":1}]', '{}', '{ }', '{"x":1}', '{"x":null}', '{"y":{"z":"a"}}'],
];
const BAD_VALUES = [
  ...'01 -01 - 1. .5 +1 1e 1e+ 1.e1 1.5.5 nul nulll True tru falsy [1,] [,] [1} {,} {"x"} {"x":} {"x":1,}'.split(' '),
  ...String.raw`"\x" "\u12" "\u123g" "\" "a {"x":1,"x":2} 1, 1}`.split(' '),
  ...String.raw`[{"a":1,"a":2}] [{"a":{"b":1},"a":2}] [{"a":1,"\u0061":2}] [{"a"}] [{"a":}] [{a:1}] [{"a":1] [[1]`.split(
    ' ',
  ),
  ...'-NaN Na NaNa Inf -Infinit +Infinity --Infinity [{"\t":1}]'.split(' '),
  ...['"\t"', '"\0"', '"\\\0"', '', '1 2', '[1 2]', '\f1', '\u00a01'],
];
const KEYS = ['a', 'b', 'ab', 'x', 'a.x', 'é', '', '__proto__', '\\u0061', 'k'.repeat(40), `${'k'.repeat(39)}j`];
const DAMAGE = [...'"\\{}[]:,.-0e \n\r\0\xff\xc3'];

function randomLines({ pick, chance, integer, wide }, rows, oddShare) {
  const kinds = [
    [() => (1e3 * wide()).toFixed(2), ['number', 'decimal', 'text']],
    [() => pick([wide().toFixed(3), String(wide() ** 3)]), ['number', 'decimal']],
    [() => `"${integer(0, 99)}.${integer(100, 999)}"`, ['number', 'stored']],
    [() => String(integer(-99, 99_999)), ['number', 'key']],
    [() => `"${pick(['k', ' k', 'é']).repeat(pick([1, 1, 30]))}"`, ['key', 'text', 'stored']],
    [() => `"19${integer(10, 99)}-01-${integer(10, 28)}"`, ['date']],
    [() => pick(['true', 'false']), ['boolean', 'text']],
    [() => `{"x":${integer(0, 9)},"y":{"z":"a"}}`, ['text']],
  ];
  const keys = new Set(Array.from({ length: integer(1, 5) }, () => pick(KEYS.slice(0, pick([4, KEYS.length])))));
  const fields = [...keys].map((key) => [key, pick(kinds)]);
  const odd = Array.from({ length: 3 }, () => pick(ODD_VALUES));
  const [colon, comma, end] = [pick([':', ': ', ' :\t']), pick([',', ', ', ' ,']), pick(['', '', '\r', ' '])];
  const line = () => {
    const members = fields.filter(() => !chance(oddShare));
    if (chance(oddShare / 4)) members.reverse();
    if (chance(0.5 / rows)) members.push([pick(KEYS), pick(kinds)]);
    const written = members.map(([key, [draw]]) => `"${key}"${colon}${chance(oddShare) ? pick(odd) : draw()}`);
    return chance(1 / rows) ? pick(['', ' ', '\u00a0']) : `{${written.join(comma)}}${end}`;
  };
  const ways = new Map(fields.map(([key, [, readings]]) => [key, pick(readings)]));
  return {
    content: Buffer.from(Array.from({ length: rows }, line).join('\n') + pick(['', '\n'])),
    ways,
    wanted: chance(0.5) ? [] : [fields[0][0]],
    options: pick([{}, {}, { null: ['1.234', 'k'] }, { decimalMark: ',' }, { encoding: 'utf-8' }]),
  };
}

function damaged(random, content) {
  const [text, at] = [content.toString('latin1'), random.integer(content.length >> 1, content.length)];
  return Buffer.from(text.slice(0, at) + random.pick(DAMAGE) + text.slice(at + random.integer(0, 2)), 'latin1');
}

async function outcome({ content, ways = new Map(), wanted = [], options = {} }, configuration) {
  samebits.configure(configuration);
  try {
    const table = await openJsonLines(memoryBytes(content), options, wanted);
    const columns = table.columns.map(({ name }, index) => ({ index, as: ways.get(name) ?? 'stored', integers: true }));
    const batches = [];
    for await (const batch of table.batches({ columns, positions: true })) {
      const plain = batch.columns.map(({ values, ...more }) => ({ values: [...values], ...more }));
      batches.push([plain, batch.positions]);
    }
    return { columns: table.columns, batches };
  } catch (error) {
    if (error.code !== 'ERR_SAMEBITS_INPUT') throw error;
    return error.message;
  }
}

/** Gives whether the lines were read. */
async function compareLanes(lines, configuration, label) {
  const [expected, found] = [await outcome(lines, { backend: 'js' }), await outcome(lines, configuration)];
  if (!isDeepStrictEqual(found, expected)) expect(found, label).toEqual(expected);
  return typeof expected !== 'string';
}

async function compareTargets(lines, label) {
  const expected = await outcome(lines, { backend: 'js' });
  for (const configuration of native.filter(({ threads }) => threads === 1)) {
    const found = await outcome(lines, configuration);
    if (!isDeepStrictEqual(found, expected)) expect(found, label).toEqual(expected);
  }
}

describe.skipIf(native.length === 0)('the lanes give the same columns, values, lines and errors', () => {
  it.each([
    ['on odd lines', (_random, content) => content, 0.3],
    ['on damaged lines', damaged, 0.03],
  ])('%s', async (_title, change, leastShareRead) => {
    let filesRead = 0;
    for (let seed = 0; seed < ROUNDS; seed++) {
      const random = seededRandom(seed);
      const lines = randomLines(random, random.integer(100, 400), random.pick([0, 0.005, 0.2]));
      Object.assign(jsonSpans, { least: 64, most: random.integer(64, 9000) });
      const content = change(random, lines.content);
      filesRead += await compareLanes({ ...lines, content }, random.pick(native), `seed ${seed}`);
    }
    expect(filesRead).toBeGreaterThan(leastShareRead * ROUNDS);
  });

  it('on each value below known fields', async () => {
    jsonSpans.least = 256;
    // A field's first hundred values are always parsed.
    const above = '{"a":{"x":1}}\n{"a":1,"b":2}\n'.repeat(101);
    const places = ['{"a":#}', '{"a":#,"b":2}\n', '{"a":#', '{"a":1}#'];
    const lines = [...ODD_VALUES, ...BAD_VALUES].flatMap((value) =>
      places.map((place) => place.replace('#', () => value)),
    );
    for (const last of [...lines, '{"a":1,"a":2}', '{"a" 1}', '{"a":1 "b":2}', '{"b":{"x":1}}', '{"a":{"b":1}}']) {
      await compareTargets({ content: Buffer.from(above + last) }, last);
    }
  });

  it.each(['number', 'decimal', 'date', 'boolean', 'key', 'text', 'stored'])('on each value read as %s', async (as) => {
    jsonSpans.least = 256;
    const usual = { date: '"2024-01-02"', boolean: 'true' }[as] ?? '1.5';
    const above = `{"a":${usual}}\n`.repeat(101);
    for (const value of ODD_VALUES) {
      await compareTargets({ content: Buffer.from(`${above}{"a":${value}}\n`), ways: new Map([['a', as]]) }, value);
    }
  });

  it.each(native)('on many lines, of which few are parsed [$backend, $threads threads]', async (configuration) => {
    const line = (row) =>
      `{"id": ${row}, "o": {"k": "\\u00e9${row % 7}"}, ${row % 3 ? '"l": [NaN, {"a": []}]' : '"n": null'}}\n`;
    const content = Buffer.from(Array.from({ length: 6000 }, (_, row) => line(row)).join(''));
    const lines = { content, ways: new Map([['id', 'number']]) };
    jsonSpans.least = 256;
    expect(await compareLanes(lines, configuration)).toBe(true);
    const parse = vi.spyOn(JsonParser.prototype, 'fieldsOf');
    await outcome(lines, configuration);
    expect(parse.mock.calls.length).toBeLessThan(200);
  });
});
