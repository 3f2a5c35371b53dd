import { expect, it, vi } from 'vitest';
import { onEveryBackend } from '../support/backends.mjs';
import { load } from '../support/samebits.mjs';
import { aggregate, folderOf } from './folders.mjs';
import { fixture, open, rowsOf } from './stored/support.mjs';

const { Dataset } = load('./dist/files/dataset.js');
const { Part } = load('./dist/files/part.js');
const { routing } = load('./dist/kernels/backend.js');

const SHORT = fixture('writers/snappy.parquet');
const nameOf = (at) => `part-${String(at).padStart(2, '0')}.parquet`;
const folderWith = (contents, pathOf = nameOf) =>
  folderOf(Object.fromEntries(contents.map((bytes, at) => [pathOf(at), bytes])));
const renamed = (bytes, from, to) => Buffer.from(bytes.toString('latin1').replaceAll(from, to), 'latin1');

/** The cells of some columns, and the file and the progress of each batch. */
async function read(folder, names, joinsChunks) {
  const dataset = await Dataset.open([folder], {}, names ?? []);
  const columns = dataset.columns.flatMap(({ name }, index) =>
    (names?.includes(name) ?? true) ? { index, as: 'stored' } : [],
  );
  const [cells, files, progress] = [columns.map(() => []), [], []];
  try {
    for await (const batch of dataset.batches({ columns, transient: true, joinsChunks })) {
      for (const [c, { values }] of batch.columns.entries()) for (const value of values) cells[c].push(String(value));
      files.push(batch.file?.slice(-nameOf(0).length));
      progress.push(batch.progress);
    }
  } finally {
    dataset.close();
  }
  return { cells: cells.map(String), files: [...new Set(files)], progress };
}

onEveryBackend('short Parquet files', () => {
  it.each(['duckdb', 'polars', 'rich'])('like %s have the same rows when they share batches', async (name) => {
    const folder = folderWith(Array(3).fill(fixture(`writers/${name}.parquet`)));
    const [joined, alone] = [await read(folder, undefined, true), await read(folder, undefined, false)];
    expect(joined.cells).toEqual(alone.cells);
    expect(joined.files).toEqual(routing.isNative ? [undefined] : alone.files);
  });
});

it('many short files keep their order around one with another schema, and are all closed', async () => {
  const contents = Array(40).fill(SHORT);
  contents[35] = renamed(SHORT, 'dense', 'Dense');
  const folder = folderWith(contents);
  const alone = await read(folder, ['dense'], false);
  const [opening, closing] = [vi.spyOn(Part, 'open'), vi.spyOn(load('node:fs'), 'closeSync')];
  const joined = await read(folder, ['dense'], true);
  expect([opening.mock.calls.length, closing.mock.calls.length]).toEqual([40, 40]);
  vi.restoreAllMocks();
  expect(joined.cells).toEqual(alone.cells);
  expect(joined.files).toContain(nameOf(35));
  expect(joined.progress).toEqual(joined.progress.toSorted((a, b) => a - b));
  expect(joined.progress.at(-1)).toBeCloseTo(1);
});

it('short files keep the keys of their own folders', async () => {
  const folder = folderWith([SHORT, SHORT, SHORT], (at) => `shop=s${at}/${nameOf(at)}`);
  const totals = await aggregate(folder, { by: 'shop', measures: { values: { count: 'dense' } } });
  expect(totals.rows().map(({ shop }) => shop)).toEqual(['s0', 's1', 's2']);
});

it('a short file that lacks the folder of the others is refused', async () => {
  const folder = folderWith([SHORT, SHORT], (at) => (at === 0 ? `a=1/${nameOf(at)}` : nameOf(at)));
  await expect(aggregate(folder, { measures: { total: { sum: 'dense' } } })).rejects.toThrow(/lacks .a./);
});

it('a short file with damaged pages is named', async () => {
  const footerStart = SHORT.length - 8 - SHORT.readUInt32LE(SHORT.length - 8);
  const folder = folderWith([SHORT, SHORT, Buffer.from(SHORT).fill(0xff, 4, footerStart), SHORT]);
  await expect(aggregate(folder, { measures: { total: { sum: 'dense' } } })).rejects.toThrow(nameOf(2));
});

it('short files with pages in the same places keep their own values', async () => {
  const original = fixture('writers/plain.parquet');
  const { dense } = await rowsOf(await open('writers/plain.parquet'), ['dense']);
  const textOf = (value) => Buffer.from(Float64Array.of(value).buffer).toString('latin1');
  const folder = folderWith([original, renamed(original, textOf(dense[5]), textOf(0.125)), original]);
  const [joined, alone] = [await read(folder, ['dense'], true), await read(folder, ['dense'], false)];
  expect(joined.cells).toEqual(alone.cells);
  expect(joined.cells[0].split(',')[dense.length + 5]).toBe('0.125');
});

it('short files with INT96 times each keep their own unit', async () => {
  const far = fixture('writers/late-int96.parquet');
  const [firstNanoseconds, firstDay, secondDay] = [0x14, 0x1c, 0x56];
  const fine = Buffer.from(far);
  fine[firstNanoseconds] = 1;
  fine.copy(fine, secondDay, firstDay, firstDay + 4);
  const { cells } = await read(folderWith([far, fine]), ['end'], true);
  expect(cells).toEqual(['1577836800000000,253402214400000000,1577836800000000001,1577836800000000000']);
});
