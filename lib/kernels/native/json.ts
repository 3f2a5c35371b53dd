// The fast lane for JSON Lines. What it calls odd, and all on the fallback, lib/files/json gives to the parser.

import { listLines, type SizedText } from '../js/text.js';
import { call, kernel, kernels } from './call.js';
import { overCells, type PlainCells } from './text.js';

/** What a field has held, beside empty objects. */
export const enum JsonForm {
  Value,
  Fields,
}

/** What some cell of a column is or holds. An object is no `Value`, and only JavaScript can read what is `Nested`. */
export const enum JsonTrait {
  Value,
  Number,
  EmptyText,
  BeyondAscii,
  Escaped,
  Nested,
}

export interface Lines extends SizedText {
  readonly text: Buffer;
  readonly count: number;
  /** The last entry is where the last line ends. */
  readonly starts: Uint32Array;
}

/** The only fields that a plain line has. */
export interface KnownFields {
  /** A word list, with dots between the keys of nested fields. */
  readonly names: Uint8Array;
  /** For each name, a bit for each of its forms. */
  readonly forms: Uint8Array;
  /** For each name, its column or -1. */
  readonly columns: Int32Array;
}

export interface FoundFields {
  /** Column after column, each line's start of the cell and end + 1. A string has no quotes, and a null no bytes. */
  readonly bounds: Uint32Array;
  /** For each column, a bit for each of its traits. */
  readonly traits: Uint8Array;
  readonly areOdd: Uint8Array;
}

export const listLinesKernel = kernel(listLines, ({ text, size }, most, starts) =>
  call.begin().number(size).buffer(text).number(most).buffer(starts).run(kernels.listLines),
);

/** Gives the number of odd lines. */
export function findFields(lines: Lines, known: KnownFields, to: FoundFields): number {
  call.begin().number(lines.size).buffer(lines.text).buffer(known.names).buffer(known.forms).buffer(known.columns);
  call.number(lines.count).number(to.traits.length).buffer(lines.starts);
  return call.buffer(to.bounds).buffer(to.traits).buffer(to.areOdd).run(kernels.findFields);
}

/** Copies cells without their escapes, to a text as long as theirs. Gives their size, or -1 if the kernels could not read them. */
export function unescapeCells(cells: PlainCells, text: Uint8Array, bounds: Uint32Array): number {
  return overCells(cells, 0, 0).buffer(text).buffer(bounds).run(kernels.unescapeCells);
}
