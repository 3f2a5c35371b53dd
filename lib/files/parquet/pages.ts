// A leaf's pages in file order, read and decompressed ahead of their use.

import { nodeModule } from '../../host.js';
import { ReadError } from '../read-error.js';
import { ahead, type Codec, decompress, discard } from '../stored/codecs.js';
import { NO_BYTES } from '../stored/vector.js';
import { ChunkBytes } from './chunk-bytes.js';
import type { Chunk } from './footer.js';
import type { Leaf } from './schema.js';
import { type StoredPage, StoredPages } from './stored-pages.js';
import { checkCount, Encoding, type PageHeader, PageType } from './thrift.js';

/** More would leave the cache before it is used. */
const LONGEST_READ = 1 << 20;
/** A leaf of fewer bytes would only wait for the pool. */
const SHORTEST_POOLED = 1 << 18;
const MOST_PAGES_AHEAD = 32;
/** A page that is ready at once gains nothing by waiting, and leaves the cache. So its bytes count many times. */
const WEIGHT_OF_READY = 8;
const LENGTH_BYTES = 4;

export interface Page {
  readonly isDictionary: boolean;
  readonly startsChunk: boolean;
  /** Its values and nulls. */
  readonly entries: number;
  readonly encoding: Encoding;
  readonly repetitions: Uint8Array;
  readonly definitions: Uint8Array;
  readonly values: Uint8Array;
}

function checkSum(body: Uint8Array, stated: number): void {
  if (nodeModule('zlib').crc32(body) !== stated >>> 0) throw new Error('a page fails its checksum');
}

/** In a page of version 1, each kind of level that the leaf has follows its length. Gives those that `bytes` start with. */
function leadingLevels(bytes: Uint8Array, encoding: Encoding): Uint8Array {
  if (encoding !== Encoding.Runs) throw new ReadError('This column has levels in an encoding that is obsolete.');
  const size = bytes[0] | (bytes[1] << 8) | (bytes[2] << 16) | (bytes[3] << 24);
  return bytes.subarray(LENGTH_BYTES, LENGTH_BYTES + checkLevels(size, bytes.length - LENGTH_BYTES));
}

function checkLevels(size: number, most: number): number {
  return checkCount(size, most, "the size of a page's levels");
}

/** The bytes at the start of a page that are never compressed: in version 2, its levels. */
function bareSize({ field_1: type, field_8: second }: PageHeader, body: Uint8Array): number {
  if (type !== PageType.DataV2 || !second) return 0;
  const repetitions = checkLevels(second.field_6, body.length);
  return repetitions + checkLevels(second.field_5, body.length - repetitions);
}

/** The rest of a page, decompressed. */
function contentsOf(header: PageHeader, codec: Chunk['codec'], body: Uint8Array): ReturnType<Codec> {
  const { field_1: type, field_2: size, field_4: sum, field_8: second } = header;
  if (sum !== undefined) checkSum(body, sum);
  const start = bareSize(header, body);
  const isCompressed = codec !== 'none' && !(type === PageType.DataV2 && second?.field_7 === false);
  return isCompressed ? decompress(codec, body.subarray(start), size - start) : body.subarray(start);
}

function pageOf({ header, body, entries, startsChunk }: StoredPage, contents: Uint8Array, leaf: Leaf): Page {
  const { field_1: type, field_5: first, field_8: second } = header;
  const isDictionary = type === PageType.Dictionary;
  let encoding = Encoding.Plain;
  let repetitions: Uint8Array = NO_BYTES;
  let definitions: Uint8Array = NO_BYTES;
  let values = contents;
  if (type === PageType.DataV2 && second) {
    encoding = second.field_4;
    repetitions = body.subarray(0, second.field_6);
    definitions = body.subarray(second.field_6, bareSize(header, body));
  } else if (type === PageType.Data && first) {
    encoding = first.field_2;
    if (leaf.depth > 0) {
      repetitions = leadingLevels(values, first.field_4);
      values = values.subarray(LENGTH_BYTES + repetitions.length);
    }
    if (leaf.definition > 0) {
      definitions = leadingLevels(values, first.field_3);
      values = values.subarray(LENGTH_BYTES + definitions.length);
    }
  } else if (!isDictionary) throw new Error('a page is of no known type');
  return { isDictionary, startsChunk, entries, encoding, repetitions, definitions, values };
}

