import { describe, expect, it } from 'vitest';
import { seededRandom } from '../support/random.mjs';
import { load, samebits } from '../support/samebits.mjs';
import { expectRefusal, json, save } from './command.mjs';

const { fingerprint } = load('samebits/audit');

const table = (cells, delimiter = ';') =>
  `key${delimiter}value\n${cells.map((cell) => `k${delimiter}"${cell}"\n`).join('')}`;
const sumArgs = (content, ...options) => ['sum', save(content), '--column', 'value', ...options];
const recordOf = async (content) => (await json(['record', save(content), '-c', 'value'])).columns[0];

describe.concurrent('numbers in text', () => {
  it.each([
    ['as programs write them', ['+1', '-.5', '2.', '1E3', '-2.5e-3', '007', '-0'], [1, -0.5, 2, 1000, -0.0025, 7, -0]],
    ['that are not finite', ['inf', '-Infinity', 'NaN', '-nan'], [Infinity, -Infinity, NaN, NaN]],
    ['that are missing', ['', ' ', 'NA', 'n/a', 'NULL', 'None', '<NA>', '\\N'], Array(8).fill(null)],
    ['in groups', ['1,234', '1,234,567.5', '12,34,567', "1'234.5", '1 234'], [1234, 1234567.5, 1234567, 1234.5, 1234]],
    [
      'with decimal commas',
      ['1.234', '1,234', '1.234,5', '1\u202f234,5', '1,5e3'],
      [1234, 1.234, 1234.5, 1234.5, 1500],
    ],
    [
      'that are negative',
      ['\u22121.5', '(2.5)', '3.5-', '-$4', '$-5', '($6)', '$ (7)'],
      [-1.5, -2.5, -3.5, -4, -5, -6, -7],
    ],
    ['with a currency after them', ['1.234,50 €', '-3 €', '4'], [1234.5, -3, 4]],
    ['with a dash for a minus', ['\u20131.5'], [-1.5]],
    ['settled by an exponent after a point', ['1.234e5'], [123400]],
    ['settled by an exponent after a comma', ['1,234E+05'], [123400]],
    ['in full width', ['１２．５'], [12.5]],
    ['settled by a leading zero', ['1,234', '0,125'], [1.234, 0.125]],
  ])('%s', async (_title, cells, values) => {
    expect((await recordOf(table(cells))).fingerprint).toBe(fingerprint(values));
  });

  it('are rounded correctly and totalled exactly, whatever their digits', async () => {
    const random = seededRandom(7);
    const digits = (length) => Array.from({ length }, () => random.integer(0, 9)).join('');
    const parts = Array.from({ length: 20_000 }, () => ({
      sign: random.pick(['', '-']),
      whole: digits(random.integer(1, random.pick([3, 20]))),
      fraction: digits(random.integer(1, random.pick([4, 16, 30]))),
      exponent: random.chance(0.3) ? random.integer(-60, 60) : 0,
    }));
    const cells = parts.map(
      ({ sign, whole, fraction, exponent }) => `${sign}${whole}.${fraction}${exponent ? `e${exponent}` : ''}`,
    );
    const units = parts.reduce(
      (total, { sign, whole, fraction, exponent }) =>
        total + BigInt(sign + whole + fraction) * 10n ** BigInt(90 + exponent - fraction.length),
      0n,
    );
    const record = await recordOf(table(cells));
    expect(record.fingerprint).toBe(fingerprint(cells.map(Number)));
    expect(Number(record.total)).toBe(samebits.sum(cells.map(Number), { order: 'exact' }));
    const [whole, fraction] = record.decimalTotal.split('.');
    expect(BigInt(whole + fraction.padEnd(90, '0'))).toBe(units);
  });

  it('are rounded correctly at and beside the midpoint of two doubles', async () => {
    const random = seededRandom(8);
    const cells = Array.from({ length: 20_000 }, () => {
      const places = random.integer(0, 9);
      const midpoint = (2n ** 53n + 2n * BigInt(random.integer(0, 2 ** 52 - 1)) + 1n) * 5n ** BigInt(places);
      return `${midpoint * 10n + BigInt(random.integer(-1, 1))}e-${places + 1}`;
    });
    cells.push(...Array.from(random.floats(20_000), String));
    expect((await recordOf(table(cells))).fingerprint).toBe(fingerprint(cells.map(Number)));
  });

  it('that are all integers never pass through doubles', async () => {
    const content = 'key,value\na,9007199254740993\nb,9007199254740991\nb,9007199254740991\na,\nb,1\n';
    expect((await json(sumArgs(content, '-o', 'sequential'))).sum).toBe('27021597764222976');
    const { groups } = await json(sumArgs(content, '--by', 'key'));
    expect(groups.map(({ sum }) => sum)).toEqual(['9007199254740993', '18014398509481983']);
  });

  it('are floats once one has a fraction, however far down', async () => {
    const content = table([...Array(30_000).fill('1'), '0.5']);
    expect((await json(sumArgs(content))).sum).toBe(30_000.5);
    expect((await json(sumArgs(content, '--by', 'key', '-o', 'exact'))).groups[0].sum).toBe(30_000.5);
  });

  it('let NaN through, unless it is skipped', async () => {
    const content = table(['1.5', 'NaN']);
    expect(await json(sumArgs(content))).toMatchObject({ count: 2, sum: 'NaN', hex: '7ff8000000000000' });
    expect(await json(sumArgs(content, '--nan', 'skip'))).toMatchObject({ count: 1, nulls: 1, sum: 1.5 });
    expect(await json(sumArgs(content, '-o', 'pandas'))).toMatchObject({ count: 1, nulls: 1, sum: 1.5 });
  });

  it('can name a number as the null', async () => {
    expect(await json(sumArgs(table(['1.5', '-999']), '--null', '-999'))).toMatchObject({ nulls: 1, sum: 1.5 });
  });
});

