// What a line of JSON means. The native kernel only takes the lines on which it must agree.

import { optional } from '../optional.js';
import { messageOf, ReadError } from '../read-error.js';

const LONGEST_NAME = 1000;
/** Python writes NaN and the infinities as bare words. Strings are matched so that those are passed over. */
const STRING_OR_NOT_FINITE = /"[^"\\]*(?:\\.[^"\\]*)*"?|(-?Infinity|NaN)/g;

/** A line's values by name, with `order.amount` for one that is nested. */
export type Fields = ReadonlyMap<string, unknown>;

function asStrictJson(text: string): string {
  if (!/NaN|Infinity/.test(text)) return text;
  return text.replace(STRING_OR_NOT_FINITE, (match, word) => (word ? `"${word}"` : match));
}

export class JsonParser {
  private readonly json = optional<typeof import('lossless-json')>('lossless-json');

  fieldsOf(text: string, line: number): Fields {
    const fields = new Map<string, unknown>();
    const flatten = (object: object, prefix: string): void => {
      for (const [key, value] of Object.entries(object)) {
        const name = prefix + key;
        if (name.length > LONGEST_NAME) throw new Error(`a field's name has over ${LONGEST_NAME} characters`);
        if (fields.has(name)) throw new Error(`it has two fields called ${name}`);
        // An object is kept too, so that it does not pass for a null where other rows have a number.
        fields.set(name, value);
        if (this.isObject(value)) flatten(value, `${name}.`);
      }
    };
    try {
      const value = this.json.parse(asStrictJson(text));
      if (!this.isObject(value)) throw new Error('it is another kind of value');
      flatten(value, '');
      return fields;
    } catch (error) {
      throw new ReadError(`Cannot read the line as one JSON object (${messageOf(error)}).`, { line });
    }
  }

  /** Of a value on a valid line. */
  valueIn(text: string): unknown {
    if (text[0] === '"') return JSON.parse(text);
    return /^-?\d/.test(text) ? new this.json.LosslessNumber(text) : this.json.parse(asStrictJson(text));
  }

  isNumber(value: unknown): boolean {
    return value instanceof this.json.LosslessNumber;
  }

  isObject(value: unknown): value is object {
    return typeof value === 'object' && value !== null && !Array.isArray(value) && !this.isNumber(value);
  }

  /** A list stays JSON. */
  cellText(value: unknown): string | null {
    if (value === null || value === undefined) return null;
    return Array.isArray(value) || this.isObject(value) ? (this.json.stringify(value) as string) : String(value);
  }
}
