// The rules of cells, for a text file's columns and for the text in other formats.

import { routing } from '../../kernels/backend.js';
import { type PlainCells, TEXT_SLACK } from '../../kernels/native/text.js';
import type { BatchColumn, ColumnRequest, TableColumn, TextOptions } from '../table.js';
import { BatchMemory } from './batch-memory.js';
import { BooleanReader } from './boolean-reader.js';
import type { ColumnReader, ColumnSetting } from './column-reader.js';
import type { Habits } from './decimal-mark.js';
import { NumberReader } from './number-reader.js';
import type { CellGrid } from './rows.js';
import { Sample } from './sample.js';
import { firstValues, seemsOfValues } from './seems.js';
import { StringReader } from './string-reader.js';
import { TimeReader } from './time-reader.js';

type Cells = readonly (string | null)[];

/** Programs wrote the text in other formats, as they write files of commas. */
export const PROGRAM_HABITS: Habits = { delimiter: 'comma', hasDecimalCommas: () => false };

export const UNQUOTED = {
  delimiter: 0,
  newline: 0,
  quote: 0,
  escape: 0,
  triesBackslashes: false,
  triesPlainText: false,
};
const LONGEST_PLAIN_TEXT = 1 << 24;

export interface CellReader {
  read(cells: Cells, lineOf: (row: number) => number | undefined): BatchColumn;
  /** Of one column. */
  readGrid(cells: CellGrid): BatchColumn;
  end(): void;
}

export function readsNumbers({ as }: ColumnRequest): boolean {
  return as === 'number' || as === 'decimal';
}

export function columnReader(setting: ColumnSetting): ColumnReader {
  if (readsNumbers(setting.request)) return new NumberReader(setting);
  if (setting.request.as === 'boolean') return new BooleanReader(setting);
  return setting.request.as === 'date' ? new TimeReader(setting) : new StringReader(setting);
}

/** Short cells of ASCII, as the kernels take a column of a file that has no quotes. */
function asPlainCells(cells: Cells): PlainCells | undefined {
  const rows = cells.length;
  if (!routing.isNative || rows === 0) return undefined;
  const starts = new Uint32Array(rows + 1);
  let size = 0;
  for (let row = 0; row < rows; row++) {
    size += (cells[row]?.length ?? 0) + 1;
    starts[row + 1] = size;
  }
  if (size > LONGEST_PLAIN_TEXT) return undefined;
  const joined = cells.join('\n');
  if (/[^\t-~]/.test(joined)) return undefined;
  const text = Buffer.alloc(size + TEXT_SLACK);
  text.write(joined, 'latin1');
  return { text, size, width: 1, stride: 1, rows, starts, punctuation: UNQUOTED };
}

/** Reads one column that comes as strings, batch by batch. */
export function cellReader(name: string, request: ColumnRequest, options: TextOptions): CellReader {
  let reader: ColumnReader | undefined;
  const readGrid = (cells: CellGrid): BatchColumn => {
    reader ??= columnReader({
      name,
      request: { ...request, index: 0 },
      options,
      memory: new BatchMemory('kept'),
      habits: PROGRAM_HABITS,
      sample: new Sample(firstValues(cells.length, (row) => cells.cell(row, 0), options)),
    });
    return reader.read(cells);
  };
  return {
    read: (cells, lineOf) =>
      readGrid({
        length: cells.length,
        plain: readsNumbers(request) ? asPlainCells(cells) : undefined,
        cell: (row) => cells[row] ?? '',
        lineOf,
        isEmptyText: (row) => cells[row] === '',
      }),
    readGrid,
    end: () => reader?.end(),
  };
}

export function seemsOf(cells: Cells, options: TextOptions): TableColumn['seems'] {
  return seemsOfValues(firstValues(cells.length, (row) => cells[row] ?? '', options));
}