interface Pending {
  readonly stored: StoredPage;
  readonly contents: ReturnType<Codec>;
  /** What it counts for against the bytes that are read ahead. */
  readonly weight: number;
}

/** With `prefersHere`, Snappy runs on this thread unless the page is very large. */
function pendingOf(stored: StoredPage, prefersHere: boolean): Pending {
  const { header, body, chunk } = stored;
  const contents = contentsOf(header, prefersHere && chunk.codec === 'snappy' ? 'snappyHere' : chunk.codec, body);
  const isReady = ArrayBuffer.isView(contents);
  const weight = Math.max(body.length, Number(header.field_2) || 0) * (isReady ? WEIGHT_OF_READY : 1);
  return { stored, contents: isReady ? contents : ahead(contents), weight };
}

/** Whether work is still not done once the event loop has heard from the pool. */
function isLate(work: Promise<unknown>): Promise<boolean> {
  return new Promise((resolve) => {
    const settled = (): void => resolve(false);
    work.then(settled, settled);
    setImmediate(resolve, true);
  });
}

export class PageQueue {
  private readonly stored: StoredPages;
  private readonly pending: Pending[] = [];
  private readonly source = new ChunkBytes();
  private readonly isShort: boolean;
  /** The contents of the last page, if a codec made them. */
  private decompressed: Uint8Array = NO_BYTES;
  private pendingBytes = 0;

  constructor(
    private readonly leaf: Leaf,
    chunks: readonly Chunk[],
    private readonly bytesAhead: number,
  ) {
    this.isShort = chunks.reduce((total, { decodedSize }) => total + decodedSize, 0) < SHORTEST_POOLED;
    this.stored = new StoredPages(this.source, chunks, Math.min(bytesAhead, LONGEST_READ));
    this.readAhead();
  }

  /** The next page, whose bytes last until the one after it is asked for. */
  async next(): Promise<Page> {
    const { stored, contents } = this.advance();
    const bytes = ArrayBuffer.isView(contents) ? contents : await this.fromPool(stored, contents);
    this.decompressed = stored.memory.holds(bytes) ? NO_BYTES : bytes;
    return pageOf(stored, bytes, this.leaf);
  }

  private advance(): Pending {
    discard(this.decompressed);
    if (this.pending.length === 0 && !this.readOne()) throw new Error('a column has too few pages');
    const page = this.pending.shift() as Pending;
    this.pendingBytes -= page.weight;
    this.source.releaseUpTo(page.stored.memory);
    this.readAhead();
    return page;
  }

  private async fromPool({ chunk }: StoredPage, contents: Promise<Uint8Array>): Promise<Uint8Array> {
    if (chunk.codec === 'snappy' && (await isLate(contents))) this.helpPool();
    return await contents;
  }

  private readAhead(): void {
    while (this.pendingBytes < this.bytesAhead && this.pending.length < MOST_PAGES_AHEAD && this.readOne());
  }

  private readOne(): boolean {
    const stored = this.stored.next();
    if (stored === undefined) return false;
    this.queue(pendingOf(stored, this.isShort));
    return true;
  }

  /** Decompresses a further page on this thread. Only what the pool gets has weight. */
  private helpPool(): void {
    const stored = this.stored.next();
    if (stored === undefined) return;
    const page = pendingOf(stored, true);
    this.queue(page.contents instanceof Promise ? page : { ...page, weight: 0 });
  }

  private queue(page: Pending): void {
    this.pending.push(page);
    this.pendingBytes += page.weight;
  }
}
