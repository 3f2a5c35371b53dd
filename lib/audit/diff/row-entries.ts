// The hashes of a table's rows, as the kernel that pairs them takes them.

import { discard } from '../../files/stored/codecs.js';
import { allocate } from '../../kernels/allocate.js';
import { BLOCK_WORDS, ENTRY_WORDS, PAGE_ROWS, type RowWords } from '../../kernels/interface/cells.js';
import { isEntryOf } from '../../kernels/js/row-entries.js';
import { shareEntriesKernel, writeEntriesKernel } from '../../kernels/native/cells.js';
import { ElementType } from '../../kernels/source.js';
import type { BatchHashes } from '../tables/tally.js';

const PAGE_WORDS = PAGE_ROWS * ENTRY_WORDS;
/** Enough for the system to give huge pages, which take fewer faults. The first has one page, for short tables. */
const PAGES_A_SLAB = 32;
/** How many of A's rows are searched for each of B's that has lost its way. */
const REACH = 4;

/**
 * Copies mostly keep their rows in order, and fresh memory is slow to touch. So a row of B that equals the next of A
 * shares its entry. Which rows do so never changes what they are paired with.
 */
export class RowEntries {
  readonly pages: Uint32Array[] = [];
  count = 0;
  /** See `Pairing`. */
  readonly shifts: number[] = [];
  private readonly slabs: Uint32Array[] = [];
  /** The rest of the last slab. */
  private unused: Uint32Array = new Uint32Array();
  /** The row of A after the last that was shared, and how many rows have had entries of their own since. */
  private next = 0;
  private misses = 0;
  private shift: number | undefined;
  /** How many entries were last shared at once. The next run is likely to be as long. */
  private lastRun = 0;

  /** Those of B are given those of A. */
  constructor(private readonly ofA?: RowEntries) {}

  /** Without a key, the other half of the row's hash stands for one. */
  add({ rows: hashes, keys }: BatchHashes, first: number): void {
    const length = hashes.length / BLOCK_WORDS;
    const words = { length, keys: keys ?? hashes.subarray(2 * length), hashes };
    const { ofA } = this;
    if (!ofA) this.append(words, 0, length, first);
    for (let row = 0; ofA && row < length; ) {
      // Searches get rarer as they get longer, so tables in different orders lose little by them.
      const wait = 2 ** (32 - Math.clz32(this.misses)) - 1 - this.misses;
      const found = wait > 0 ? -1 : ofA.find(words, row, this.next, REACH * (this.misses + 1));
      if (found < 0) {
        const end = Math.min(length, row + Math.max(wait, 1));
        this.append(words, row, end, first);
        this.misses += end - row;
        row = end;
        continue;
      }
      if (first + row - found !== this.shift) this.shifts.push(found, first + row);
      this.shift = first + row - found;
      const shared = ofA.share(words, row, found);
      this.next = found + shared;
      this.misses = 0;
      row += shared;
    }
  }

  /** Once the rows are paired. */
  free(): void {
    this.pages.length = 0;
    this.unused = new Uint32Array();
    for (const slab of this.slabs.splice(0)) discard(new Uint8Array(slab.buffer));
  }

  /** The first of `reach` entries from `start` on that has a row's hash, or -1. */
  private find(words: RowWords, row: number, start: number, reach: number): number {
    const hash = words.hashes[row];
    for (let entry = start, end = Math.min(this.count, start + reach); entry < end; entry++) {
      const page = this.pages[(entry / PAGE_ROWS) | 0];
      const at = (entry % PAGE_ROWS) * ENTRY_WORDS;
      if (page[at + 2] === hash && isEntryOf(page, at, words, row)) return entry;
    }
    return -1;
  }

  /** Marks the entries from `entry` on, for as long as they are those of the rows and in one page, and counts them. */
  private share(words: RowWords, row: number, start: number): number {
    const [page, entry] = [this.pages[Math.floor(start / PAGE_ROWS)], start % PAGE_ROWS];
    const count = Math.min(words.length - row, this.count - start, PAGE_ROWS - entry);
    this.lastRun = shareEntriesKernel(this.lastRun)(words, { row, count, page, entry });
    return this.lastRun;
  }

  private append(words: RowWords, start: number, end: number, first: number): void {
    for (let row = start; row < end; ) {
      const entry = this.count % PAGE_ROWS;
      if (entry === 0) this.addPage();
      const [page, count] = [this.pages[this.pages.length - 1], Math.min(end - row, PAGE_ROWS - entry)];
      writeEntriesKernel(count)(words, { row, count, page, entry }, first + row);
      this.count += count;
      row += count;
    }
  }

  private addPage(): void {
    if (this.unused.length === 0) {
      const pages = this.pages.length === 0 ? 1 : PAGES_A_SLAB;
      this.unused = allocate(ElementType.Uint32, pages * PAGE_WORDS) as Uint32Array;
      this.slabs.push(this.unused);
    }
    this.pages.push(this.unused.subarray(0, PAGE_WORDS));
    this.unused = this.unused.subarray(PAGE_WORDS);
  }
}
