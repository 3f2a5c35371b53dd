// Holds the native lane to the JavaScript one, on tables that are odd by design and on damaged ones.

import { isDeepStrictEqual } from 'node:util';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { configurations } from '../../support/backends.mjs';
import { seededRandom } from '../../support/random.mjs';
import { load, samebits } from '../../support/samebits.mjs';
import { read, sources } from './support.mjs';

const { stretches } = load('./dist/files/text/row-stream.js');
const { NumberReader } = load('./dist/files/text/number-reader.js');
const { StringReader } = load('./dist/files/text/string-reader.js');
const { RunningTotal } = load('./dist/kernels/js/text.js');
const { addUntilNearKernel } = load('./dist/kernels/native/text.js');
const { PlainRows } = load('./dist/files/text/plain-rows.js');

const ROUNDS = Number(process.env.SAMEBITS_TEXT_ROUNDS ?? 150);
const native = configurations.filter(({ backend }) => backend !== 'js');
const { backend, threads } = samebits.info();
const usualStretch = { ...stretches.plain };

afterEach(() => {
  vi.restoreAllMocks();
  samebits.configure({ backend, threads });
  Object.assign(stretches.plain, usualStretch);
});

const ODD_NUMBERS = [
  '',
  'NA',
  'na',
  ' 7 ',
  '+.5',
  '-0',
  '1e5',
  '2.5E-3',
  '$5',
  'NaN',
  '(3)',
  '1 234',
  '12345678901234567890',
];
const ODD_TEXT = [
  '',
  ' ',
  ' pad ',
  'é\u00a0',
  '\u3000x',
  '日本',
  'a"b',
  '5"',
  '"Big" box',
  '{"a": "b\\c"}',
  ' "late" ',
  '""',
  'x\ny',
  'x\r\n\r\ny',
  'a,b;c\td|',
  'Totals up',
  'C:\\',
];
const ODD_TIMES = [
  '',
  'NULL',
  '2024-02-29 23:59:59',
  '2024-01-01T00:00:00.25-03:30',
  '2024/1/2',
  '2024/01/02',
  '2024.01.02',
  '0000-01-01',
];
const DAMAGE = [
  '"',
  '""',
  '\\"',
  '\n',
  '\r',
  '\r\n',
  ',',
  ';',
  '\t',
  ' ',
  '\0',
  '\0\0',
  '.',
  'e',
  '-',
  '9',
  '\xff',
  '\xc3',
];

/** Numbers as a spreadsheet shows them, in one currency. Odd ones have any of its parts in any order. */
function amountDrawer({ pick, chance, integer }, mark, oddShare) {
  const otherMark = mark === '.' ? ',' : '.';
  const gap = pick([otherMark, otherMark, otherMark, ' ', "'", '\u00a0', '\u202f', '\u2019']);
  const currency = pick(['', '$', '€', 'kr', 'EUR']);
  const forms = [
    '#',
    '¤#',
    '¤ #',
    '# ¤',
    '#\u00a0¤',
    '-¤#',
    '¤-#',
    '(¤#)',
    ' ¤ (#) ',
    '#- ¤',
    '\u2212#\u202f¤',
    '¤ -',
    '- ¤',
  ];
  const usual = [pick(forms.slice(0, -2)), pick(currency ? forms : ['#'])];
  const [places, most] = [pick([[2], [0], [0, 3], [0, 0, 0, 2], [3]]), pick([6, 6, 12, 16])];
  const groups = pick([/\B(?=(\d{3})+$)/g, /\B(?=(\d{2})*\d{3}$)/g]);
  const parts = ['#', '#', '¤', '-', '\u2212', '(', ')', ' ', '\u00a0', gap, mark, '0', '12', '345', '£'];
  return () => {
    const whole = String(integer(0, 10 ** Math.min(15, integer(1, most)))).replace(groups, gap);
    const fraction = String(integer(1000, 1999)).slice(1, 1 + pick(places));
    const form = chance(oddShare / 8) ? Array.from({ length: integer(1, 5) }, () => pick(parts)).join('') : pick(usual);
    return form.replaceAll('#', fraction ? whole + mark + fraction : whole).replaceAll('¤', () => currency);
  };
}

