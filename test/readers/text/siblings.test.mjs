// A file that starts with the first file's header takes its layout, and must still be read as it would be alone.

import { describe, expect, it } from 'vitest';
import { columnsOf, folderOf } from '../folders.mjs';

const HEADER = 'key;amount';
const amountsAfter = async (first, later, options) => {
  const folder = folderOf({ 'a.csv': first, 'b.csv': later });
  return (await columnsOf(folder, { types: { amount: 'number' }, ...options })).amount;
};

describe('a later file with the same header', () => {
  it.each([
    ['a byte-order mark and CRLF', `\ufeff${HEADER}\r\nk;2\r\n`, [2]],
    ['CR below a header with CRLF', `${HEADER}\r\nk;2\rk;3\rk;4\rk;5\r`, [2, 3, 4, 5]],
    ['no rows', HEADER, []],
    ['a title', `Sales\n\n${HEADER}\nk;2\nk;5\n`, [2, 5]],
    ['a blank line above it', `\n${HEADER}\nk;2\n`, [2]],
    ['spare delimiters', `${HEADER}\nk;2;\nk;5;\n`, [2, 5]],
    ['a long first row', `${HEADER}\n"${'k\n'.repeat(2000)}";2\nk;5\n`, [2, 5]],
    [
      'a late sign of its mark',
      `${HEADER}\nk;1.250\n${'k;\n'.repeat(196)}k;2,5`,
      [1250, ...Array(196).fill(null), 2.5],
    ],
  ])('may have %s', async (_title, later, amounts) => {
    expect(await amountsAfter(`${HEADER}\nk;1\n`, later)).toEqual([1, ...amounts]);
  });

  it('may have other line ends than CR', async () => {
    expect(await amountsAfter(`${HEADER}\rk;1\r`, `${HEADER}\r\nk;2\r\n`)).toEqual([1, 2]);
  });

  it.each([
    ['one column', 'sales\n1\n', 'sales\nkey;amount\nk;2\nk;5\n'],
    ['two columns', 'shop;north\nk;1\n', 'shop;north\n\nkey;amount\nk;2\nk;5\n'],
  ])('is refused if the line is a title there, with %s', async (_title, first, later) => {
    const folder = folderOf({ 'a.csv': first, 'b.csv': later });
    await expect(columnsOf(folder)).rejects.toThrow(/b\.csv.*columns differ/);
  });

  it('has as long a sample below a header line that is named', async () => {
    const later = `${HEADER}\nk;1.250\n${'k;\n'.repeat(198)}k;2,5`;
    const amounts = await amountsAfter(`${HEADER}\nk;1\n`, later, { headerLine: 1 });
    expect(amounts).toEqual([1, 1250, ...Array(198).fill(null), 2.5]);
  });

  it('keeps its footer out of the sample', async () => {
    const file = `${HEADER}\nk;1,5\nk;2,5\nnote;0.5\n`;
    expect(await amountsAfter(file, `${HEADER}\nk;1,250\nk;3\nnote;0.5\n`, { skipFooter: 1 }).catch(String)).toMatch(
      /"1,250" could have decimals/,
    );
  });

  it('keeps a first row that is no header', async () => {
    const folder = folderOf({ 'a.csv': '1,2\n', 'b.csv': '1,2\n3,4\n' });
    expect((await columnsOf(folder, { header: false }))['column 2']).toEqual([2, 2, 4]);
  });

  it('names the line of a fault', async () => {
    const later = `${HEADER}\nk;2\n${HEADER}\n`;
    await expect(amountsAfter(`${HEADER}\nk;1\n`, later)).rejects.toThrow(/b\.csv.*line 3.*header is repeated/i);
  });
});
