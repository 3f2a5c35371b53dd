import { arrowSource } from '../../input/arrow.js';
import { ExactMoments } from '../../kernels/exact/moments.js';
import { addRows } from '../../kernels/sliced/exact.js';
import type { Source } from '../../kernels/source.js';
import { finish } from '../../kernels/steps.js';
import { exactText } from '../../operations/accumulators/total-text.js';
import { Decimal } from '../decimal.js';
import type { Cells } from './column-cells.js';

const ZERO = new Decimal(0n);

/** The group of each row, among so many. */
export interface RowGroups {
  readonly ids: Source;
  readonly size: number;
}

/** The exact totals of one column's numbers, by group. */
export class CellTotals {
  private moments: ExactMoments | undefined;
  private size = 0;
  /** The sums of units in no group, by their scales. */
  private readonly ungrouped: bigint[] = [];

  /** Groups go with cells that have kept their numbers. */
  add({ exact, totals, numbers }: Cells, groups?: RowGroups): void {
    const { ungrouped } = this;
    totals.forEach((units, scale) => {
      ungrouped[scale] = (ungrouped[scale] ?? 0n) + units;
    });
    if (numbers === 0 || !exact || !groups) return;
    this.size = groups.size;
    this.moments ??= new ExactMoments('sum');
    this.moments.reserve(this.size);
    finish(addRows(this.moments, arrowSource(exact.column(undefined), 'cells'), undefined, groups.ids));
  }

  of(group: number): Decimal {
    if (!this.moments || group >= this.size) return ZERO;
    return Decimal.parse(exactText(this.moments.totals[0].get(group)));
  }

  all(): Decimal {
    let total = this.ungrouped.reduce((sum, units, scale) => sum.plus(new Decimal(units, scale)), ZERO);
    for (let group = 0; group < this.size; group++) total = total.plus(this.of(group));
    return total.trimmed();
  }
}
