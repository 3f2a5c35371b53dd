import { ENTRY_WORDS, type EntryRun, type RowWords, SHARED_ENTRY } from '../interface/cells.js';

/** `first` is the number of the run's first row in its table. */
export function writeEntries({ length, keys, hashes }: RowWords, run: EntryRun, first: number): void {
  const { row, count, page, entry } = run;
  for (let i = 0, at = entry * ENTRY_WORDS; i < count; i++, at += ENTRY_WORDS) {
    page[at] = keys[row + i];
    page[at + 1] = keys[length + row + i];
    page[at + 2] = hashes[row + i];
    page[at + 3] = hashes[length + row + i];
    page[at + 4] = first + i;
  }
}

/** `at` is the entry's first word. */
export function isEntryOf(page: Uint32Array, at: number, { length, keys, hashes }: RowWords, row: number): boolean {
  const inKey = (page[at] ^ keys[row]) | (page[at + 1] ^ keys[length + row]);
  return (inKey | (page[at + 2] ^ hashes[row]) | (page[at + 3] ^ hashes[length + row])) === 0;
}

/** Marks the entries as shared for as long as they are those of the rows, and counts them. */
export function shareEntries(words: RowWords, { row, count, page, entry }: EntryRun): number {
  let shared = 0;
  for (let at = entry * ENTRY_WORDS; shared < count && isEntryOf(page, at, words, row + shared); at += ENTRY_WORDS) {
    page[at + 4] |= SHARED_ENTRY;
    shared++;
  }
  return shared;
}
