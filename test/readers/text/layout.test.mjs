import { describe, expect, it } from 'vitest';
import { expectRefusal, read, sumOf, valuesOf } from './support.mjs';

const CLEAN = 'key,value\na,1.5\nb,\nc,20.25\n';
const VALUES = [1.5, null, 20.25];
const utf16 = (text) => Buffer.from(text, 'utf16le');
const latin1 = (text) => Buffer.from(text, 'latin1');

describe('a file as people save it gives the values of a clean one', () => {
  it.each([
    ['Windows line ends, and none at the end', 'key,value\r\na,1.5\r\nb,\r\nc,"20.25"'],
    ['old Mac line ends', CLEAN.replaceAll('\n', '\r')],
    ['mixed line ends', 'key,value\r\na,1.5\nb,\r\nc,20.25\n'],
    ['a byte-order mark before a quote', `\ufeff${CLEAN.replace('key', '"k,y"')}`],
    ['UTF-16, big-endian', utf16(`\ufeff${CLEAN}`).swap16()],
    ['a title that names an encoding', `<meta charset="utf-16">\n${CLEAN}`],
    ['bars', CLEAN.replaceAll(',', '|')],
    ['semicolons and decimal commas', 'key;value\na;1,5\nb;\nc;20,25\n'],
    ["Excel's sep= line", 'sep=:\nkey:value\na:1.5\nb:\nc:20.25\n'],
    ['title rows', `Quarterly report\nmade on 2 January, by hand, twice\n\n${CLEAN}`],
    ['a title as wide as the table', `Report, January\n\n${CLEAN}`],
    ['a comment as wide as the table', `# Report, January\n${CLEAN}`],
    ['more comments than rows', '# A remark\n'.repeat(30) + CLEAN],
    ["a spreadsheet's padded title and empty rows", 'Report,\n,\nkey,value\na,1.5\n,\nb,\nc,20.25\n,\n'],
    ['blank lines everywhere', `\n${CLEAN.replaceAll('\n', '\n \n')}`],
    ['spare columns', CLEAN.replaceAll('\n', ',,\n')],
    ['remarks in spare columns', 'key,value,,\na,1.5,,\nb,,out of,stock\nc,20.25,,\n'],
    ['a delimiter after each row but the header', 'key,value\na,1.5,\nb,,\nc,20.25,\n'],
    ['a delimiter after the header alone', 'key,value,\na,1.5\nb,\nc,20.25\n'],
    ['a delimiter after the header and some rows', 'key,value,\na,1.5,\nb,\nc,20.25\n'],
    ['spaces around cells', 'key, "value"\na, "1.5"\nb, \nc,\u00a020.25 \n'],
    ['quotes, delimiters and line ends in cells', 'key,value\n"a,""x""\n;y",1.5\nb,""\nc,20.25\n'],
    ['backslashes before quotes', 'key,value\n"a \\"big\\", box",1.5\n"C:\\\\",\n"\\"",20.25\n'],
    ['tabs, with quotes that mean nothing', 'key\tvalue\n"Big" box\t1.5\n5" nail\t\n"open\t20.25\n'],
    ['another encoding in a column that is not read', latin1(CLEAN.replace('a,', 'é,'))],
    ['a NUL in a column that is not read', CLEAN.replace('b,', '\0,')],
  ])('%s', async (_title, content) => {
    expect(await valuesOf(content)).toEqual(VALUES);
    // With no name to look for, the header is harder to find.
    expect(await valuesOf(content, { isNamed: false, from: 'file' })).toEqual(VALUES);
  });
});

