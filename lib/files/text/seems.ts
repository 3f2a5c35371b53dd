// What a column's first values look like.

import type { TableColumn, TextOptions } from '../table.js';
import { withoutUnreadable } from './decode.js';
import { booleanOf, isNullText, isNumberText } from './spelling.js';
import { timeOf } from './time-spelling.js';

const DECIDING_VALUES = 100;

/** The first cells that are not null, trimmed. `cellAt` gives nothing after the last. */
export function* valuesAmong(cellAt: (row: number) => string | undefined, options: TextOptions): Iterable<string> {
  for (let row = 0, count = 0; count < DECIDING_VALUES; row++) {
    const text = cellAt(row)?.trim();
    if (text === undefined) return;
    if (isNullText(text, options.null)) continue;
    count++;
    yield text;
  }
}

export function firstValues(length: number, cellAt: (row: number) => string, options: TextOptions): string[] {
  return [...valuesAmong((row) => (row < length ? cellAt(row) : undefined), options)];
}

export function areBooleans(values: readonly string[]): boolean {
  return values.length > 0 && values.every((text) => booleanOf(text) !== undefined);
}

/** A number would drop the zeros of `007`. */
export function isCode(text: string): boolean {
  return /^\s*0\d+\s*$/.test(text);
}

/** A few words among numbers are mistakes, and so is a currency sign in another encoding. */
export function seemsOfValues(values: readonly string[]): TableColumn['seems'] {
  if (values.length === 0) return undefined;
  const mostAre = (test: (text: string) => unknown): boolean => 2 * values.filter(test).length >= values.length;
  if (mostAre((text) => isNumberText(withoutUnreadable(text).trim()))) return 'number';
  return mostAre(timeOf) ? 'date' : 'text';
}
