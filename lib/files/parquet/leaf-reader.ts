// Decodes a leaf's pages into vectors of any length.

import { MALFORMED, type Packed, type Runs, type Stretch } from '../../kernels/interface/pages.js';
import {
  placeEntriesKernel,
  placeValuesKernel,
  unpackRunsKernel,
  unpackValidityKernel,
} from '../../kernels/native/pages.js';
import { bytesFor } from '../../kernels/rows/bitmap.js';
import { Reusable } from '../stored/reusable.js';
import { BATCH_ROWS, bytesOf, NO_BYTES, type Vector, viewAs } from '../stored/vector.js';
import { BatchTexts, ID_BYTES } from './batch-texts.js';
import { toPlain } from './encodings.js';
import { Int96Times } from './int96.js';
import type { Page, PageQueue } from './pages.js';
import { finished, placedSize, plainTexts, plainValues } from './plain.js';
import type { Leaf } from './schema.js';
import { checkCount, Encoding, Physical } from './thrift.js';
import { UNTYPED } from './types.js';

const LENGTH_BYTES = 4;
const LONGEST_KNOWN_DICTIONARY = 1 << 10;
const MOST_KNOWN_DICTIONARIES = 128;
const VECTOR_ALIGNMENT = 8;
const BOOLEANS: Packed = { bytes: Uint8Array.of(0, 1), size: 1 };

/** The values of a page, or the entries of a dictionary. */
type Entries = Packed | Vector;

function countOf(entries: Entries): number {
  return 'length' in entries ? entries.length : entries.bytes.length / entries.size;
}

function runsOf(bytes: Uint8Array, width: number): Runs {
  return { bytes, width, offset: 0, taken: 0 };
}

function levelRuns(bytes: Uint8Array, highest: number): Runs {
  return runsOf(bytes, 32 - Math.clz32(highest));
}

function unpackLevels(runs: Runs, to: Uint32Array, highest: number): void {
  const largest = unpackRunsKernel(to.length)(runs, to);
  if (largest === MALFORMED || largest > highest) throw new Error('a page has levels that are missing or too large');
}

/** False if an id is missing or too large. */
function placeEntries(entries: Entries, ids: Runs, rows: Stretch, to: Uint8Array, texts: BatchTexts): boolean {
  const length = rows.end - rows.start;
  if (!('length' in entries)) return placeEntriesKernel(length)(entries, ids, rows, to);
  const inBatch = texts.idsOfEntries(entries);
  if (rows.validity !== undefined || !texts.hasOnePart) return placeEntriesKernel(length)(inBatch, ids, rows, to);
  const largest = unpackRunsKernel(length)(ids, viewAs(Uint32Array, to).subarray(rows.start, rows.end));
  return largest !== MALFORMED && largest < entries.length;
}

/** The memory of one batch. */
export class BatchMemory {
  readonly values = new Reusable();
  readonly validity = new Reusable();
  readonly texts = new Reusable();
  readonly offsets = new Reusable();

  /** A transient batch is not used once the next is read, so it may also lie in a page. */
  constructor(readonly life: 'transient' | 'kept' = 'kept') {}
}

/** Where the levels of each entry go, for a leaf in a list. */
export interface EntryLevels {
  readonly repetitions: Uint32Array;
  readonly definitions: Uint32Array;
}

export class LeafReader {
  private readonly size: number;
  private readonly int96 = new Int96Times();
  /** For values that are not used as they lie in their page. */
  private readonly memory = {
    decoded: new Reusable(),
    values: new Reusable(),
    copy: new Reusable(),
    dictionary: new Reusable(),
  };
  private dictionary: Entries | undefined;
  private readonly knownDictionaries = new Map<string, Vector>();
  /** The entries that the current page still has. */
  private left = 0;
  private repetitions = runsOf(NO_BYTES, 0);
  private definitions = runsOf(NO_BYTES, 0);
  private entries: Entries = BOOLEANS;
  /** The ids of the page's values among `entries`, or else how many of those have been used. */
  private place: Runs | number = 0;

  constructor(
    readonly leaf: Leaf,
    private readonly pages: PageQueue,
  ) {
    this.size = placedSize(leaf);
  }

  /** The next entries. */
  async read(length: number, memory: BatchMemory, levels?: EntryLevels): Promise<Vector> {
    const { leaf } = this;
    let bytes = memory.values.take(length * (this.size || ID_BYTES));
    const bitmap = memory.validity.take(bytesFor(length));
    const texts = new BatchTexts(length, memory);
    let nulls = 0;
    for (let start = 0; start < length; ) {
      while (this.left === 0) this.open(await this.pages.next());
      const end = Math.min(start + this.left, length);
      if (levels !== undefined) this.readLevels(start, end, levels);
      const present = this.readValidity(this.definitions, start, end, bitmap);
      const rows = { start, end, validity: present < end - start ? bitmap : undefined };
      const inPage = present === length && memory.life === 'transient' ? this.valuesInPage(length) : undefined;
      if (inPage === undefined) this.placeValues(present, rows, bytes, texts);
      else bytes = inPage;
      nulls += end - start - present;
      this.left -= end - start;
      start = end;
    }
    if (leaf.typeName === UNTYPED && nulls < length) throw new Error('a column of nulls holds values');
    const vector = { type: leaf.type, length, bytes, validity: nulls > 0 ? bitmap : undefined };
    if (this.size === 0) return texts.finish(vector);
    return leaf.physical === Physical.Int96 ? this.int96.read(vector) : finished(vector, leaf);
  }

