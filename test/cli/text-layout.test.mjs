import { describe, expect, it } from 'vitest';
import { expectRefusal, json, save } from './command.mjs';

const CLEAN = 'key,value\na,1.5\nb,\nc,20.25\n';
const TOTAL = { count: 2, nulls: 1, sum: 21.75 };
const utf16 = (text) => Buffer.from(text, 'utf16le');
const sumArgs = (content, ...options) => ['sum', save(content), '--column', 'value', ...options];

// `record` is told no column's name, so it has the harder job of finding the header.
describe.concurrent('a file as people save it gives the record of a clean one', () => {
  const clean = json(['record', save(CLEAN)]);

  it.each([
    ['Windows line ends, and none at the end', 'key,value\r\na,1.5\r\nb,\r\nc,"20.25"'],
    ['old Mac line ends', CLEAN.replaceAll('\n', '\r')],
    ['mixed line ends', 'key,value\r\na,1.5\nb,\r\nc,20.25\n'],
    ['UTF-16, big-endian', utf16(`\ufeff${CLEAN}`).swap16()],
    ['a title that names an encoding', `<meta charset="utf-16">\n${CLEAN}`],
    ['bars', CLEAN.replaceAll(',', '|')],
    ['semicolons and decimal commas', 'key;value\na;1,5\nb;\nc;20,25\n'],
    ["Excel's sep= line", 'sep=:\nkey:value\na:1.5\nb:\nc:20.25\n'],
    ['title rows', `Quarterly report\nmade on 2 January, by hand, twice\n\n${CLEAN}`],
    ['a title as wide as the table', `Report, January\n\n${CLEAN}`],
    ['a comment as wide as the table', `# Report, January\n${CLEAN}`],
    ["a spreadsheet's padded title and empty rows", 'Report,\n,\nkey,value\na,1.5\n,\nb,\nc,20.25\n,\n'],
    ['blank lines everywhere', `\n${CLEAN.replaceAll('\n', '\n \n')}`],
    ['spare columns', CLEAN.replaceAll('\n', ',,\n')],
    ['a delimiter after each row but the header', 'key,value\na,1.5,\nb,,\nc,20.25,\n'],
    ['a delimiter after the header alone', 'key,value,\na,1.5\nb,\nc,20.25\n'],
    ['spaces around cells', 'key, "value"\na, "1.5"\nb, \nc,\u00a020.25 \n'],
    ['quotes, delimiters and line ends in cells', 'key,value\n"a,""x""\n;y",1.5\nb,""\nc,20.25\n'],
    ['another encoding in a column that is not read', Buffer.from(CLEAN.replace('a,', 'é,'), 'latin1')],
  ])('%s', async (_title, content) => {
    expect((await json(['record', save(content)])).columns).toEqual((await clean).columns);
  });
});

describe.concurrent('the header', () => {
  it.each([
    ['in another case, with spaces', CLEAN.replace('value', ' VALUE ')],
    ['below lines that hold numbers', `Account,1234\nYear,2024\n${CLEAN}`],
    ['below a title that is the column’s name', `Value\n${CLEAN}`],
    ['below a line that mentions the column', `Column,value\n\n${CLEAN.replace(/^(?=.)/gm, 'x,')}`],
    ['of one column, whose blank lines are nulls except at the end', 'value\n1.5\n\n20.25\n\n\n'],
    ['of one column with decimal commas', 'value\n1,5\nNA\n20,25\n'],
    ['beside one that differs in case', 'Value,value\n9,1.5\n9,\n9,20.25\n'],
    ['that starts like a Parquet file', CLEAN.replace('key', 'PAR1')],
  ])('is found %s', async (_title, content) => {
    expect(await json(sumArgs(content))).toMatchObject(TOTAL);
  });

  it('may be made of years', async () => {
    const { columns } = await json(['record', save('country,2023,2024\nDE,1,2\nFR,3,4\n')]);
    expect(columns.map(({ name, total }) => [name, total])).toEqual([
      ['2023', '4'],
      ['2024', '6'],
    ]);
  });

  it('may have no rows below it', async () => {
    expect(await json(sumArgs('key,value'))).toMatchObject({ count: 0, nulls: 0, sum: 0 });
  });

  it('is never taken from a row of data', async () => {
    const path = save('a,1.5\nb,2\n');
    await expectRefusal(['record', path], ['line 1', '--no-header']);
    expect((await json(['sum', path, '--no-header', '-c', 'column 2'])).sum).toBe(3.5);
    expect((await json(['sum', path, '--header-line', '1', '-c', '1.5'])).sum).toBe(2);
  });

  it('is suggested when a title was taken for it', async () => {
    const path = save('Report\nvalue\n1.5\n2\n');
    await expectRefusal(['record', path], ['--header-line 2']);
    expect((await json(['record', path, '--header-line', '2'])).columns[0].total).toBe('3.5');
  });

  it('is named as the cause when it comes again', () =>
    expectRefusal(sumArgs(CLEAN + CLEAN), ['Line 5', 'header is repeated']));

  it('tells repeated names apart by position', async () => {
    const path = save('value,value\n1,2\n');
    await expectRefusal(['sum', path, '-c', 'value'], ['"value (column 1)", "value (column 2)"']);
    expect((await json(['sum', path, '-c', 'value (column 2)'])).sum).toBe(2);
  });
});