describe('the header', () => {
  it.each([
    ['in another case, with spaces', CLEAN.replace('value', ' VALUE ')],
    ['below a title that is the column’s name', `Value\n${CLEAN}`],
    ['below a line that mentions the column', `Column,value\n\n${CLEAN.replace(/^(?=.)/gm, 'x,')}`],
    ['of one column, whose blank lines are nulls except at the end', 'value\n1.5\n\n20.25\n\n\n'],
    ['of one column with decimal commas', 'value\n1,5\nNA\n20,25\n'],
    ['beside one that differs in case', 'Value,value\n9,1.5\n9,\n9,20.25\n'],
  ])('is found %s', async (_title, content) => expect(await valuesOf(content)).toEqual(VALUES));

  it('may be made of years', async () => {
    const { columns } = await read('country,2023,2024\nDE,1,2\nFR,3,4\n', { 2024: 'number' }, { isNamed: false });
    expect(columns).toEqual({ 2024: [2, 4] });
  });

  it('may start like a comment, as may all the rows above a footer', async () => {
    const content = '# id,value\n# 1,5\n# 2,6\n# 3,7\nend\n';
    expect(await valuesOf(content, { isNamed: false, skipFooter: 1 })).toEqual([5, 6, 7]);
  });

  it('may have no rows below it', async () => expect(await valuesOf('key,value')).toEqual([]));

  it('is never taken from a row of data', async () => {
    const content = 'a,1.5\nb,2\n';
    await expectRefusal(read(content, {}), 'line 1', '--no-header');
    expect((await read(content, { 'column 2': 'number' }, { header: false })).columns['column 2']).toEqual([1.5, 2]);
    expect((await read(content, { 1.5: 'number' }, { headerLine: 1 })).columns['1.5']).toEqual([2]);
  });

  it('tells repeated names apart by position', async () => {
    expect((await read('value,value\n1,2\n', {})).names).toEqual(['value (column 1)', 'value (column 2)']);
  });

  it.each([
    ['of words', CLEAN + CLEAN, 'value', 5],
    ['after a byte-order mark, in capitals', `${CLEAN}\ufeffKEY,"VALUE"\n`, 'value', 5],
    ['of years', 'land,2022,2023\nA,1,2\nland,2022,2023\nB,3,4\n', '2023', 3],
    ['of other years', 'land,2022,2023\nA,1,2\nland,2024,2025\nB,3,4\n', '2023', 3],
    ['of years alone, far down', `2022,2023\n${'1,2\n'.repeat(9000)}2022,2023\n${'1,2\n'.repeat(99)}`, '2023', 9002],
  ])('%s is refused when it comes again', async (_title, content, name, line) => {
    for (const as of ['number', 'text'])
      await expectRefusal(read(content, { [name]: as }), `Line ${line}:`, 'repeated');
  });
});

describe('lines that are skipped', () => {
  it('are reported with their text', async () => {
    const content = 'Report\r\n\r\nYear,2024\r\nkey,place,value\r\na,x,1\r\nb,y,2\r\n\r\nSource: "us"\r\n';
    expect((await read(content, { value: 'number' }, { skipFooter: 1 })).notes).toEqual([
      { line: 1, text: 'Report' },
      { line: 3, text: 'Year,2024' },
      { line: 8, text: 'Source: "us"' },
    ]);
  });

  it.each([
    ['rows that were sorted above the header', `alice,100\n${CLEAN}`, 1],
    ['a row that lacks only spare cells', 'a,1\nkey,value,,\nb,2,,\n', 1],
    ['a narrower table', 'Cash\nday,value\nmon,100\n\nCard\nday,shop,city,value\nmon,a,x,1\ntue,b,y,2\nwed,c,z,3\n', 3],
    ['a value of one column', '5\nvalue\n1\n2\n', 1],
  ])('are never %s', async (_title, content, line) => {
    const message = await expectRefusal(valuesOf(content), `Line ${line}:`, 'could be a row');
    expect(message).not.toContain('--');
  });

  it('may be any above a header whose line is given', async () => {
    const { columns, notes } = await read(`Account,1234\n${CLEAN}`, { value: 'number' }, { headerLine: 2 });
    expect([columns.value, notes]).toEqual([VALUES, [{ line: 1, text: 'Account,1234' }]]);
  });
});

