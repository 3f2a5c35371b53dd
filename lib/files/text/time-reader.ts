// Reads a column's cells as dates or timestamps.

import { timeColumn } from '../../input/typed-column.js';
import { readTimes } from '../../kernels/native/text.js';
import { clearBit } from '../../kernels/rows/bitmap.js';
import type { BatchColumn } from '../table.js';
import {
  type ColumnReader,
  type ColumnSetting,
  cellError,
  nextDeclined,
  nullList,
  plainCells,
} from './column-reader.js';
import type { CellGrid } from './rows.js';
import { isNullText } from './spelling.js';
import { timeOf } from './time-spelling.js';

/** The digits of a second that each unit holds. Dates are in milliseconds, so a later cell may have a time of day. */
const PLACES = { millisecond: 3, microsecond: 6, nanosecond: 9 };

/** All batches have one unit, so the first values choose it. */
function unitOf(sample: readonly string[]): keyof typeof PLACES {
  const times = sample.map(timeOf);
  if (times.length > 0 && !times.some((time) => time?.hasClock)) return 'millisecond';
  return times.some((time) => time && time.fraction.length > PLACES.microsecond) ? 'nanosecond' : 'microsecond';
}

export class TimeReader implements ColumnReader {
  private readonly unit: keyof typeof PLACES;
  private readonly form: { readonly places: number; readonly nulls: Uint8Array };

  constructor(private readonly setting: ColumnSetting) {
    this.unit = unitOf(setting.sample.all());
    this.form = { places: PLACES[this.unit], nulls: nullList(setting.options) };
  }

  read(cells: CellGrid): BatchColumn {
    const { request, options, memory } = this.setting;
    const { length } = cells;
    const times = { ...memory.outcomes(length), ticks: memory.take(BigInt64Array, length) };
    const plain = plainCells(cells, request);
    const counts = plain ? readTimes(plain, request.index, this.form, times) : { nulls: 0, declined: length };
    let hasNulls = counts.nulls > 0;
    for (
      let row = counts.declined > 0 ? nextDeclined(times, 0) : length;
      row < length;
      row = nextDeclined(times, row + 1)
    ) {
      const text = cells.cell(row, request.index).trim();
      const ticks = isNullText(text, options.null) ? undefined : this.ticksOf(text);
      if (typeof ticks === 'string') throw cellError(this.setting, cells, row, ticks);
      times.ticks[row] = ticks ?? 0n;
      if (ticks === undefined) clearBit(times.validity, row);
      hasNulls ||= ticks === undefined;
    }
    const validity = hasNulls ? times.validity : undefined;
    return { values: timeColumn(times.ticks, { unit: this.unit, isDate: this.unit === 'millisecond', validity }) };
  }

  end(): void {}

  /** Or what is wrong with the cell. */
  private ticksOf(text: string): bigint | string {
    const { places } = this.form;
    const time = timeOf(text);
    if (!time) return 'is not a date that starts with its year, as 2024-01-31 and 2024-01-31T12:30:00Z do.';
    if (/[1-9]/.test(time.fraction.slice(places))) return `is finer than the ${this.unit}s that its column is read in.`;
    const ticks =
      BigInt(time.seconds) * 10n ** BigInt(places) + BigInt(time.fraction.slice(0, places).padEnd(places, '0'));
    return BigInt.asIntN(64, ticks) === ticks ? ticks : `is too far from 1970 for the ${this.unit}s of its column.`;
  }
}
