// Reads a column's cells as the nearest doubles, or as decimals.

import { column } from '../../input/column.js';
import { type Outcomes, type PlainCells, readNumbers } from '../../kernels/native/text.js';
import { clearBit } from '../../kernels/rows/bitmap.js';
import type { ReadError } from '../read-error.js';
import type { BatchColumn } from '../table.js';
import {
  type ColumnReader,
  type ColumnSetting,
  cellError,
  nextDeclined,
  nullList,
  plainCells,
} from './column-reader.js';
import { isInDoubt, MarkEvidence } from './decimal-mark.js';
import { DecimalRows } from './decimal-rows.js';
import type { CellGrid } from './rows.js';
import type { Sample } from './sample.js';
import { firstValues, seemsOfValues } from './seems.js';
import { isNullText, nonFiniteOf, spellingOf } from './spelling.js';
import { RunningSum } from './total-rows.js';

const LONG_INTEGER = /^[-+]?\d{16,}$/;
const HUGE_EXPONENT = /e[-+]?0*[1-9]\d{3}/i;

/** A batch while it is read. */
interface Numbers extends Outcomes {
  readonly values: Float64Array;
  readonly exact: DecimalRows | undefined;
  readonly longIntegers: Map<number, bigint>;
  hasNulls: boolean;
  areIntegers: boolean;
}

export class NumberReader implements ColumnReader {
  private readonly evidence: MarkEvidence;
  private readonly nulls: Uint8Array;
  private readonly sum = new RunningSum();
  private currency?: string;
  /** The error for the first cell in doubt, to raise if the others do not bear it out. */
  private doubt?: ReadError;
  /** Of an optional column: whether it holds numbers, once it has shown a value. */
  private isNumeric: boolean | undefined;

  constructor(private readonly setting: ColumnSetting) {
    const { request, options, habits, sample } = setting;
    this.evidence = new MarkEvidence(options.decimalMark, habits, sample);
    this.nulls = nullList(options);
    this.currency = firstCurrency(sample);
    if (!request.optional) this.isNumeric = true;
    else if (sample.all().length > 0) this.isNumeric = seemsOfValues(sample.all()) === 'number';
  }

  read(cells: CellGrid): BatchColumn {
    if (this.isLeftOut()) return {};
    const { request, memory, totals, onlyWatches } = this.setting;
    const { length } = cells;
    const plain = plainCells(cells, request);
    const numbers: Numbers = {
      ...memory.outcomes(length),
      values: memory.take(Float64Array, length),
      exact: request.as === 'decimal' ? new DecimalRows(memory, length) : undefined,
      longIntegers: new Map(),
      hasNulls: false,
      areIntegers: true,
    };
    const { nulls, declined } = plain ? this.readPlain(plain, numbers) : { nulls: 0, declined: length };
    if (nulls < length && !this.holdsNumbers(cells)) return {};
    let row = declined > 0 ? nextDeclined(numbers, 0) : length;
    let complaint: string | undefined;
    for (; row < length; row = nextDeclined(numbers, row + 1)) {
      complaint = this.readCell(cells, row, numbers);
      if (complaint === undefined) continue;
      if (!onlyWatches) break;
      numbers.values[row] = 0;
    }
    if (this.isLeftOut()) return {};
    // A total above the bad cell comes first.
    totals?.add(this.sum, numbers.values, Math.min(row, length));
    if (onlyWatches) return {};
    if (complaint !== undefined) throw cellError(this.setting, cells, row, complaint);
    if (this.evidence.hasDoubts) this.doubt ??= this.firstDoubt(cells);
    const { mark, hasDoubts } = this.evidence;
    return { ...this.columnOf(numbers), notation: { currency: this.currency, mark, hasDoubts } };
  }

  end(): void {
    if (this.isLeftOut()) return;
    if (this.doubt && !this.evidence.isBorneOut()) throw this.doubt;
    this.setting.totals?.end(this.sum);
  }

  private holdsNumbers(cells: CellGrid): boolean {
    if (this.isNumeric === undefined) {
      const { request, options } = this.setting;
      const seems = seemsOfValues(firstValues(cells.length, (row) => cells.cell(row, request.index), options));
      this.isNumeric = seems && seems === 'number';
    }
    return !this.isLeftOut();
  }