describe('an option settles what the file cannot', () => {
  it.each([
    ['a total row', `${CLEAN}Total,21.75\n`, ['Line 5', '"Total"', '--skip-footer 1'], { skipFooter: 1 }],
    ['a total row with no label', `${CLEAN}\n,21.75\n\n`, ['Line 6', '--skip-footer 1'], { skipFooter: 1 }],
    ['a total above a note', `${CLEAN}Sum:,21.75\nUnaudited\n`, ['--skip-footer 2'], { skipFooter: 2 }],
    ['notes below the table', `${CLEAN}\nSource: us\nUnaudited\n`, ['Line 6', '--skip-footer 2'], { skipFooter: 2 }],
    ['UTF-16 with no mark', utf16(CLEAN), ['NUL', '--encoding'], { encoding: 'utf-16' }],
    ['a sign for nulls', CLEAN.replace('b,', 'b,-'), ['Line 3', '"-"', '--null'], { null: ['-'] }],
    ['text after a quote', CLEAN.replace('a,', '"Big" box,'), ['Line 2', "--quote ''"], { quote: '' }],
    [
      'stray quotes around rows',
      'key,value\n"a,1.5\nb",\nc,20.25\n'.replace('b",', 'b",0'),
      ['Line 2', "--quote ''"],
      { quote: '', null: ['0'] },
    ],
    ['other quotes', CLEAN.replace('a,', "'a,''b',"), ['Line 2'], { quote: "'" }],
    ['another escape', CLEAN.replace('a,', '"a^",^^",'), ['Line 2'], { escape: '^' }],
  ])('%s', async (_title, content, words, options) => {
    await expectRefusal(valuesOf(content), ...words);
    expect(await valuesOf(content, options)).toEqual(VALUES);
  });

  it.each(['~', '§'])('the delimiter %s', async (delimiter) => {
    const content = CLEAN.replaceAll(',', delimiter);
    await expect(valuesOf(content)).rejects.toThrow('--delimiter');
    expect(await valuesOf(content, { delimiter })).toEqual(VALUES);
  });

  it('keys in another encoding, which would run together', async () => {
    const content = latin1('key,value\n\xe9,1\n\x80,2\n');
    await expectRefusal(read(content, { key: 'key' }), 'Line 2', '--encoding');
    expect((await read(content, { key: 'key' }, { encoding: 'windows-1252' })).columns.key).toEqual(['é', '€']);
  });

  it('a currency sign in another encoding', async () => {
    const content = latin1('id;value\n1;1,5 \x80\n');
    await expectRefusal(valuesOf(content, {}, { as: 'number', optional: true }), '--encoding');
    expect(await valuesOf(content, { encoding: 'windows-1252' })).toEqual([1.5]);
  });

  it.each([
    ['a short row with an amount', 'key,value,note\na,1,x\nb,2\n'],
    ['a note above more rows', `${CLEAN}Continued\nd,5\n`],
    ['a total above more rows', `${CLEAN}Total,21.75\nd,5\n`],
    ['a last row that does not add up', `${CLEAN}Total,7\n`],
    ['an amount with a unit', `${CLEAN}d,12kg\n`],
  ])('but none is advised that would drop %s', async (_title, content) => {
    expect(await expectRefusal(valuesOf(content))).not.toMatch(/--skip-footer|--header-line|--null/);
  });
});

describe("a sheet's own total", () => {
  const ROWS = 'key,value\na,1.5\nb,2\nc,7.25\n';
  const MANY = 'a,1\n'.repeat(30_000);

  it.each([
    ['with more words in its label', `${ROWS}Total général 2024,10.75\n`, 5, 21.5],
    ['with a label in any language', `${ROWS}Yhteensä,10.75\n`, 5, 21.5],
    ['above padded notes', `${ROWS}Total,10.75\nSource: us,\n`, 5, 21.5],
    ['above the rows', ROWS.replace('a,', 'Total 2024,10.75\na,'), 2, 21.5],
    ['between the rows', 'key,value\na,1\na,2\na Total,3\nb,4\n', 4, 10],
    ['far down', `key,value\n${MANY}All a total,30000\n${MANY}`, 30_002, 90_000],
    ['far down, that does not add up', `key,value\n${MANY}" GRAND TOTAL:",5\n${MANY}`, 30_002, 60_005],
    ['in a file of one column', 'value\n1.5\n2\n7.25\n\n10.75\n', 6, 21.5],
    ['in the first column', 'value,key\n1,a\n2,b\n3,\n', 4, 6],
    ['rounded for display', 'key,value\na,100.25\nb,100.25\n,201\n', 4, 401.5],
    ['that was sorted among its rows', 'key,value\nSpain,20\nTotal,50\nUK,30\n', 3, 100],
  ])('%s is refused, unless it is kept', async (_title, content, line, sum) => {
    await expectRefusal(sumOf(content), `Line ${line}:`, '--keep-totals');
    expect(await sumOf(content, { keepTotals: true })).toBe(sum);
  });

  it('is still found above a footer that is left out', () =>
    expectRefusal(sumOf(`${ROWS}Subtotal,10.75\nd,1\nTotal,11.75\n`, { skipFooter: 1 }), 'Line 5', 'Subtotal'));

  it.each([
    ['small numbers that add up by chance', 'key,value\na,1\nb,2\nc,3\nd,6\n', 12],
    ['values that cancel', 'value\n1e16\n2\n2\n1e16\n', 2e16 + 4],
    ['a key that speaks of a total in every row', 'key,value\nTotal income,5\nTotal income,5\n', 10],
    ['a name that starts like one', 'key,value\nShell,100\nTotalEnergies,100\nBP,4\n', 204],
    ['a name whose value is only near', 'key,value\nShell,100\nTotal Wine,100.25\nBP,4\n', 204.25],
  ])('is not seen in %s', async (_title, content, sum) => expect(await sumOf(content)).toBe(sum));
});

