// The fast lane: it learns a file's fields from the lines that are parsed, and finds them in the others.

import { routing } from '../../kernels/backend.js';
import { type FoundFields, findFields, JsonForm, type Lines } from '../../kernels/native/json.js';
import { wordList } from '../../kernels/native/text.js';
import type { BatchMemory } from '../text/batch-memory.js';
import type { Fields, JsonParser } from './json-parser.js';

/** Each costs every batch some time. */
const MOST_KNOWN_FIELDS = 1024;

export interface Found extends FoundFields {
  /** By the names of the wanted fields. One that is not here is on no plain line. */
  readonly columns: ReadonlyMap<string, number>;
  readonly oddLines: number;
}

export class FieldFinder {
  private readonly forms = new Map<string, number>();

  get names(): string[] {
    return [...this.forms.keys()];
  }

  learn(fields: Fields, parser: JsonParser): void {
    for (const [name, value] of fields) {
      const known = this.forms.get(name);
      const fitsWordList = (): boolean => name !== '' && name.isWellFormed() && !name.includes('\0');
      if (known === undefined && (this.forms.size === MOST_KNOWN_FIELDS || !fitsWordList())) continue;
      const objectForm = (object: object): number => (Object.keys(object).length > 0 ? 1 << JsonForm.Fields : 0);
      this.forms.set(name, (known ?? 0) | (parser.isObject(value) ? objectForm(value) : 1 << JsonForm.Value));
    }
  }

  /** Gives nothing on the fallback. */
  find(lines: Lines, wanted: readonly string[], memory: BatchMemory): Found | undefined {
    if (!routing.isNative) return undefined;
    const { names } = this;
    const columns = new Map(wanted.map((name, column) => [name, column]));
    const known = {
      names: wordList(names),
      forms: Uint8Array.from(this.forms.values()),
      columns: Int32Array.from(names, (name) => columns.get(name) ?? -1),
    };
    const to = {
      // The kernels for cells expect an entry after the last row.
      bounds: memory.take(Uint32Array, 2 * wanted.length * lines.count + 1),
      traits: memory.take(Uint8Array, wanted.length),
      areOdd: memory.take(Uint8Array, lines.count),
    };
    return { ...to, columns, oddLines: findFields(lines, known, to) };
  }
}
