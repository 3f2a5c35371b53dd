// Finds a leaf's pages in its chunks.

import type { Seekable } from '../bytes.js';
import type { Reusable } from '../stored/reusable.js';
import type { ChunkBytes } from './chunk-bytes.js';
import type { Chunk } from './footer.js';
import { checkCount, type Decoded, decodeStruct, type PageHeader, PageType } from './thrift.js';

const USUAL_HEADER = 1 << 9;
const LONGEST_HEADER = 1 << 24;
const MOST_DICTIONARY_ENTRIES = 2 ** 31;

export interface StoredPage {
  readonly header: PageHeader;
  readonly chunk: Chunk;
  readonly body: Uint8Array;
  readonly memory: Reusable;
  readonly entries: number;
  readonly startsChunk: boolean;
}

/** A header does not say how long it is, and its statistics can be of any length. */
function readHeader(source: ChunkBytes, file: Seekable, start: number, wanted: number): Decoded<PageHeader> {
  const most = Math.min(checkCount(file.size - start, file.size, 'the room for a page'), LONGEST_HEADER);
  for (let size = USUAL_HEADER; ; size *= 32) {
    const bytes = source.take(file, start, Math.min(size, most), wanted);
    try {
      return decodeStruct<PageHeader>(bytes);
    } catch (error) {
      if (size >= most) throw error;
    }
  }
}

export class StoredPages {
  private chunkNumber = -1;
  private at = 0;
  /** The entries of the chunk's further pages. */
  private left = 0;

  /** A chunk of up to `longestRead` bytes is read at once, and a longer one by pages, each with the next header. */
  constructor(
    private readonly source: ChunkBytes,
    private readonly chunks: readonly Chunk[],
    private readonly longestRead: number,
  ) {}

  next(): StoredPage | undefined {
    while (this.left > 0 || this.startChunk()) {
      const page = this.read(this.chunks[this.chunkNumber]);
      if (page !== undefined) return page;
    }
    return undefined;
  }

  private startChunk(): boolean {
    if (this.chunkNumber + 1 === this.chunks.length) return false;
    ({ start: this.at, entries: this.left } = this.chunks[++this.chunkNumber]);
    return true;
  }

  /** Passes over an index page. */
  private read(chunk: Chunk): StoredPage | undefined {
    const { source, at } = this;
    const { file } = chunk;
    const wanted = chunk.size <= this.longestRead ? chunk.size + USUAL_HEADER : 0;
    const { struct: header, size: headerSize } = readHeader(source, file, at, wanted);
    const start = at + headerSize;
    const size = checkCount(header.field_3, file.size - start, "a page's size");
    this.at = start + size;
    if (header.field_1 === PageType.Index) return undefined;
    const startsChunk = at === chunk.start;
    const entries = this.countEntries(header, startsChunk);
    const body = source.take(file, start, size, size + USUAL_HEADER);
    return { header, chunk, body, memory: source.memory, entries, startsChunk };
  }

  private countEntries(header: PageHeader, startsChunk: boolean): number {
    const what = "the number of a page's values";
    if (header.field_1 === PageType.Dictionary) {
      if (!startsChunk) throw new Error('a dictionary page is out of place');
      return checkCount(header.field_7?.field_1, MOST_DICTIONARY_ENTRIES, what);
    }
    const details = header.field_1 === PageType.DataV2 ? header.field_8 : header.field_5;
    const entries = checkCount(details?.field_1, this.left, what);
    this.left -= entries;
    return entries;
  }
}