describe('a damaged text file', () => {
  const manyRows = '"two\r\nlines",1\r\n\r\n'.repeat(5000);

  it.each([
    ['is blank', ' \n', ['no header']],
    ['is cut in a row', `${CLEAN}d`, ['Line 5', '1 cell', 'header on line 1 has 2']],
    ['is cut in a quoted cell', `${CLEAN}d,"1`, ['Line 5', 'never closed']],
    ['is cut in a UTF-16 character', utf16(`\ufeff${CLEAN}d,12`).subarray(0, -1), ['truncated']],
    ['has text after a quote', `${CLEAN}"d"x,1\n"e",2\n`, ['Line 5', 'quote']],
    ['has an unquoted thousands separator', 'key,value,note\na,1,x\nb,1,234,\n', ['Line 3', '4 cells']],
    ['has one in every row', 'key,value,note\na,1,234.50,\nb,2,345.60,\n', ['Line 2', '4 cells']],
    ['has one before a spare column', 'key,value,\na,5\nb,1,234\n', ['Line 3', '"1,234"']],
    ['has decimal commas between commas', 'key,value\na,1,5\nb,2,5\n', ['Line 2', '3 cells']],
    ['has inch marks that swallow rows', 'key\tvalue\na\t1\n"open\t20\nb\t3\npipe 12"\t4\n', ['Line 3', 'to line 5']],
    ['has a run of zeros', `${CLEAN}\0\0\0\0`, ['NUL']],
    ['has a bad cell far down', `Title\r\nkey,value\r\n${manyRows}z,1x\r\n`, ['Line 15003, column "value": "1x"']],
    ['has a quote that stays open', `${CLEAN}"${`${'x'.repeat(1023)}\n`.repeat(33_000)}`, ['Line 5', 'quote']],
    ['has a row with no end', `${CLEAN}${'\n'.repeat(20)}${'x'.repeat(2 ** 25 + 9)}`, ['Line 25', 'bytes']],
  ])('%s', (_title, content, words) => expectRefusal(valuesOf(content), ...words));
});

it('a long run of blank lines in one column is as many nulls', async () => {
  const values = await valuesOf(`value\n1\n${'\n'.repeat(40_000)}2\n${'\n'.repeat(40_000)}`);
  expect([values.length, values.at(-2), values.at(-1)]).toEqual([40_002, null, 2]);
});

describe.each([3, 3000])('after %i rows', (count) => {
  const rows = (row) => `${row}\n`.repeat(count);

  it('refuses the header of a second table with the same years', async () => {
    const text = `Region,2023,2024\n${rows('a,1,2')}Product,2023,2024\n${rows('b,1,2')}`;
    await expectRefusal(read(text, { 2024: 'number' }), `Line ${count + 2}`, 'header');
  });

  it('takes a value that equals one year for a value', async () => {
    const { columns } = await read(`Region,2023,2024\n${rows('a,1,2')}b,2023,5\n${rows('b,1,2')}`, { 2023: 'number' });
    expect(columns[2023][count]).toBe(2023);
  });

  it.each(['"a,\nc,100\nb",7', '"a,5\nc,\nd,100\nb",7'])(
    'refuses stray quotes around rows with nulls: %j',
    async (odd) => {
      await expectRefusal(sumOf(`key,value\n${rows('a,1.5')}${odd}\n${rows('a,1.5')}`), `Line ${count + 2}`, '--quote');
    },
  );

  it.each(['Sous-total', 'Totalt', 'Total general', '小计'])('refuses a row labelled %s', async (label) => {
    await expectRefusal(sumOf(`key,value\n${rows('a,1.5')}${label},77\n${rows('a,1.5')}`), label, '--keep-totals');
  });

  describe('with Total as a name in one column', () => {
    const brands = `shop,brand,value\n${rows('a,Total,1.5')}${rows('a,Shell,1.5')}`;
    const namesIn = ['brand'];

    it('names the column in its advice, and then counts those rows', async () => {
      await expectRefusal(sumOf(brands), 'Line 2:', '--names-in "brand"');
      expect(await sumOf(brands, { namesIn })).toBe(3 * count);
      await expectRefusal(sumOf(brands, { namesIn: ['make'] }), 'no column "make"');
    });

    it.each([
      ['a label in another column', 'Total,Shell,77'],
      ['that name beside the sum of the rows above', `a,Total,${3 * count}`],
    ])('still refuses %s', async (_title, total) => {
      await expectRefusal(sumOf(`${brands}${total}\n${rows('a,Esso,1.5')}`, { namesIn }), `Line ${2 * count + 2}:`);
    });

    it('still refuses that name in a first row that adds up, though the last row has it too', async () => {
      const text = `shop,brand,value\na,Total,${3 * count}\n${rows('a,Shell,1.5')}${rows('a,Total,1.5')}`;
      await expectRefusal(sumOf(text, { namesIn }), 'Line 2:');
    });
  });
});
