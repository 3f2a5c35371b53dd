// Distinct keys in a hash table that lasts from batch to batch, each as eight bytes or as text, and never as an object.

import { times } from '../../kernels/formula.js';
import type { IdArray, KeyTable, TextChunk } from '../../kernels/interface/keys.js';
import { hashNumbersKernel, hashTextKernel } from '../../kernels/native/groups.js';
import { bytesFor, clearBit } from '../../kernels/rows/bitmap.js';
import { ElementCost, overElements } from '../../kernels/sliced/elements.js';
import { LastingHashing } from '../../kernels/sliced/keys.js';
import { reordered } from '../../kernels/sliced/renumber.js';
import { ARRAY_CLASSES, densePiece, ElementType, isInteger, type Source, storedSource } from '../../kernels/source.js';
import type { Steps } from '../../kernels/steps.js';
import { textParts } from '../text-keys.js';
import { encodedChunk } from './key-text.js';

/** How a store keeps its keys. A column moves down this list when a key no longer fits. */
export const enum Form {
  Int32,
  Double,
  Int64,
  Uint64,
  Text,
}

/** A key as a store takes it. Bytes are those of a string. */
export type Entry = number | bigint | string | Uint8Array | null;

const ELEMENT_TYPES = [ElementType.Int32, ElementType.Float64, ElementType.Int64, ElementType.Uint64];
const NUMBER_COST = 6;
const TEXT_COST = 24;

/** The one way to write each number: an integer is a bigint just if it is not a safe one. */
export function canonicalNumber(key: number | bigint): number | bigint {
  const number = Number(key);
  if (Number.isSafeInteger(number)) return number + 0;
  return typeof key === 'bigint' || Number.isInteger(key) ? BigInt(key) : key;
}

/** The same, and quicker, for a double that is not −0. */
function canonicalDouble(key: number): number | bigint {
  return Math.abs(key) < 2 ** 53 ? key : canonicalNumber(key);
}

export function fits(form: Form, key: Entry): boolean {
  if (key === null || form === Form.Text) return true;
  if (typeof key === 'number') {
    if (form <= Form.Double) return form === Form.Double || (key | 0) === key;
    return Number.isInteger(key) && fits(form, BigInt(key));
  }
  if (typeof key !== 'bigint') return false;
  if (form === Form.Double) return Number.isFinite(Number(key)) && BigInt(Number(key)) === key;
  return key === (form === Form.Uint64 ? BigInt.asUintN(64, key) : BigInt.asIntN(form === Form.Int32 ? 32 : 64, key));
}

/** The first form that takes every row of a source. */
export function formOf(x: Source): Form {
  if (!isInteger(x) || x.type === ElementType.Uint32) return Form.Double;
  if (x.type === ElementType.Int64) return Form.Int64;
  return x.type === ElementType.Uint64 ? Form.Uint64 : Form.Int32;
}

function asText(key: Entry): string | Uint8Array | null {
  return typeof key === 'number' || typeof key === 'bigint' ? String(canonicalNumber(key)) : key;
}

function numberSource(keys: readonly Entry[], form: Form, name: string): Source {
  const type = ELEMENT_TYPES[form];
  const values = new ARRAY_CLASSES[type](keys.length);
  const piece = densePiece(name, values, type, keys.length);
  for (let i = 0; i < keys.length; i++) {
    const key = keys[i] as number | bigint | null;
    if (key === null) {
      piece.validity ??= new Uint8Array(bytesFor(keys.length)).fill(0xff);
      clearBit(piece.validity, i);
    } else {
      values[i] = form <= Form.Double ? Number(key) : BigInt(key);
    }
  }
  return storedSource(type, [piece]);
}

type NumberKey = number | bigint | null;

// A loop inside a closure would fetch each of its variables on every turn.
function listDoubles(
  keys: NumberKey[],
  doubles: Float64Array,
  ids: Uint32Array,
  nullId: number,
  from: number,
  to: number,
): void {
  for (let i = from; i < to; i++) keys[i] = ids[i] === nullId ? null : canonicalDouble(doubles[i]);
}

/** Gives ids in order of first appearance. */
export class KeyStore {
  readonly table: KeyTable;
  private readonly hashing: LastingHashing;
  // Each backend has a hash of its own, so the kernels of the first batch serve them all.
  private readonly hashNumbers = hashNumbersKernel(Infinity);
  private readonly hashText = hashTextKernel(Infinity);
  private recordWords: Uint32Array = new Uint32Array(0);

  constructor(
    readonly form: Form,
    private readonly name: string,
  ) {
    this.hashing = new LastingHashing(name, form === Form.Text ? TEXT_COST : NUMBER_COST);
    this.table = this.hashing.table;
  }

  get size(): number {
    return this.table.size;
  }

  /** The two halves of each record. */
  get words(): Uint32Array {
    const { records } = this.table;
    if (this.recordWords.length !== 2 * records.length) this.recordWords = new Uint32Array(records.buffer);
    return this.recordWords;
  }

  /** Whether `idsOfNumbers` takes a source. */
  reads(x: Source): boolean {
    return formOf(x) === this.form || (formOf(x) === Form.Int32 && this.form === Form.Double);
  }

  idsOfNumbers(x: Source): Steps<IdArray> {
    // The kernels hash narrow integers in a way of their own, unless a formula makes doubles of them.
    const rows = this.form === Form.Double && isInteger(x) ? times(x, 1) : x;
    const kernel = (start: number, end: number, table: KeyTable): number => this.hashNumbers(rows, start, end, table);
    return this.hashing.idsOf(rows, [{ end: rows.length, kernel }]);
  }

  idsOfText(chunks: readonly TextChunk[]): Steps<IdArray> {
    const { rows, parts } = textParts(chunks, this.name, this.hashText);
    return this.hashing.idsOf(rows, parts);
  }

  /** At least one key, and all must fit. */
  idsOfList(keys: readonly Entry[]): Steps<IdArray> {
    if (this.form === Form.Text) return this.idsOfText([encodedChunk(keys.map(asText), this.name)]);
    return this.idsOfNumbers(numberSource(keys, this.form, this.name));
  }

  /** What `at` gives for each of some ids, in a store of Int32 or doubles. */
  *doublesAt(ids: Uint32Array): Steps<NumberKey[]> {
    const { records, nullId } = this.table;
    const doubles = yield* reordered(records, ids);
    const keys = new Array<NumberKey>(ids.length);
    yield* overElements(ids.length, ElementCost.Allocation, (from, to) =>
      listDoubles(keys, doubles, ids, nullId, from, to),
    );
    return keys;
  }

  /** Numbers are canonical, and text is a view of its bytes. */
  at(id: number): Exclude<Entry, string> {
    const { nullId, records, text } = this.table;
    if (id === nullId) return null;
    if (this.form <= Form.Double) return canonicalDouble(records[id]);
    const { words } = this;
    const low = words[2 * id];
    if (this.form === Form.Text) return text.subarray(low, low + words[2 * id + 1]);
    const high = this.form === Form.Int64 ? words[2 * id + 1] | 0 : words[2 * id + 1];
    const number = high * 0x1_0000_0000 + low;
    return Number.isSafeInteger(number) ? number : (BigInt(high) << 32n) + BigInt(low);
  }
}