function randomTable(random, rows, oddShare) {
  const { pick, chance, integer } = random;
  const [delimiter, newline] = [pick([',', ',', ';', '\t', '|']), pick(['\n', '\n', '\r\n', '\r'])];
  const mark = delimiter !== ',' && chance(0.4) ? ',' : '.';
  const number = (draw) => () => (chance(oddShare) ? pick(ODD_NUMBERS) : draw()).replace('.', mark);
  const kinds = [
    [amountDrawer(random, mark, oddShare), ['number', 'decimal', { as: 'number', integers: true }]],
    [number(() => (1e3 * random.wide()).toFixed(2)), ['number', 'decimal', 'text']],
    [number(() => String(integer(-99_999, 999_999) / pick([1, 10, 100, 1e4]))), ['number']],
    [number(() => random.wide().toFixed(3)), ['number', 'decimal']],
    [number(() => String(random.wide() ** 3)), ['number', 'decimal']],
    [number(() => String(integer(-99, 99_999))), [{ as: 'number', integers: true }, 'key']],
    [() => (chance(oddShare) ? pick(ODD_TEXT) : `k${integer(0, 50)}`.repeat(pick([1, 1, 30]))), ['key', 'text']],
    [
      () => (chance(oddShare) ? pick(ODD_TIMES) : `19${integer(10, 99)}-0${integer(1, 9)}-${integer(10, 28)}`),
      ['date'],
    ],
  ];
  const columns = Array.from({ length: pick([1, 2, 3, 7]) }, () => pick(kinds));
  const quotesAll = chance(0.2);
  const needsQuotes = chance(0.3) ? /^"|[\r\n]/ : /["\r\n]/;
  const blankShare = chance(0.15) ? 0.9 : oddShare / 8;
  const quoting = random.pick(['doubled', 'doubled', 'escaped', ...(delimiter === '\t' ? ['none', 'none'] : [])]);
  const quoted = (cell) =>
    `"${cell.replace(/["\\]/g, quoting === 'escaped' ? '\\$&' : (sign) => sign.replace('"', '""'))}"`;
  const written = (cell) => {
    if (quoting === 'none' && !/[\t\r\n]/.test(cell)) return cell;
    return quotesAll || needsQuotes.test(cell) || cell.includes(delimiter) ? quoted(cell) : cell;
  };
  const names = columns.map((_, at) => `c${at}`);
  const spares = () => delimiter.repeat(integer(0, 2));
  const [afterHeader, afterRows] = chance(0.7) ? ['', ['']] : [spares(), pick([[spares()], [spares(), spares()]])];
  const lines = [names.join(delimiter) + afterHeader];
  for (let row = 0; row < rows; row++) {
    const cells = columns.map(([draw]) => draw());
    if (chance(blankShare)) lines.push(pick(['', '', ' ', '""', delimiter.repeat(cells.length - 1)]));
    if (chance(0.05 / rows)) lines.push(lines[0]);
    if (chance(0.05 / rows)) cells[integer(0, cells.length - 1)] = pick(['Total', ' sum: ', '\u00a0SUBTOTAL', '合計']);
    lines.push(cells.map(written).join(delimiter) + pick(afterRows));
  }
  const readings = columns.flatMap(([, ways], at) => (chance(0.7) ? [[names[at], pick(ways)]] : []));
  const options = pick([{}, {}, {}, { skipFooter: 2 }, { null: ['7', 'k1'] }, { escape: '\\' }, { keepTotals: true }]);
  return {
    content: Buffer.from(lines.join(newline) + pick([newline, ''])),
    readings: Object.fromEntries(readings),
    options: { ...options, delimiter },
  };
}

