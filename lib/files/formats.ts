// Tells a file's format from its first bytes. Only that format's reader is loaded.

import { type Bytes, headOf } from './bytes.js';
import { ReadError } from './read-error.js';
import type { FileOptions, Table } from './table.js';

const MAGIC_BYTES = 8;
const HEAD_BYTES = 256;

const GZIP = '\x1f\x8b';
const ZIP = 'PK\x03\x04';
const ARROW_STREAM = '\xff\xff\xff\xff';
/** Before Arrow 0.15, a stream began with its schema's length. These follow that: the offset of the message's root. */
const OLD_ARROW_ROOTS = ['\x04\0\0\0', '\x10\0\0\0', '\x14\0\0\0'];
const ARROW_LENGTH_BYTES = 4;

/** Files that people pass by mistake, by their first bytes, with what to do instead. */
const UNREADABLE: readonly [magic: string, message: string][] = [
  ['\xd0\xcf\x11\xe0', 'This is an Excel 97 workbook, or one with a password. Save it as .xlsx, or the sheet as CSV.'],
  ['\x28\xb5\x2f\xfd', 'This file is compressed with zstd. Pipe it in: zstd -dc FILE | samebits …'],
  ['\xfd7zXZ', 'This file is compressed with xz. Pipe it in: xz -dc FILE | samebits …'],
  ['FEA1', 'This is a Feather version 1 file. Save it again as version 2, which is Arrow IPC.'],
  ['PARE', 'This Parquet file is encrypted.'],
];

type Format = 'empty' | 'gzip' | 'workbook' | 'parquet' | 'arrow-file' | 'arrow-stream' | 'json-lines' | 'text';

async function formatOf(bytes: Bytes): Promise<Format> {
  const head = (await headOf(bytes, HEAD_BYTES)).toString('latin1');
  if (head === '') return 'empty';
  // A header such as PARENT or PAR1,PAR2 starts like a binary format, and goes on as text.
  if (/[^\t\n\r -~]/.test(head.slice(0, MAGIC_BYTES))) {
    if (head.startsWith('PAR1')) return 'parquet';
    if (head.startsWith('ARROW1')) return 'arrow-file';
    if (head.startsWith(ARROW_STREAM)) return 'arrow-stream';
    if (head.startsWith(GZIP)) return 'gzip';
    if (head.startsWith(ZIP)) return 'workbook';
    const unreadable = UNREADABLE.find(([magic]) => head.startsWith(magic));
    if (unreadable) throw new ReadError(unreadable[1]);
    if (OLD_ARROW_ROOTS.some((root) => head.startsWith(root, ARROW_LENGTH_BYTES))) return 'arrow-stream';
  }
  // Past a byte-order mark and any comments, and without the zeros of UTF-16.
  const start = head.replace(/^[\x80-\xff]*(?:(?:#|\/\/|```).*\r?\n)*|[\0\s]/g, '');
  if (start.startsWith('[{"')) {
    throw new ReadError("This is a JSON array. Make it JSON Lines, an object on each line, as with: jq -c '.[]' FILE");
  }
  return /^\{["}]/.test(start) ? 'json-lines' : 'text';
}

/**
 * Opens bytes in any format, or gives `undefined` if there are none. `names` are the columns that will be asked for,
 * which help to find a header or a sheet. With none, all will be. `sibling` is another table of the same dataset.
 */
export async function openTable(
  stored: Bytes,
  options: FileOptions,
  names: readonly string[],
  sibling?: Table,
): Promise<Table | undefined> {
  let bytes = stored;
  let format = await formatOf(bytes);
  if (format === 'gzip') {
    bytes = (await import('./gzip.js')).gunzipped(stored);
    format = await formatOf(bytes);
    if (format !== 'text' && format !== 'json-lines' && format !== 'empty') {
      throw new ReadError('Only text is read from inside gzip. Unpack this file first.');
    }
  }
  switch (format) {
    case 'parquet':
      return (await import('./parquet/parquet-table.js')).openParquet(bytes, sibling);
    case 'arrow-file':
    case 'arrow-stream':
      return (await import('./arrow/arrow-table.js')).openArrow(bytes, format === 'arrow-file' ? 'file' : 'stream');
    case 'workbook':
      return (await import('./workbook/workbook-table.js')).openWorkbook(bytes, options, names);
    case 'json-lines':
      return (await import('./json/json-table.js')).openJsonLines(bytes, options, names);
    case 'text':
      return (await import('./text/text-table.js')).openText(bytes, options, names, sibling);
    default:
      return undefined;
  }
}
