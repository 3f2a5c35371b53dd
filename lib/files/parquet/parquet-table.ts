import { info } from '../../kernels/backend.js';
import type { Bytes } from '../bytes.js';
import { damaged } from '../read-error.js';
import { inColumn } from '../stored/faults.js';
import { USUAL_THREADS } from '../stored/pool.js';
import { BATCH_ROWS, rowsOfBatch } from '../stored/vector.js';
import type { BatchColumn, ReadRequest, Table, TableBatch, TableColumn } from '../table.js';
import { ColumnReader } from './column-reader.js';
import { type Footer, type RowGroup, readFooter } from './footer.js';
import type { Schema } from './schema.js';
import { Physical } from './thrift.js';

const USUAL_PAGE_BYTES = 1 << 20;
const MOST_BYTES_AHEAD = 1 << 24;

/** Of each leaf: a page for each thread of Node's pool that has a core. More would only be fresh memory to touch. */
function bytesAheadOf(leafCount: number): number {
  const pages = Math.min(Math.max(info().threads, 2), USUAL_THREADS);
  return Math.min(pages * USUAL_PAGE_BYTES, MOST_BYTES_AHEAD / leafCount);
}

/** Row groups that are read as one. */
interface Span {
  readonly first: number;
  end: number;
  rows: number;
}

/** Joins neighbours for as long as they have no more than `mostRows` together. */
function spansOf(groups: readonly RowGroup[], mostRows: number): Span[] {
  const spans: Span[] = [];
  for (const [group, { rows }] of groups.entries()) {
    const last = spans.at(-1);
    if (last === undefined || last.rows + rows > mostRows) spans.push({ first: group, end: group + 1, rows });
    else [last.end, last.rows] = [group + 1, last.rows + rows];
  }
  return spans;
}

class ParquetTable implements Table {
  readonly columns: readonly TableColumn[];
  readonly schema: Schema;
  private readonly rowCount: number;
  readonly chunks: readonly number[];
  readonly notes = [];
  private readonly groups: readonly RowGroup[];
  private readonly metadata: Footer['metadata'];

  constructor({ schema, groups, metadata }: Footer) {
    this.schema = schema;
    this.columns = schema.columns;
    this.rowCount = groups.reduce((total, { rows }) => total + rows, 0);
    this.groups = groups;
    this.metadata = metadata;
    this.chunks = groups.map(({ rows }) => rows);
  }

  get arrowChunks(): number[] {
    const lengths: number[] = [];
    for (const rows of this.chunks) {
      for (let left = rows; left > 0; left -= BATCH_ROWS) lengths.push(Math.min(left, BATCH_ROWS));
    }
    return lengths;
  }

  joined(tables: readonly this[]): Table {
    return new ParquetTable({
      schema: this.schema,
      groups: tables.flatMap(({ groups }) => groups),
      metadata: tables.flatMap(({ metadata }) => metadata),
    });
  }

  /** Each file settles the unit of its own INT96 times. */
  canJoin(index: number): boolean {
    return this.schema.stored[index].field.leaves.every(({ physical }) => physical !== Physical.Int96);
  }

  async *batches(request: ReadRequest): AsyncIterable<TableBatch> {
    const { columns: requests, transient = false, details = false, joinsChunks } = request;
    const { groups } = this;
    const { root, stored } = this.schema;
    const indices = [...new Set(requests.map(({ index }) => index))];
    const leafCount = indices.reduce((total, index) => total + stored[index].field.leaves.length, 0);
    const plan = { root, groups, transient, details, bytesAhead: bytesAheadOf(leafCount) };
    const readers = new Map<number, ColumnReader>();
    for (const { index, durations } of requests) {
      if (readers.has(index)) continue;
      let column = stored[index];
      if (durations === 'text' && column.type.kind === 'integer') {
        column = await (await import('./durations.js')).asDurations(column, this.metadata);
      }
      readers.set(index, await this.inColumn(index, () => new ColumnReader(column, plan)));
    }
    let rowsRead = 0;
    for (const { first, end, rows } of spansOf(groups, joinsChunks ? BATCH_ROWS : 0)) {
      let bytes = 0;
      for (const reader of readers.values()) bytes += reader.startGroups(first, end);
      const step = rowsOfBatch(bytes / rows);
      for (let start = 0; start < rows; start += step) {
        const length = Math.min(step, rows - start);
        const read = new Map<number, BatchColumn>();
        for (const [index, reader] of readers) {
          await this.inColumn(index, async () => {
            read.set(index, await reader.read(length));
            if (start + length === rows) reader.endGroups();
          });
        }
        rowsRead += length;
        const columns = requests.map(({ index }) => read.get(index) as BatchColumn);
        yield { length, columns, startsChunk: start === 0, progress: rowsRead / this.rowCount };
      }
    }
  }

  private inColumn<Result>(index: number, work: () => Result | Promise<Result>): Promise<Result> {
    return inColumn('Parquet', this.columns[index].name, work);
  }
}

export async function openParquet(bytes: Bytes, sibling?: Table): Promise<Table> {
  const file = await bytes.seekable();
  try {
    return new ParquetTable(readFooter(file, sibling instanceof ParquetTable ? sibling.schema : undefined));
  } catch (error) {
    throw damaged('Parquet', error);
  }
}
