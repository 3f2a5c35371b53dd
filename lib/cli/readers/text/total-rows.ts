import { describe } from '../../../errors.js';
import { Failure } from '../../failure.js';
import type { DataRows } from './number-column.js';
import { cellText } from './rows.js';

const TOTAL_LABEL = /^((grand|sub)[ -]?)?(totals?|totale|totaal|sum|summe|somme|gesamt(summe|ergebnis)?):?$/i;
const TOTAL_WORD = /\b(sub)?total|\btotaal|\b(sum|summe|somme|suma|soma)\b|gesamt|ergebnis|^all$|合計|合计|итого/i;

/** How far a total can be from the sum of its cells once a spreadsheet has rounded them all for display. */
const AS_SHOWN = 0.005;
/** How far it can be if they were saved with all their digits. */
const AS_STORED = 1e-12;
/** With fewer digits or fewer terms, a value is too often the sum of others by chance, as in 1, 2, 3. */
const TELLING_DIGITS = 3;
const TELLING_TERMS = 3;

/** A row, with its value in the watched column. */
interface Place {
  readonly data: DataRows;
  readonly index: number;
  readonly value: number;
}

function isNear(value: number, total: number, tolerance: number): boolean {
  return Math.abs(total - value) < tolerance * Math.abs(value);
}

function cellsOf({ data, index }: Place): string[] {
  return data.rows[index].map(cellText);
}

/** A cell that speaks of a total, unless `other` has it too, which makes it an ordinary key. */
function labelOf(place: Place, other: Place): string | undefined {
  const others = cellsOf(other);
  return cellsOf(place).find((cell, at) => TOTAL_WORD.test(cell) && cell !== others[at]);
}

function significantDigits(value: number): number {
  return value.toExponential().replace(/e.*|\D/g, '').length;
}

function refuse({ data, index }: Place, label: string | undefined, remedy: string): never {
  throw new Failure(
    `Line ${data.lineOf(index)} ${label ? `is labelled ${describe(label)} and ` : ''}looks like a total of other ` +
      `rows. ${remedy}, or pass --keep-totals to count it.`,
  );
}

/** Watches one column for a sheet's own totals and subtotals, which would count their rows twice. */
export class TotalRowGuard {
  private total = 0;
  private terms = 0;
  private ends?: { readonly first: Place; readonly last: Place };

  /** `values` has a 0 for each null. */
  add(data: DataRows, values: ArrayLike<number>): void {
    const placeAt = (index: number): Place => ({ data, index, value: values[index] });
    const first = this.ends?.first ?? placeAt(0);
    this.ends = { first, last: placeAt(values.length - 1) };
    let { total, terms } = this;
    for (let index = 0; index < values.length; index++) {
      const value = values[index];
      // The first subtotal is the sum of all that is above it, like a grand total.
      const label = isNear(value, total, AS_SHOWN) && labelOf(placeAt(index), first);
      if (label) refuse(placeAt(index), label, 'Remove such rows (--skip-footer N leaves out the last N)');
      total += value;
      if (value !== 0) terms++;
    }
    this.total = total;
    this.terms = terms;
  }

  end(): void {
    if (!this.ends) return;
    const { first, last } = this.ends;
    const label = cellsOf(last).find((cell) => TOTAL_LABEL.test(cell));
    if (label || this.isUnlabelledTotal(last)) refuse(last, label, 'Pass --skip-footer 1 to leave it out');
    const topLabel = isNear(first.value, this.total - first.value, AS_SHOWN) && labelOf(first, last);
    if (topLabel) refuse(first, topLabel, 'Remove it');
  }

  private isUnlabelledTotal(last: Place): boolean {
    const { value } = last;
    const [above, termsAbove] = [this.total - value, this.terms - 1];
    const cells = cellsOf(last);
    const standsAlone = cells[0] === '' || (cells.length > 1 && cells.filter(Boolean).length === 1);
    if (standsAlone) return termsAbove > 1 && isNear(value, above, AS_SHOWN);
    return termsAbove >= TELLING_TERMS && significantDigits(value) >= TELLING_DIGITS && isNear(value, above, AS_STORED);
  }
}
