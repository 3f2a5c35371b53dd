import type { Decimal } from '../../audit/decimal.js';
import { floatColumn, type Numbers, nanAsNull } from '../../audit/numbers.js';
import { ExactSum, type OrderOf, sum } from '../../index.js';
import type { BatchConsumer } from '../readers/open.js';
import type { Batch, TableColumn } from '../readers/table.js';
import { HeldColumn } from './held-column.js';
import { Tally } from './tally.js';

/** A double, or all the digits of an integer or decimal total. */
export type Total = number | Decimal;

export interface TotalOptions {
  readonly order: OrderOf<'sum'>;
  readonly skipsNaN: boolean;
  /** Whether to forget the file's record batches and row groups. */
  readonly rechunk?: boolean;
}

/** The first selected column of a batch. */
export function valuesOf(batch: Batch, skipsNaN: boolean): Numbers {
  const numbers = batch.numbers[0] as Numbers;
  return skipsNaN ? nanAsNull(numbers) : numbers;
}

/** Whether a batch's floats can matter. Integers in text do, since a fraction may follow further down. */
export function needsFloats(numbers: Numbers, { holds }: TableColumn): boolean {
  return numbers.scaled === undefined || holds === 'cells';
}

/** The total of one column. Only orders other than `exact` hold on to it. */
export class ColumnTotal implements BatchConsumer {
  readonly tally = new Tally();
  private readonly floats: ExactSum | HeldColumn;

  constructor(
    private readonly source: TableColumn,
    private readonly options: TotalOptions,
  ) {
    this.floats = options.order === 'exact' ? new ExactSum() : new HeldColumn();
  }

  add(batch: Batch): void {
    this.addNumbers(valuesOf(batch, this.options.skipsNaN), batch.startsChunk && !this.options.rechunk);
  }

  addNumbers(numbers: Numbers, startsChunk = false): void {
    this.tally.add(numbers);
    if (!needsFloats(numbers, this.source)) return;
    if (this.floats instanceof HeldColumn) this.floats.add(numbers, startsChunk);
    else this.floats.add(floatColumn(numbers));
  }

  total(): Total {
    const { scaledTotal } = this.tally;
    if (scaledTotal) return scaledTotal;
    if (!(this.floats instanceof HeldColumn)) return this.floats.value();
    const whole = this.floats.whole();
    return sum(floatColumn(whole, whole.chunks), { order: this.options.order });
  }
}
