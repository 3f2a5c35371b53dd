import type { FileHandle } from 'node:fs/promises';
import { createRequire } from 'node:module';
import type { RecordBatch, RecordBatchReader } from 'apache-arrow';
import { damaged, Failure, messageOf, optional } from '../failure.js';
import { type Arrow, keysOf, numbersOf, typeOf } from './arrow-values.js';
import { distinctNames } from './column-names.js';
import type { Seekable, Source } from './source.js';
import type { Batch, Selection, Table } from './table.js';

/** What every message starts with. */
const CONTINUATION = -1;
const END_OF_FILE = Buffer.from('ARROW1');
const END_OF_STREAM = Buffer.from([0xff, 0xff, 0xff, 0xff, 0, 0, 0, 0]);

/** apache-arrow decompresses synchronously, so its codecs are loaded beforehand. A missing one fails only if used. */
async function registerCodecs({ compressionRegistry, CompressionType }: Arrow): Promise<void> {
  type Decode = (bytes: Uint8Array) => Uint8Array;
  const codec = async (name: string, load: () => Promise<Decode>) => ({
    decode: await optional(name, load).catch((failure) => () => {
      throw failure;
    }),
  });
  const lz4 = await codec('lz4-napi', async () => {
    const { decompressFrameSync } = await import('lz4-napi');
    return (bytes) => decompressFrameSync(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
  });
  const zstd = await codec('hyparquet-compressors', async () => {
    const { decompressZstd } = await import('hyparquet-compressors');
    return (bytes) => {
      const decoded = decompressZstd(bytes);
      // What did not compress comes back as a view of the input, at an offset that no Float64Array can start at.
      return decoded.byteOffset % 8 === 0 ? decoded : new Uint8Array(decoded);
    };
  });
  compressionRegistry.set(CompressionType.LZ4_FRAME, lz4);
  compressionRegistry.set(CompressionType.ZSTD, zstd);
}

/**
 * FlatBuffers for JavaScript has no verifier, so one damaged length in a file's metadata would have apache-arrow loop
 * over billions of entries. No list can be longer than the bytes that hold it.
 */
function boundMetadataLists(): void {
  const { prototype } = createRequire(require.resolve('apache-arrow'))('flatbuffers').ByteBuffer;
  const lengthAt = prototype.__vector_len;
  prototype.__vector_len = function (offset: number): number {
    const length = lengthAt.call(this, offset);
    if (length >>> 0 > this.capacity()) throw new Error('a list is longer than the metadata that holds it');
    return length;
  };
}

/** The part of Node's `FileHandle` that apache-arrow reads a file through. */
function handleOf(file: Seekable) {
  return {
    fd: 0,
    stat: async () => ({ size: file.size }),
    close: async () => {},
    async read(buffer: Uint8Array, offset: number, length: number, position: number) {
      const bytes = file.slice(position, Math.min(position + length, file.size));
      buffer.set(bytes, offset);
      return { buffer, bytesRead: bytes.length };
    },
  };
}

interface Opened {
  readonly reader: RecordBatchReader;
  progress(batchesRead: number): number | undefined;
  /** Throws unless the input ended as it should. */
  checkEnd(batchesRead: number): void;
}

async function openFile(arrow: Arrow, source: Source): Promise<Opened> {
  const file = await source.seekable();
  if (!file.slice(file.size - END_OF_FILE.length, file.size).equals(END_OF_FILE)) throw new Error('it has no footer');
  const reader = await arrow.RecordBatchReader.from(handleOf(file) as unknown as FileHandle);
  await reader.open();
  const batches = reader.numRecordBatches;
  for (const { offset } of reader.isFile() ? (reader.footer?.recordBatches() ?? []) : []) {
    if (file.slice(offset, offset + 4).readInt32LE() !== CONTINUATION)
      throw new Error('a record batch is out of place');
  }
  return {
    reader,
    progress: (batchesRead) => batchesRead / batches,
    checkEnd(batchesRead) {
      if (batchesRead < batches) throw new Error(`it holds ${batchesRead} of ${batches} record batches`);
    },
  };
}

async function openStream(arrow: Arrow, source: Source): Promise<Opened> {
  let bytesRead = 0;
  let tail = Buffer.alloc(0);
  const pieces = (async function* () {
    for await (const piece of source.pieces()) {
      bytesRead += piece.length;
      tail = Buffer.concat([tail, piece.subarray(-END_OF_STREAM.length)]).subarray(-END_OF_STREAM.length);
      yield piece;
    }
  })();
  const reader = await arrow.RecordBatchReader.from(pieces);
  await reader.open();
  return {
    reader,
    progress: () => source.size && bytesRead / source.size,
    // A stream that is cut between two batches reads as a shorter one, but for this.
    checkEnd() {
      if (!tail.equals(END_OF_STREAM)) throw new Error('it has no end-of-stream marker');
    },
  };
}

async function* batchesOf(arrow: Arrow, opened: Opened, { numbers, keys }: Selection): AsyncIterable<Batch> {
  let batchesRead = 0;
  try {
    for await (const batch of opened.reader as AsyncIterable<RecordBatch>) {
      const { length, children } = batch.data;
      batchesRead++;
      if (length === 0) continue;
      yield {
        length,
        numbers: numbers.map((index) => numbersOf(arrow, children[index])),
        keys: keys.map((index) => keysOf(arrow, children[index])),
        startsChunk: true,
        progress: opened.progress(batchesRead),
      };
    }
    opened.checkEnd(batchesRead);
  } catch (error) {
    throw damaged('Arrow', error);
  }
}

export async function openArrow(source: Source, format: 'file' | 'stream'): Promise<Table> {
  const arrow = await optional('apache-arrow', async (): Promise<Arrow> => require('apache-arrow'));
  boundMetadataLists();
  await registerCodecs(arrow);
  try {
    const opened = await (format === 'file' ? openFile : openStream)(arrow, source);
    const { fields } = opened.reader.schema;
    const names = distinctNames(fields.map((field) => field.name));
    return {
      columns: fields.map((field, index) => ({ name: names[index], ...typeOf(arrow, field.type) })),
      batches: (selection) => batchesOf(arrow, opened, selection),
    };
  } catch (error) {
    if (!/^Unrecognized .*type/.test(messageOf(error))) throw damaged('Arrow', error);
    throw new Failure(
      `This Arrow file has a column of a type that apache-arrow cannot read (${messageOf(error)}), or is damaged. ` +
        'Save it without that column.',
    );
  }
}