function damaged(random, content) {
  let text = content.toString('latin1');
  for (let count = random.integer(1, 3); count > 0; count--) {
    const at = random.integer(20, text.length);
    text = text.slice(0, at) + (random.chance(0.8) ? random.pick(DAMAGE) : '') + text.slice(at + random.integer(0, 2));
  }
  return Buffer.from(text, 'latin1');
}

async function outcome({ content, readings, options }, configuration, from) {
  samebits.configure(configuration);
  try {
    const { batches, ends, ...result } = await read(content, readings, { ...options, from });
    // Where a blank line ends is only estimated.
    return result.names.length === 1 ? result : { ...result, ends };
  } catch (error) {
    if (error.code !== 'ERR_SAMEBITS_INPUT' && !error.message.startsWith('No such column')) throw error;
    return error.message;
  }
}

/** Gives whether the table was read. */
async function compareLanes(random, table, label) {
  const expected = await outcome(table, { backend: 'js' }, 'memory');
  const found = await outcome(table, random.pick(native), random.pick(Object.keys(sources)));
  if (!isDeepStrictEqual(found, expected)) expect(found, label).toEqual(expected);
  return typeof expected !== 'string';
}

describe.skipIf(native.length === 0)('the lanes give the same values, lines and errors', () => {
  it.each([
    ['on odd tables', (_random, content) => content, 0.5],
    ['on damaged tables', damaged, 0.1],
  ])('%s', async (_title, change, leastShareRead) => {
    let tablesRead = 0;
    for (let seed = 0; seed < ROUNDS; seed++) {
      const random = seededRandom(seed);
      const table = randomTable(random, random.integer(20, 300), random.pick([0, 0.01, 0.2]));
      if (random.chance(0.7)) Object.assign(stretches.plain, { least: 512, most: random.integer(512, 9000) });
      tablesRead += await compareLanes(random, { ...table, content: change(random, table.content) }, `seed ${seed}`);
    }
    expect(tablesRead).toBeGreaterThan(leastShareRead * ROUNDS);
  });

  it('on columns of amounts, and on whether their doubts are borne out', async () => {
    let tablesRead = 0;
    for (let seed = 0; seed < 3 * ROUNDS; seed++) {
      const random = seededRandom(seed);
      const [delimiter, mark] = [random.pick([',', ';', '\t']), random.pick(['.', ','])];
      const draw = amountDrawer(random, mark, random.pick([0, 0.3]));
      // The last rows may be left to JavaScript, so they are kept from settling anything.
      const cells = [...Array.from({ length: random.pick([2, 4, 30]) }, draw), ...Array(20).fill('')];
      const content = `key${delimiter}value\n${cells.map((cell) => `k${delimiter}"${cell}"\n`).join('')}`;
      const table = { content, readings: { value: random.pick(['number', 'decimal']) }, options: {} };
      tablesRead += await compareLanes(random, table, `seed ${seed}`);
    }
    expect(tablesRead).toBeGreaterThan(ROUNDS);
  });

  it('on cells made of quotes and backslashes', async () => {
    let tablesRead = 0;
    for (let seed = 0; seed < 4 * ROUNDS; seed++) {
      const random = seededRandom(seed);
      const { pick, integer } = random;
      const [delimiter, newline] = [pick([',', '\t']), pick(['\n', '\r\n'])];
      const pieces = ['"', '"', '"', '\\"', '\\"', '""', '\\', 'a', 'a', 'é', ' ', '\u00a0', delimiter, newline];
      const cell = () => Array.from({ length: integer(0, 4) }, () => pick(pieces)).join('');
      const odd = () => pick([cell(), `"${cell()}"`, `"\\"a${cell()}"`, 'x']);
      const rows = [
        ['a', 'b'],
        ['x', 'y'],
        [pick(['x', '5"', '"\\"a"']), 'y'],
        [odd(), odd()],
        ['x', odd()],
      ];
      const content = [...rows, ...Array(15).fill(['x', 'y'])].map((row) => row.join(delimiter) + newline).join('');
      const options = { delimiter, headerLine: 1, ...pick([{}, {}, {}, { escape: '\\' }, { quote: '"' }]) };
      const table = { content, readings: { a: 'text', b: pick(['text', 'key']) }, options };
      tablesRead += await compareLanes(random, table, `seed ${seed}: ${JSON.stringify(content)}`);
    }
    expect(tablesRead).toBeGreaterThan(ROUNDS);
  });

  const AMOUNTS =
    "1,23 1,2345 1234,567 0,123 1,234,56 1,23,456,789 1,2,345 1,234'567 $$1 $1$ -(1) -1- (1 $ --$ 1,234.5.5";
  it.each([
    ...AMOUNTS.split(' ').map((cell) => ['a;b', '$1,234.50;y', `${cell};y`, 'number']),
    ['a\tb', '5"\ty', '"x" \ty', 'text'],
    ['a\tb', '5"\ty', '"x"\u00a0\ty', 'text'],
    ['a,b', '5",y', '"x\\" ,y', 'text'],
    ['a,b', '5",y', '"x\nx\\"x",y', 'text'],
    ['a,b', 'x,y\n', 'x,y,z', 'text'],
    ['a,b,,', 'x,y,,\n', '1,2,345,', 'text'],
    ['a', 'x,', '', 'text'],
    ['a,,', 'x\r\nx,,\r', 'x\r,\r', 'text'],
    ['a,b,,', 'x,y\nx,y,,', 'x,y,z', 'text'],
    ['a,b,,', 'x,y\nx,y,,', 'x', 'text'],
    ['a,b,,', 'x,y\nx,y,,', 'x,y,,,', 'text'],
  ])('below %j and rows of %j, on the row %j', async (header, usual, odd, reading) => {
    const rows = Array(20).fill(usual);
    const content = [header, ...rows, odd, ...rows, ''].join('\n');
    const options = { headerLine: 1, delimiter: /[;\t]/.exec(header)?.[0] ?? ',' };
    await compareLanes(seededRandom(0), { content, readings: { a: reading }, options });
  });

  it('on the footer that they advise below a total', async () => {
    for (const [notes, footer] of [[0, 1], [11, 12], [12]]) {
      const content = `key,value\n${'a,1.25\n'.repeat(21)}All in total,26.25\n${'note,\n'.repeat(notes)}`;
      for (const configuration of configurations) {
        const message = await outcome({ content, readings: { value: 'number' } }, configuration, 'memory');
        expect(message).toMatch(footer ? `--skip-footer ${footer} ` : 'remove it');
      }
    }
  });

  it('on tables of many blocks', async () => {
    for (let seed = 0; seed < ROUNDS / 40; seed++) {
      const random = seededRandom(1000 + seed);
      await compareLanes(random, randomTable(random, 12_000, random.pick([0, 0.0005])), `seed ${seed}`);
    }
  });
});

