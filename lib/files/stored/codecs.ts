// The codecs of Parquet and Arrow. Each is loaded when a file first needs it, and leaves all but small jobs to Node's thread pool.

import { promisify } from 'node:util';
import { nodeModule } from '../../host.js';
import { addon } from '../../kernels/addon.js';
import { allocate } from '../../kernels/allocate.js';
import { ElementType } from '../../kernels/source.js';
import { optional } from '../optional.js';
import { fitPool } from './pool.js';
import { bytesOf } from './vector.js';

/** `size` is what the file says the result will be. Some writers get it wrong, so it is only trusted where needed. */
export type Codec = (compressed: Uint8Array, size: number) => Uint8Array | Promise<Uint8Array>;

type ZlibCall = (bytes: Uint8Array, options: object, done: (error: Error | null, result: Buffer) => void) => void;
type ZlibSyncCall = (bytes: Uint8Array, options: object) => Buffer;

const MOST_BYTES = 2 ** 31 - 1;
const SMALLEST_PIECE = 1 << 10;
const LARGEST_PIECE = 1 << 24;
// What the formats can reach at best. A size that claims more would only make the library allocate it.
const SNAPPY_RATIO = 22;
const LZ4_RATIO = 256;
const KEPT_BYTES = 1 << 24;
const HADOOP_HEADER = 8;
/** Less is done by the time that another thread has begun. */
const LEAST_POOLED = 1 << 14;
/** Smaller results may share their memory with others. */
const SMALLEST_DISCARDED = Buffer.poolSize;

function fromZlib(decompress: ZlibCall, decompressSync: ZlibSyncCall): Codec {
  const pooled = promisify(decompress);
  return (bytes, size) => {
    // With a byte to spare, one piece and one turn of the pool are enough.
    const chunkSize = Math.min(Math.max(size + 1, SMALLEST_PIECE), LARGEST_PIECE);
    const isQuick = Math.max(size, bytes.length) < LEAST_POOLED;
    return (isQuick ? decompressSync : pooled)(bytes, { chunkSize, maxOutputLength: MOST_BYTES });
  };
}

function checkSize(size: number, most: number): void {
  if (!(size >= 0 && size <= most)) throw new Error('compressed data claims an impossible size');
}

/** The number that a Snappy block starts with, seven bits to a byte. */
function snappySize(bytes: Uint8Array): number {
  let size = 0;
  for (let at = 0; at < 5 && (at === 0 || bytes[at - 1] >= 0x80); at++) size += (bytes[at] & 0x7f) * 128 ** at;
  return size;
}

/** `leastPooled` is how much a block must grow by. What did not shrink is only copied, which is quick. */
function snappy(leastPooled: number): Codec {
  const { uncompress, uncompressSync } = optional<typeof import('snappy')>('snappy');
  return (bytes) => {
    const size = snappySize(bytes);
    checkSize(size, SNAPPY_RATIO * bytes.length);
    const isQuick = size - bytes.length < leastPooled && size < LARGEST_PIECE;
    return (isQuick ? uncompressSync : uncompress)(bytes) as Buffer | Promise<Buffer>;
  };
}

function zstd(): Codec {
  // Node has it from 22.15 on.
  const zlib = nodeModule('zlib') as { zstdDecompress?: ZlibCall; zstdDecompressSync?: ZlibSyncCall };
  if (zlib.zstdDecompress && zlib.zstdDecompressSync) return fromZlib(zlib.zstdDecompress, zlib.zstdDecompressSync);
  const name = '@mongodb-js/zstd';
  const { decompress } = optional<typeof import('@mongodb-js/zstd')>(name, `${name}@1`);
  return (bytes) => decompress(bytesOf(bytes));
}

const loadLz4 = () => optional<typeof import('lz4-napi')>('lz4-napi');

function lz4Frame(): Codec {
  const { decompressFrame } = loadLz4();
  return (bytes) => decompressFrame(bytes);
}

function lz4Block(): Codec {
  const { uncompress, uncompressSync } = loadLz4();
  return (bytes, size) => {
    checkSize(size, LZ4_RATIO * bytes.length);
    const sized = Buffer.concat([bytesOf(Uint32Array.of(size)), bytes]);
    return size < LEAST_POOLED ? uncompressSync(sized) : uncompress(sized).finally(() => discard(sized));
  };
}

/** Hadoop puts two sizes before each block. Other writers gave the same name to one bare block. */
function lz4Hadoop(): Codec {
  const decompress = lz4Block();
  return async (compressed, size) => {
    const blocks: [Buffer, number][] = [];
    let rest = bytesOf(compressed);
    while (rest.length >= HADOOP_HEADER && HADOOP_HEADER + rest.readUInt32BE(4) <= rest.length) {
      const end = HADOOP_HEADER + rest.readUInt32BE(4);
      blocks.push([rest.subarray(HADOOP_HEADER, end), rest.readUInt32BE(0)]);
      rest = rest.subarray(end);
    }
    if (rest.length > 0) return decompress(compressed, size);
    return Buffer.concat(await Promise.all(blocks.map((block) => decompress(...block))));
  };
}

const LOADERS = {
  snappy: () => snappy(LEAST_POOLED),
  /** For a caller that would otherwise be idle. */
  snappyHere: () => snappy(Infinity),
  zstd,
  lz4Frame,
  lz4Block,
  lz4Hadoop,
  gzip: () => fromZlib(nodeModule('zlib').gunzip, nodeModule('zlib').gunzipSync),
  brotli: () => fromZlib(nodeModule('zlib').brotliDecompress, nodeModule('zlib').brotliDecompressSync),
};

export type CodecName = keyof typeof LOADERS;

const loaded: Partial<Record<CodecName, Codec>> = {};

/**
 * Saves page faults. glibc hands memory back to the system until it has seen a larger block freed, which the first is.
 * The second then lies in its heap, and leaves huge pages there for the blocks that follow.
 */
function prepareHeap(): void {
  for (let block = 0; block < 2; block++) discard(allocate(ElementType.Uint8, KEPT_BYTES) as Uint8Array);
}

function load(name: CodecName): Codec {
  if (Object.keys(loaded).length === 0) prepareHeap();
  // Snappy is quick enough that using its results takes a core too.
  fitPool({ spareCores: name === 'snappy' ? 1 : 0 });
  return LOADERS[name]();
}

export function decompress(name: CodecName, compressed: Uint8Array, size: number): ReturnType<Codec> {
  // Where there are no values, some writers compress nothing and others write nothing.
  if (compressed.length === 0) return compressed;
  loaded[name] ??= load(name);
  return loaded[name](compressed, size);
}

/**
 * Frees a codec's result, which must never be read again. The garbage collector would let some 64 MB pile up first,
 * and so much fresh memory takes nearly as long to touch as to fill.
 */
export function discard(decompressed: Uint8Array): void {
  if (decompressed.length >= SMALLEST_DISCARDED) addon?.discard(decompressed.buffer);
}

/** Starts work whose result may never be awaited, as when the caller stops early. */
export function ahead<Result>(work: Promise<Result>): Promise<Result> {
  work.catch(() => {});
  return work;
}