  private readLevels(start: number, end: number, { repetitions, definitions }: EntryLevels): void {
    const { depth, definition } = this.leaf;
    if (depth > 0) unpackLevels(this.repetitions, repetitions.subarray(start, end), depth);
    if (definition > 0) unpackLevels({ ...this.definitions }, definitions.subarray(start, end), definition);
  }

  /** Returns how many of the rows are present. */
  private readValidity(runs: Runs, start: number, end: number, bitmap: Uint8Array): number {
    const { definition } = this.leaf;
    if (definition === 0) return end - start;
    const present = unpackValidityKernel(end - start)(runs, definition, start, end, bitmap);
    if (present === MALFORMED) throw new Error('a page has levels that are missing or too large');
    return present;
  }

  /** The page's next values where they lie, if a vector may start there. */
  private valuesInPage(count: number): Uint8Array | undefined {
    const { entries, place, size } = this;
    if (typeof place !== 'number' || size === 0 || place + count > countOf(entries)) return undefined;
    const bytes = entries.bytes.subarray(place * size, (place + count) * size);
    if (bytes.byteOffset % VECTOR_ALIGNMENT !== 0) return undefined;
    this.place = place + count;
    return bytes;
  }

  private placeValues(count: number, rows: Stretch, to: Uint8Array, texts: BatchTexts): void {
    const { entries, place } = this;
    if (typeof place !== 'number') {
      if (placeEntries(entries, place, rows, to, texts)) return;
      throw new Error('a page has dictionary ids that are missing or too large');
    }
    if (place + count > countOf(entries)) throw new Error('a page holds fewer values than it should');
    this.place = place + count;
    const values =
      'length' in entries
        ? texts.idsOfCopies(entries, place, count)
        : { bytes: entries.bytes.subarray(place * entries.size), size: entries.size };
    placeValuesKernel(rows.end - rows.start)(values, rows, to);
  }

  private entriesOf(plain: Uint8Array, most: number, memory: Reusable): Entries {
    return this.size === 0 ? plainTexts(plain, most, this.leaf, memory) : plainValues(plain, most, this.leaf, memory);
  }

  /** It outlasts the bytes of its page. One of texts goes to the caller, and so also outlasts the next dictionary. */
  private dictionaryOf({ values, entries }: Page): Entries {
    const { leaf, memory } = this;
    if (this.size === 0) return this.textDictionaryOf(values, entries);
    const copy = memory.copy.take(values.length);
    copy.set(values);
    return plainValues(copy, entries, leaf, memory.dictionary);
  }

  /** Row groups often repeat a short one. As the same object, its keys are looked up once. */
  private textDictionaryOf(page: Uint8Array, count: number): Vector {
    const { leaf, knownDictionaries: known } = this;
    const text = page.length <= LONGEST_KNOWN_DICTIONARY ? bytesOf(page).toString('latin1') : undefined;
    const earlier = text === undefined ? undefined : known.get(text);
    if (earlier?.length === count) return earlier;
    const dictionary = plainTexts(page, count, leaf, new Reusable());
    if (text !== undefined && known.size < MOST_KNOWN_DICTIONARIES) known.set(text, dictionary);
    return dictionary;
  }

  private open(page: Page): void {
    const { leaf, memory } = this;
    const { values, encoding, entries: count } = page;
    if (page.startsChunk) this.dictionary = undefined;
    if (page.isDictionary) {
      this.dictionary = this.dictionaryOf(page);
      if (countOf(this.dictionary) < count) throw new Error('a dictionary holds fewer values than it should');
      return;
    }
    this.left = count;
    this.repetitions = levelRuns(page.repetitions, leaf.depth);
    this.definitions = levelRuns(page.definitions, leaf.definition);
    if (encoding === Encoding.RunsDictionary || encoding === Encoding.PlainDictionary) {
      this.entries = this.dictionary ?? this.entriesOf(NO_BYTES, 0, new Reusable());
      this.place = runsOf(values.subarray(1), checkCount(values[0] ?? 0, 32, 'the width of dictionary ids'));
    } else if (encoding === Encoding.Runs && leaf.physical === Physical.Boolean) {
      this.entries = BOOLEANS;
      this.place = runsOf(values.subarray(LENGTH_BYTES), 1);
    } else {
      const plain =
        encoding === Encoding.Plain
          ? values
          : toPlain({ bytes: values, encoding, count: this.countValues(), memory: memory.decoded }, leaf);
      this.entries = this.entriesOf(plain, count, memory.values);
      this.place = 0;
    }
  }

  /** Those of a page that has just been opened. */
  private countValues(): number {
    const runs = { ...this.definitions };
    const bitmap = new Uint8Array(bytesFor(Math.min(this.left, BATCH_ROWS)));
    let present = 0;
    for (let left = this.left; left > 0; left -= BATCH_ROWS) {
      present += this.readValidity(runs, 0, Math.min(left, BATCH_ROWS), bitmap);
    }
    return present;
  }
}