describe.skipIf(native.length === 0)('numbers that are read as words', () => {
  const random = seededRandom(5);
  const digits = (count) => Array.from({ length: count }, () => random.integer(0, 9)).join('');
  function shapesUpTo(most) {
    const shapes = [];
    for (let whole = 0; whole <= most; whole++) {
      for (let places = whole === 0 ? 1 : -1; whole + places <= most; places++) {
        for (const sign of ['', '-', '+']) shapes.push(sign + digits(whole) + (places < 0 ? '' : `.${digits(places)}`));
      }
    }
    return shapes;
  }
  /** Halfway between two doubles, and one in the last place to either side. */
  const ties = Array.from({ length: 300 }, () => {
    const places = random.integer(1, 7);
    const middle = (2n ** 53n + 2n * BigInt(digits(15)) + 1n) * 5n ** BigInt(places);
    return [-1n, 0n, 1n].map((off) => String(middle + off).replace(new RegExp(`\\d{${places}}$`), '.$&'));
  }).flat();
  const [SHORT, LONG] = ['1.25', '0.30000000000000004'];
  const among = (cells, usual) => cells.flatMap((cell) => [cell, ...Array(10).fill(usual)]);
  // Cells too near the start of the text are not read as words, and nor are those below them.
  const key = 'k'.repeat(24);
  const table = (cells, newline) => ['key,value', ...cells.map((cell) => `${key},${cell}`), ''].join(newline);

  it.each(native)('are the nearest doubles in every shape [$backend, $threads threads]', async (configuration) => {
    samebits.configure(configuration);
    const edges = [
      '0',
      '-0',
      '-0.00',
      '99999999',
      '-.9999999',
      ' 1',
      '1e2',
      `-0.${'0'.repeat(20)}`,
      `9.${'9'.repeat(22)}`,
    ];
    for (const [cells, newline] of [
      [among([...shapesUpTo(9), ...edges], SHORT), '\n'],
      [among([...shapesUpTo(9), ...edges], SHORT), '\r\n'],
      [among([...shapesUpTo(25), ...ties, ...edges], LONG), '\r\n'],
      [Array.from({ length: 5000 }, () => `${digits(random.integer(1, 8))}.${digits(random.integer(8, 15))}`), '\n'],
    ]) {
      const { value } = (await read(table(cells, newline), { value: 'number' }, { keepTotals: true })).columns;
      expect(cells.filter((cell, row) => !Object.is(value[row], Number(cell)))).toEqual([]);
    }
  });

  it.each(native)('are the same decimals in every shape [$backend, $threads threads]', async (configuration) => {
    for (const most of [3, 9]) {
      const decimals = { content: table(among(shapesUpTo(most), SHORT), '\n'), readings: { value: 'decimal' } };
      const expected = await outcome(decimals, { backend: 'js' }, 'memory');
      expect(expected.columns.value.length).toBeGreaterThan(5 * 64);
      expect(await outcome(decimals, configuration, 'memory')).toEqual(expected);
    }
  });

  it.each([
    ...['.', '-.', '--1', '1-2', '1.2.5', '1..', '1:5', '1/5', '1\u00b05'].flatMap((cell) => [
      [cell, SHORT],
      [cell, LONG],
    ]),
    ...['1.23456789.5', '1.2345678901234567.5', '1:23456789', '1-2345678901234567.5'].map((cell) => [cell, LONG]),
  ])('do not include %s among %s', async (cell, usual) => {
    const content = table(among([...Array(10).fill('7'), cell, ...Array(10).fill('7')], usual), '\n');
    await expect(read(content, { value: 'number' })).rejects.toThrow(/Line 112/);
  });
});