describe.concurrent('an option settles what the file cannot', () => {
  it.each([
    ['a total row', `${CLEAN}Total,21.75\n`, ['Line 5', '"Total"'], ['--skip-footer', '1']],
    ['a total row with no label', `${CLEAN}\n,21.75\n\n`, ['Line 6'], ['--skip-footer', '1']],
    ['notes below the table', `${CLEAN}\nSource: us\nUnaudited\n`, ['Line 6 has 1 cell'], ['--skip-footer', '2']],
    ['an unusual delimiter', CLEAN.replaceAll(',', '~'), ['"key~value"'], ['--delimiter', '~']],
    ['UTF-16 with no mark', utf16(CLEAN), ['NUL'], ['--encoding', 'utf-16']],
    ['a number for nulls', CLEAN.replace('b,', 'b,-'), ['Line 3', '"-"'], ['--null', '-']],
  ])('%s', async (_title, content, words, options) => {
    await expectRefusal(sumArgs(content), [...words, options[0]]);
    expect(await json(sumArgs(content, ...options))).toMatchObject(TOTAL);
  });

  it('keys in another encoding, which would run together', async () => {
    const args = sumArgs(Buffer.from('key,value\n\xe9,1\n\x80,2\n', 'latin1'), '--by', 'key');
    await expectRefusal(args, ['Line 2', '--encoding']);
    expect((await json([...args, '--encoding', 'windows-1252'])).groups.map(({ key }) => key)).toEqual(['é', '€']);
  });

  it.each([
    ['a currency sign', 'id;value\n1;1,5 \x80\n', 'value'],
    ['a name', 'id;Gr\xf6\xdfe\n1;1,5\n', 'Größe'],
  ])('%s in another encoding, which would spoil a record', async (_title, text, name) => {
    const args = ['record', save(Buffer.from(text, 'latin1'))];
    await expectRefusal(args, ['--encoding']);
    expect((await json([...args, '--encoding', 'windows-1252'])).columns[1]).toMatchObject({ name, total: '1.5' });
  });
});

describe.concurrent("a sheet's own total", () => {
  const ROWS = 'key,value\na,1.5\nb,2\nc,7.25\n';

  it.each([
    ['with more words in its label', `${ROWS}Total général 2024,10.75\n`, 5, 21.5],
    ['with a label in any language', `${ROWS}Yhteensä,10.75\n`, 5, 21.5],
    ['above padded notes', `${ROWS}Total,10.75\nSource: us,\n`, 5, 21.5],
    ['above the rows', ROWS.replace('a,', 'Total,10.75\na,'), 2, 21.5],
    ['between the rows', 'key,value\na,1\na,2\na Total,3\nb,4\n', 4, 10],
    ['far down', `key,value\n${'a,1\n'.repeat(30_000)}Subtotal,30000\nb,1\n`, 30_002, 60_001],
    ['in a file of one column', 'value\n1.5\n2\n7.25\n\n10.75\n', 6, 21.5],
    ['in the first column', 'value,key\n1,a\n2,b\n3,\n', 4, 6],
    ['rounded for display', 'key,value\na,100.25\nb,100.25\n,201\n', 4, 401.5],
    ['that does not add up', 'key,value\nShell,1\nTotal,2\n', 3, 3],
  ])('%s is refused, unless it is kept', async (_title, content, line, sum) => {
    await expectRefusal(sumArgs(content), [`Line ${line} `, '--keep-totals']);
    expect((await json(sumArgs(content, '--keep-totals'))).sum).toBe(sum);
  });

  it('is still found above a footer that is left out', () =>
    expectRefusal(sumArgs(`${ROWS}Subtotal,10.75\nd,1\nTotal,11.75\n`, '--skip-footer', '1'), ['Line 5', 'Subtotal']));

  it.each([
    ['small numbers that add up by chance', 'key,value\na,1\nb,2\nc,3\nd,6\n', 12],
    ['values that cancel', 'value\n1e16\n2\n2\n1e16\n', 2e16 + 4],
    ['a key that speaks of a total in every row', 'key,value\nTotal income,5\nTotal income,5\n', 10],
    ['a key that is a company', 'key,value\nShell,1\nTotal,2\nBP,4\n', 7],
  ])('is not seen in %s', async (_title, content, sum) => {
    expect((await json(sumArgs(content))).sum).toBe(sum);
  });
});

describe.concurrent('a damaged text file', () => {
  const manyRows = '"two\r\nlines",1\r\n\r\n'.repeat(20_000);

  it.each([
    ['is empty', '', ['empty']],
    ['is cut in a row', `${CLEAN}d`, ['Line 5 has 1 cell', 'header on line 1 has 2']],
    ['is cut in a quoted cell', `${CLEAN}d,"1`, ['Line 5', 'never closed']],
    ['is cut in a UTF-16 character', utf16(`\ufeff${CLEAN}d,12`).subarray(0, -1), ['truncated']],
    ['has text after a quote', `${CLEAN}"d"x,1\n"e",2\n`, ['Line 5', 'quote']],
    ['has an unquoted thousands separator', 'key,value,note\na,1,x\nb,1,234,\n', ['Line 3 has 4 cells']],
    ['has decimal commas between commas', 'key,value\na,1,5\nb,2,5\n', ['Line 2 has 3 cells']],
    ['has a run of zeros', `${CLEAN}\0\0\0\0`, ['NUL']],
    ['has a bad cell far down', `Title\r\nkey,value\r\n${manyRows}z,1x\r\n`, ['Line 60003, column "value": "1x"']],
    ['has a quote that stays open for too long', `${CLEAN}"${'x\n'.repeat(2 ** 24 + 2 ** 16)}`, ['Line 5', 'quote']],
  ])('%s', (_title, content, words) => expectRefusal(sumArgs(content), words));
});
