import { Failure } from '../failure.js';
import { Progress } from '../reports/progress.js';
import { headOf, openSource, type Source } from './source.js';
import { type Batch, ReadAgain, type Selection, type Table, type TextOptions } from './table.js';

const MAGIC_BYTES = 8;

/** Files that people pass by mistake, by their first bytes, with what to do instead. */
const UNREADABLE: readonly [magic: string, message: string][] = [
  ['PK\x03\x04', 'This is a ZIP archive or a spreadsheet workbook. Unpack it, or save the sheet as CSV.'],
  ['\xd0\xcf\x11\xe0', 'This is an Excel 97 workbook. Save the sheet as CSV.'],
  ['\x1f\x8b', 'This file is compressed with gzip. Pipe it in: gzip -dc FILE | samebits …'],
  ['\x28\xb5\x2f\xfd', 'This file is compressed with zstd. Pipe it in: zstd -dc FILE | samebits …'],
  ['FEA1', 'This is a Feather version 1 file. Save it again as version 2, which is Arrow IPC.'],
  ['PARE', 'This Parquet file is encrypted.'],
];

async function openTable(source: Source, options: TextOptions, names: readonly string[]): Promise<Table> {
  const head = (await headOf(source, MAGIC_BYTES)).toString('latin1');
  if (head === '') throw new Failure('The input is empty.');
  // A header such as PARENT or PAR1,PAR2 starts like a binary format, and goes on as text.
  const isBinary = /[^\t\n\r -~]/.test(head);
  if (isBinary && head.startsWith('PAR1')) return (await import('./parquet.js')).openParquet(source);
  if (isBinary && head.startsWith('ARROW1')) return (await import('./arrow.js')).openArrow(source, 'file');
  if (head.startsWith('\xff\xff\xff\xff')) return (await import('./arrow.js')).openArrow(source, 'stream');
  const unreadable = UNREADABLE.find(([magic]) => isBinary && head.startsWith(magic));
  if (unreadable) throw new Failure(unreadable[1]);
  return (await import('./text/text-table.js')).openText(source, options, names);
}

/** Opens a file of any format for the length of `use`. `names` are columns that help to find a text file's header. */
export async function withTable<Result>(
  path: string,
  options: TextOptions,
  names: readonly string[],
  use: (table: Table) => Promise<Result>,
): Promise<Result> {
  const source = openSource(path);
  try {
    return await use(await openTable(source, options, names));
  } finally {
    source.close();
  }
}

export interface BatchConsumer {
  add(batch: Batch): void;
}

/** Feeds every batch to a new consumer and returns it. If the reader has to start again, so does the consumer. */
export async function consume<Consumer extends BatchConsumer>(
  table: Table,
  selection: Selection,
  create: () => Consumer,
): Promise<Consumer> {
  for (;;) {
    const progress = new Progress();
    const consumer = create();
    try {
      for await (const batch of table.batches(selection)) {
        consumer.add(batch);
        progress.advance(batch.length, batch.progress);
      }
      return consumer;
    } catch (error) {
      if (!(error instanceof ReadAgain)) throw error;
    } finally {
      progress.clear();
    }
  }
}