describe.skipIf(native.length === 0)('the watch for totals', () => {
  const random = seededRandom(7);
  const values = new Float64Array(5000);
  for (let row = 0, sum = 0; row < values.length; sum += values[row++]) {
    values[row] = row % 701 === 700 ? sum : random.integer(1, 100) / 7 + (row === 0 ? 50 : 0);
  }
  function watch(batchRows) {
    const [total, near] = [new RunningTotal(), []];
    for (let row = 0; row < values.length; ) {
      const end = Math.min(row + batchRows, values.length);
      row = addUntilNearKernel(values.length)(values, row, end, 0.005, total);
      if (row === end) continue;
      near.push([row, total.value]);
      total.add(values[row++]);
    }
    return { near, total };
  }

  it.each(native)('has the same bits in any batches [$backend, $threads threads]', (configuration) => {
    samebits.configure({ backend: 'js' });
    const expected = watch(values.length);
    expect(expected.near.map(([row]) => row)).toEqual([700, 1401, 2102, 2803, 3504, 4205, 4906]);
    samebits.configure(configuration);
    for (const batchRows of [7, 100, 5000]) expect(watch(batchRows)).toEqual(expected);
  });
});

describe.skipIf(native.length === 0)('rows stay in the fast lane', () => {
  /** Reads a table, and counts the rows that the kernels split. */
  async function plainRowsOf(content, readings) {
    const { positions } = PlainRows.prototype;
    let plain = 0;
    PlainRows.prototype.positions = function counted() {
      plain += this.length;
      return positions.call(this);
    };
    try {
      return { ...(await read(content, readings, { from: 'file' })), plain };
    } finally {
      PlainRows.prototype.positions = positions;
    }
  }

  it.each(native)('with line ends in quotes across every block [$backend, $threads threads]', async (configuration) => {
    samebits.configure(configuration);
    Object.assign(stretches.plain, { most: 300_007 });
    const notes = Array.from({ length: 3000 }, (_, row) => `"${row}"${'\r\nline'.repeat(row % 97)}`);
    const content = `note;value\r\n${notes.map((note, row) => `"${note.replaceAll('"', '""')}";${row},5\r\n`).join('')}`;
    const { columns, plain } = await plainRowsOf(content, { note: 'text', value: 'number' });
    expect(columns).toEqual({ note: notes, value: notes.map((_, row) => row + 0.5) });
    expect(plain).toBeGreaterThan(2980);
  });

  it('after an odd row', async () => {
    const rows = 'nail,0.5\n'.repeat(5000);
    const { lines, plain } = await plainRowsOf(`key,value\n${`\0,1\n"",""\n${rows}`.repeat(4)}`, { value: 'number' });
    expect([lines.length, plain > 19_500]).toEqual([20_004, true]);
  });

  it.each([
    ['blank lines', 'nail,0.5\r\n\r\n , \r\n', 'nail'],
    ['quotes that are text', '5" x 2"",0.5\n', '5" x 2""'],
    ['backslashes before quotes', '"a \\"b\\", \\\\","0.5"\n', 'a "b", \\'],
    ['tabs, and quotes that mean nothing', '"Big" box\t0.5\n', '"Big" box'],
    ['spaces before quotes', ' "nail", "0.5"\n', 'nail'],
  ])('with %s', async (_title, row, key) => {
    const { columns, plain } = await plainRowsOf(`key${row.includes('\t') ? '\t' : ','}value\n${row.repeat(20_000)}`, {
      key: 'text',
      value: 'number',
    });
    expect(columns).toEqual({ key: Array(20_000).fill(key), value: Array(20_000).fill(0.5) });
    expect(plain).toBeGreaterThan(19_980);
  });

  it.each([
    ['escaped quotes', 'key,value\n', '"a \\"b\\", \\\\ \\c ""d"".",1\nC:\\\\x,2\n', ['a "b", \\ \\c "d".', 'C:\\\\x']],
    ['tabs', 'key\tvalue\n', '"Big" box\t1\n"C:\\\\"\t"2"\n"x"\t"3" up\n', ['"Big" box', 'C:\\\\', '"x"']],
    ['spare delimiters that come and go', 'value,key,,\r\n', '1,a\r\n2,b,\r\n3,"c",,\r\n4,"d"\r\n', [...'abcd']],
  ])('and so do their keys, with %s', async (_title, header, rows, keys) => {
    const readEach = vi.spyOn(StringReader.prototype, 'readEach');
    const { columns } = await read(header + rows.repeat(500), { key: 'text' });
    expect(columns.key).toEqual(Array(500).fill(keys).flat());
    expect(readEach.mock.calls.reduce((count, [{ length }]) => count + length, 0)).toBeLessThan(20);
  });

  it.each([
    ['$1,234.50', 1234.5],
    ['-1.234,50\u00a0€', -1234.5],
    [' $ (12,34,567.25) ', -1234567.25],
    ["CHF 1'234", 1234],
    ['- €', 0],
    ['NaN', NaN],
  ])('with cells such as %s', async (cell, value) => {
    const readCell = vi.spyOn(NumberReader.prototype, 'readCell');
    const { columns } = await read(`key;value\n${`k;${cell}\n`.repeat(500)}`, { value: 'number' });
    expect(columns.value).toEqual(Array(500).fill(value));
    expect(readCell.mock.calls.length).toBeLessThan(20);
  });
});