  private isLeftOut(): boolean {
    return this.isNumeric === false;
  }

  private readPlain(plain: PlainCells, numbers: Numbers): { nulls: number; declined: number } {
    const { request, options } = this.setting;
    const form = {
      mark: this.evidence.mark?.charCodeAt(0) ?? 0,
      currency: Buffer.from(this.currency ?? ''),
      nulls: this.nulls,
      nullsComeFirst: Boolean(options.null?.length),
      declinesLongIntegers: request.integers === true,
    };
    const census = readNumbers(plain, request.index, form, numbers);
    this.evidence.add(census, this.currency);
    numbers.exact?.widen(census);
    numbers.hasNulls = census.nulls > 0;
    numbers.areIntegers = census.integers + census.nulls + census.declined === plain.rows;
    return census;
  }

  /** Gives what is wrong with the cell, if anything is. */
  private readCell(cells: CellGrid, row: number, numbers: Numbers): string | undefined {
    const { request, options } = this.setting;
    const text = cells.cell(row, request.index).trim();
    const spelling = text === '' || options.null?.includes(text) ? undefined : spellingOf(text);
    if (!spelling) return this.readWord(text, row, numbers);
    const number = this.evidence.read(text, spelling);
    if (number === undefined) return this.evidence.conflict;
    this.currency ??= spelling.currency;
    if (spelling.currency !== undefined && spelling.currency !== this.currency) {
      return `is in another currency than the ${this.currency} above it.`;
    }
    const value = Number(number);
    const isExtreme = value === 0 || !Number.isFinite(value);
    if (isExtreme && HUGE_EXPONENT.test(number)) return 'has an exponent outside the range of a double.';
    if (!Number.isFinite(value)) return 'is too large for a double.';
    numbers.values[row] = value;
    numbers.exact?.set(row, number);
    if (request.integers) {
      numbers.areIntegers &&= !/[.e]/i.test(number);
      if (LONG_INTEGER.test(number)) numbers.longIntegers.set(row, BigInt(number));
    }
    return undefined;
  }

  private readWord(text: string, row: number, numbers: Numbers): string | undefined {
    const { request, options } = this.setting;
    if (isNullText(text, options.null)) {
      clearBit(numbers.validity, row);
      numbers.hasNulls = true;
      numbers.values[row] = 0;
      numbers.exact?.set(row, '0');
      return undefined;
    }
    const value = nonFiniteOf(text);
    if (value === undefined) return `is not a number.${text.isWellFormed() ? adviceFor(text) : ''}`;
    if (numbers.exact) {
      if (request.optional) this.isNumeric = false;
      return 'is not a decimal.';
    }
    numbers.values[row] = value;
    numbers.areIntegers = false;
    return undefined;
  }

  private firstDoubt(cells: CellGrid): ReadError | undefined {
    const { request, options } = this.setting;
    for (let row = 0; row < cells.length; row++) {
      const text = cells.cell(row, request.index).trim();
      const spelling = spellingOf(text);
      if (!spelling || !isInDoubt(spelling) || isNullText(text, options.null)) continue;
      const complaint =
        'could have decimals or a thousands separator, and too few other cells show which. ' +
        'Pass --decimal-mark point or --decimal-mark comma.';
      return cellError(this.setting, cells, row, complaint);
    }
    return undefined;
  }

  private columnOf(numbers: Numbers): BatchColumn {
    const { values, exact, areIntegers, longIntegers } = numbers;
    const validity = numbers.hasNulls ? numbers.validity : undefined;
    if (exact) return { values: exact.column(validity) };
    const doubles = validity ? column(values, { validity }) : values;
    return this.setting.request.integers ? { values: doubles, areIntegers, longIntegers } : { values: doubles };
  }
}

/** It lets the kernel read the first batch. A zero is often written without it. */
function firstCurrency(sample: Sample<string>): string | undefined {
  const first = sample.find((text) => /[^0.,]/.test(text));
  return first && spellingOf(first)?.currency;
}

/** A cell with digits in it may be an amount, which `--null` would drop. */
function adviceFor(text: string): string {
  return /\p{N}/u.test(text) ? '' : ' If it stands for a missing value, name it with --null.';
}