describe.concurrent('a cell that is not a number is an error with its line, column and text', () => {
  it.each([
    'abc',
    '12kg',
    '5%',
    '0x10',
    '1e',
    '.',
    '1.2.3',
    '1,23,4',
    '--1',
    '(-1)',
    '10²',
    '#N/A',
    '2024-01-02',
    '1e999',
  ])('%s', (cell) => expectRefusal(sumArgs(table(['1', cell, '2'])), [`Line 3, column "value": "${cell}"`]));

  it('as is another currency', () => expectRefusal(sumArgs(table(['$1', '€2'])), ['Line 3', 'currency']));
});

describe.concurrent('a number that can be read two ways', () => {
  it.each([
    ['1,234', ',', 1234, 1.234],
    ['1,234', ';', 1234, 1.234],
    ['1.234', ';', 1.234, 1234],
  ])('%s between "%s" needs --decimal-mark', async (cell, delimiter, withPoint, withComma) => {
    const args = sumArgs(table(['0', cell], delimiter));
    await expectRefusal(args, ['Line 3', cell, '--decimal-mark']);
    expect((await json([...args, '--decimal-mark', 'point'])).sum).toBe(withPoint);
    expect((await json([...args, '--decimal-mark', 'comma'])).sum).toBe(withComma);
  });

  it('has a decimal point between commas', async () => {
    expect((await json(sumArgs('key,value\na,1.125\n'))).sum).toBe(1.125);
    expect((await json(sumArgs('value\n1.125\n2\n'))).sum).toBe(3.125);
    expect((await json(sumArgs('value\n1.250\n2.000\n'))).sum).toBe(3.25);
  });

  it.each([
    ['its column looks like thousands', 'value\n1.234\n12.500\n980\n', 14714],
    ['another column has decimal commas', 'value,price\n1.234,"1,5"\n', 1234],
  ])('needs --decimal-mark between commas too, if %s', async (_title, content, sum) => {
    await expectRefusal(sumArgs(content), ['Line 2', '1.234', '--decimal-mark']);
    expect((await json(sumArgs(content, '--decimal-mark', 'comma'))).sum).toBe(sum);
  });

  it('is settled by a cell far below it, in a file and in a pipe', async () => {
    const input = table([...Array(30_000).fill('1.250'), '0,5']);
    const total = { count: 30_001, sum: 37_500_000.5 };
    expect(await json(sumArgs(input, '-o', 'exact'))).toMatchObject(total);
    expect(await json(['sum', '-c', 'value'], { input })).toMatchObject(total);
  });

  it('is refused when a pipe settles it too late', async () => {
    const input = `key;value\n${`${'k'.repeat(1000)};1.250\n`.repeat(17_000)}k;0,5\n`;
    await expectRefusal(['sum', '-c', 'value'], ['--decimal-mark comma'], { input });
  });

  it('is refused when the column has both marks', async () => {
    await expectRefusal(sumArgs(table(['1.5', '2,5'])), ['Line 3', '"2,5"', '"1.5" on line 2']);
  });
});
