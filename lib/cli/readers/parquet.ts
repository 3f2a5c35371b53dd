import { brotliDecompressSync, crc32, gunzipSync } from 'node:zlib';
import type { AsyncBuffer, ColumnData, Compressors, FileMetaData, RowGroup, SchemaTree } from 'hyparquet';
import { damaged, optional } from '../failure.js';
import { distinctNames } from './column-names.js';
import { FINE_TIMES, keysOf, numbersOf, type Pages, typeOf, withRawDecimals } from './parquet-values.js';
import type { Seekable, Source } from './source.js';
import type { Batch, Selection, Table, TableColumn } from './table.js';

/** Node's own codecs are faster than the package's, check their input, and stop at the expected length. */
const ZLIB_CODECS: Compressors = {
  GZIP: (bytes, length) => gunzipSync(bytes, { maxOutputLength: length || 1 }),
  BROTLI: (bytes, length) => brotliDecompressSync(bytes, { maxOutputLength: length || 1 }),
};

async function loadLibraries() {
  const hyparquet = await optional('hyparquet', () => import('hyparquet'));
  const { parquetHeader } = await import('hyparquet/src/column.js');
  const { compressors } = await optional('hyparquet-compressors', () => import('hyparquet-compressors'));
  return { ...hyparquet, parquetHeader, compressors: { ...compressors, ...ZLIB_CODECS } };
}

type Libraries = Awaited<ReturnType<typeof loadLibraries>>;

function asyncBufferOf(file: Seekable): AsyncBuffer {
  return { byteLength: file.size, slice: (start, end = file.size) => file.slice(start, end).buffer };
}

class ParquetTable implements Table {
  readonly columns: TableColumn[];
  private readonly fields: SchemaTree[];

  constructor(
    private readonly libraries: Libraries,
    private readonly file: Seekable,
    private readonly metadata: FileMetaData,
  ) {
    this.fields = libraries.parquetSchema(metadata).children;
    const names = distinctNames(this.fields.map((field) => field.element.name));
    this.columns = this.fields.map((field, index) => ({ name: names[index], ...typeOf(field) }));
  }

  async *batches({ numbers, keys }: Selection): AsyncIterable<Batch> {
    const rows = Number(this.metadata.num_rows);
    let rowsRead = 0;
    try {
      for (const group of this.metadata.row_groups) {
        const length = Number(group.num_rows);
        if (length === 0) continue;
        rowsRead += length;
        const pages = new Map<number, Pages>();
        for (const index of new Set([...numbers, ...keys])) pages.set(index, await this.readPages(group, index));
        yield {
          length,
          numbers: numbers.map((index) => numbersOf(pages.get(index) as Pages, length, this.fields[index].element)),
          keys: keys.map((index) => keysOf(pages.get(index) as Pages, this.fields[index].element)),
          startsChunk: true,
          progress: rowsRead / rows,
        };
      }
      if (rowsRead !== rows) throw new Error(`its row groups hold ${rowsRead} of ${rows} rows`);
    } catch (error) {
      throw damaged('Parquet', error);
    }
  }

  private async readPages(group: RowGroup, index: number): Promise<Pages> {
    const { name } = this.fields[index].element;
    this.checkPages(group, name);
    const chunks: ColumnData[] = [];
    await this.libraries.parquetRead({
      file: asyncBufferOf(this.file),
      // Described as a file of one row group, so that the time to plan a read does not grow with the others.
      metadata: {
        ...this.metadata,
        schema: withRawDecimals(this.metadata.schema),
        row_groups: [group],
        num_rows: group.num_rows,
      },
      columns: [name],
      compressors: this.libraries.compressors,
      parsers: FINE_TIMES,
      utf8: false,
      onChunk: (chunk) => chunks.push(chunk),
    });
    const pages = chunks.sort((a, b) => a.rowStart - b.rowStart).map((chunk) => chunk.columnData);
    const rows = pages.reduce((total, page) => total + page.length, 0);
    if (rows !== Number(group.num_rows)) throw new Error(`column ${name} has ${rows} of ${group.num_rows} rows`);
    return pages;
  }

  /** hyparquet ignores checksums, and trusts each page's count of values enough to allocate by it. */
  private checkPages(group: RowGroup, name: string): void {
    const chunk = group.columns.find((column) => column.meta_data?.path_in_schema[0] === name)?.meta_data;
    if (!chunk) throw new Error(`a row group lacks column ${name}`);
    const start = Number(chunk.dictionary_page_offset || chunk.data_page_offset);
    const bytes = this.file.slice(start, start + Number(chunk.total_compressed_size));
    const reader = { view: new DataView(bytes.buffer), offset: 0 };
    for (let rowsLeft = Number(group.num_rows); rowsLeft > 0; ) {
      const header = this.libraries.parquetHeader(reader);
      const end = reader.offset + header.compressed_page_size;
      rowsLeft -= (header.data_page_header ?? header.data_page_header_v2)?.num_values ?? 0;
      const isSound =
        rowsLeft >= 0 &&
        end >= reader.offset &&
        end <= bytes.length &&
        header.uncompressed_page_size <= chunk.total_uncompressed_size;
      if (!isSound) throw new Error(`a page of column ${name} has the wrong size`);
      // Node has crc32 from 20.15 on.
      if (
        header.crc !== undefined &&
        crc32 !== undefined &&
        header.crc >>> 0 !== crc32(bytes.subarray(reader.offset, end))
      ) {
        throw new Error(`a page of column ${name} fails its checksum`);
      }
      reader.offset = end;
    }
  }
}

export async function openParquet(source: Source): Promise<Table> {
  const libraries = await loadLibraries();
  const file = await source.seekable();
  try {
    return new ParquetTable(libraries, file, await libraries.parquetMetadataAsync(asyncBufferOf(file)));
  } catch (error) {
    throw damaged('Parquet', error);
  }
}
