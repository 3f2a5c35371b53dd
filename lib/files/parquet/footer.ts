// The metadata at the end of a file.

import { MALFORMED } from '../../kernels/interface/pages.js';
import { wrapStructsKernel } from '../../kernels/native/pages.js';
import type { Seekable } from '../bytes.js';
import { ReadError } from '../read-error.js';
import type { CodecName } from '../stored/codecs.js';
import { type Leaf, type Schema, schemaOf } from './schema.js';
import {
  type ColumnChunk,
  checkCount,
  decodeStruct,
  type FileMetaData,
  type KeyValue,
  unwrapped,
  type Wrapped,
} from './thrift.js';

const MAGIC = 'PAR1';
/** The footer's length and the magic. */
const TAIL_BYTES = 8;
const SEARCH_BYTES = 1 << 20;
/** Each struct gains two bytes for its length. */
const WRAPPING_ROOM = 1.25;
const MOST = Number.MAX_SAFE_INTEGER;

/** By their number in the format. */
const CODECS = ['none', 'snappy', 'gzip', 'LZO', 'brotli', 'lz4Hadoop', 'zstd', 'lz4Block'] as const;

export interface RowGroup {
  readonly file: Seekable;
  readonly rows: number;
  readonly chunks: readonly Wrapped<ColumnChunk>[];
}

export interface Footer {
  readonly schema: Schema;
  /** Those that have rows. */
  readonly groups: readonly RowGroup[];
  /** That of each file. */
  readonly metadata: readonly (readonly KeyValue[])[];
}

/** One leaf's pages in one row group. */
export interface Chunk {
  readonly file: Seekable;
  readonly start: number;
  /** As stored. Some writers get it wrong, so it is only a hint. */
  readonly size: number;
  /** Its values and nulls, which in a list are more than its rows. */
  readonly entries: number;
  readonly decodedSize: number;
  readonly codec: CodecName | 'none';
}

function startOf({ field_9: data, field_11: dictionary }: NonNullable<ColumnChunk['field_3']>): number {
  return Number(dictionary && (dictionary < data || !data) ? dictionary : data);
}

/** A chunk is only checked when it is read, so that no other column can stand in the way. */
export function chunkOf({ file, rows, chunks }: RowGroup, leaf: Leaf): Chunk {
  const { field_1: otherFile, field_3: metadata, field_8: encryption } = unwrapped(chunks[leaf.index]);
  if (encryption) throw new ReadError('This column is encrypted.');
  if (otherFile?.length) throw new ReadError('This Parquet file only describes other files. Read those instead.');
  if (metadata?.field_1 !== leaf.physical) throw new Error("a column's type is not that of its schema");
  const codec = CODECS[checkCount(metadata.field_4, CODECS.length - 1, "a column's codec")];
  if (codec === 'LZO') throw new ReadError('This column is compressed with LZO. Save it with another codec.');
  const entries = checkCount(metadata.field_5, MOST, "the number of a column's values");
  if (leaf.depth === 0 ? entries !== rows : entries < rows) {
    throw new Error(`a column has ${entries} values for ${rows} rows`);
  }
  const [decodedSize, size] = [Number(metadata.field_6) || 0, Number(metadata.field_7) || 0];
  return { file, start: startOf(metadata), size, entries, decodedSize, codec };
}

/** Whether one file ends and another begins between these chunks and the footer. */
function hasJointAfter(file: Seekable, chunks: RowGroup['chunks'], footerStart: number): boolean {
  let end = 0;
  for (const chunk of chunks) {
    const { field_3: metadata } = unwrapped(chunk);
    if (metadata) end = Math.max(end, startOf(metadata) + Number(metadata.field_7));
  }
  for (let at = end; at < footerStart; at += SEARCH_BYTES) {
    if (file.slice(at, Math.min(at + SEARCH_BYTES + TAIL_BYTES, footerStart)).includes(MAGIC + MAGIC)) return true;
  }
  return false;
}

/** Of two files that were joined, the second's footer would describe the first's pages, and hide its own. */
function refuseJoined(file: Seekable, groups: readonly RowGroup[], footerStart: number): void {
  const chunks = groups.at(-1)?.chunks ?? [];
  // The last chunk mostly lies last, which saves decoding the others.
  if (hasJointAfter(file, chunks.slice(-1), footerStart) && hasJointAfter(file, chunks, footerStart)) {
    throw new ReadError('This is several Parquet files joined into one. Pass them separately.');
  }
}

/** Decoding the chunks of all columns can take longer than reading one of them. */
function withWrappedStructs(footer: Uint8Array): Uint8Array {
  const wrapped = Buffer.allocUnsafe(Math.ceil(footer.length * WRAPPING_ROOM));
  const size = wrapStructsKernel(footer.length)(footer, wrapped);
  return size === MALFORMED ? footer : wrapped.subarray(0, size);
}

export function readFooter(file: Seekable, likely?: Schema): Footer {
  const end = file.size - TAIL_BYTES;
  const tail = file.slice(Math.max(end, 0), file.size);
  if (tail.toString('latin1', 4) !== MAGIC) throw new Error('it has no footer');
  const start = end - checkCount(tail.readUInt32LE(), end, "the footer's length");
  const footer = withWrappedStructs(file.slice(start, end));
  const { struct } = decodeStruct<FileMetaData>(footer);
  const { field_2: elements, field_3: stated, field_4: rowGroups, field_5: metadata = [] } = struct;
  const schema = schemaOf(elements, likely);
  const groups = rowGroups
    .map(({ field_1: chunks, field_3: rows }) => ({
      file,
      chunks,
      rows: checkCount(rows, MOST, "a row group's length"),
    }))
    .filter(({ rows }) => rows > 0);
  if (groups.some(({ chunks }) => chunks.length !== schema.root.leaves.length)) {
    throw new Error('a row group has other columns than its schema');
  }
  const rowCount = groups.reduce((total, { rows }) => total + rows, 0);
  if (rowCount !== Number(stated)) throw new Error(`its row groups hold ${rowCount} of ${stated} rows`);
  refuseJoined(file, groups, start);
  return { schema, groups, metadata: [metadata] };
}
