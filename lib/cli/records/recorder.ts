import type { Numbers } from '../../audit/numbers.js';
import { canonicalRows, RowHash } from '../../audit/row-hash.js';
import type { BatchConsumer } from '../readers/open.js';
import type { Batch, TableColumn } from '../readers/table.js';
import { formatNumber } from '../reports/output.js';
import { ColumnTotal } from '../totals/column-total.js';
import { blocksOf, emptyBlocks, UnorderedDigest } from './digests.js';
import type { ColumnRecord } from './format.js';

class ColumnRecorder {
  readonly total: ColumnTotal;
  private readonly hash = new RowHash();
  private readonly unordered: UnorderedDigest;

  constructor(private readonly source: TableColumn) {
    this.total = new ColumnTotal(source, { order: 'exact', skipsNaN: false });
    this.unordered = new UnorderedDigest(source.name);
  }

  add(numbers: Numbers, rowBlocks: Int32Array): void {
    const rows = canonicalRows(numbers);
    this.total.addNumbers(numbers);
    this.hash.update(rows);
    this.unordered.add(blocksOf(rows), numbers.validity, rowBlocks);
  }

  record(): ColumnRecord {
    const { count, nulls, digits } = this.total.tally;
    return {
      name: this.source.name,
      count,
      nulls,
      total: formatNumber(this.total.total()),
      decimalTotal: digits?.toString(),
      fingerprint: this.hash.digest(),
      valuesDigest: this.unordered.digest(),
    };
  }
}

/** Streams the selected columns into their records. */
export class Recorder implements BatchConsumer {
  rows = 0;
  private readonly recorders: (ColumnRecorder | undefined)[];
  private readonly unorderedRows = new UnorderedDigest('');

  constructor(sources: readonly TableColumn[]) {
    this.recorders = sources.map((source) => new ColumnRecorder(source));
  }

  add(batch: Batch): void {
    const rowBlocks = emptyBlocks(batch.length);
    batch.numbers.forEach((numbers, at) => {
      if (numbers) this.recorders[at]?.add(numbers, rowBlocks);
      else this.recorders[at] = undefined;
    });
    this.unorderedRows.add(rowBlocks);
    this.rows += batch.length;
  }

  /** The records of the columns that turned out to be numeric. Call it once. */
  columns(): ColumnRecord[] {
    return this.recorders.flatMap((recorder) => recorder?.record() ?? []);
  }

  rowsDigest(): string {
    return this.unorderedRows.digest();
  }
}
