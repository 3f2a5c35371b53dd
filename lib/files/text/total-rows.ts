// Watches for a sheet's own totals and subtotals, which would count their rows twice.

import { describe } from '../../errors.js';
import { isNear, RunningTotal } from '../../kernels/js/text.js';
import { addUntilNearKernel } from '../../kernels/native/text.js';
import { ReadError } from '../read-error.js';
import type { Rows } from './rows.js';

/** A row with such a cell is a total, whatever its values. Only the case of ASCII letters is ignored. */
export const TOTAL_LABELS = [
  ...['', 'grand', 'grand ', 'grand-', 'sub', 'sub ', 'sub-'].flatMap((kind) => [`${kind}total`, `${kind}totals`]),
  ...['totale', 'totaal', 'sum', 'summe', 'somme', 'gesamt', 'gesamtsumme', 'gesamtergebnis', 'zwischensumme'],
  ...['totalt', 'totaux', 'sous-total', 'subtotale', 'subtotaal', 'total general', 'total geral', 'totale complessivo'],
  ...['合計', '合计', '総計', '總計', '总计', '小計', '小计', 'итого', 'Итого', 'ИТОГО'],
];
const LABELS = new Set(TOTAL_LABELS.map((label) => label.toLowerCase()).filter((label) => /^[a-z]/.test(label)));
/** A row with such a word is a total if it adds up. */
const TOTAL_WORD =
  /\b((sub)?total[est]?|totaux|(sub)?totaal|sum|summe|somme|suma|soma)\b|gesamt|ergebnis|^all$|[合総總总小][計计]|итого/i;

/** How far a total can be from the sum of its cells once a spreadsheet has rounded them all for display. */
const AS_SHOWN = 0.005;
/** How far it can be if they were saved with all their digits. */
const AS_STORED = 1e-12;
/** With fewer digits or fewer terms, a value is too often the sum of others by chance, as in 1, 2, 3. */
const TELLING_DIGITS = 3;
const TELLING_TERMS = 3;

/** A row that is kept after its batch. */
interface KeptRow {
  readonly cells: readonly string[];
  readonly line: number;
  readonly footer: number | undefined;
}

/** What is known of one column's values so far. A null is 0. */
export class RunningSum extends RunningTotal {
  /** The values that are not 0, until there are enough to tell. */
  terms = 0;
  first = 0;
  last = 0;
}

/** Whether rounding each of some rows to the value's own places could explain its distance from their total. */
function addsUp(value: number, total: number, rows: number): boolean {
  const places = /\.(\d+)$/.exec(String(value))?.[1].length ?? 0;
  const rounding = (rows + 1) / 2 / 10 ** places + AS_STORED * Math.abs(value);
  return isNear(value, total, AS_SHOWN) && Math.abs(total - value) <= rounding;
}

function significantDigits(value: number): number {
  return value.toExponential().replace(/e.*|\D/g, '').length;
}

function isLabel(cell: string): boolean {
  const text = cell.trim();
  const word = text.endsWith(':') ? text.slice(0, -1).trimEnd() : text;
  return word.charCodeAt(0) < 0x80 ? LABELS.has(word.toLowerCase()) : TOTAL_LABELS.includes(word);
}

/** A cell that speaks of a total, unless `other` has it too, which makes it an ordinary key. */
function wordOf({ cells }: KeptRow, other: KeptRow): string | undefined {
  return cells.find((cell, at) => TOTAL_WORD.test(cell) && cell !== other.cells[at]);
}

/** A label that may be a name tells only beside the sum of enough rows. */
function labelOf({ cells }: KeptRow, rows: number): string | undefined {
  return rows >= TELLING_TERMS ? cells.find(isLabel) : undefined;
}

function keep(rows: Rows, row: number): KeptRow {
  const line = rows.lineOf(row);
  return { cells: rows.cellsOf(row).map((cell) => cell.trim()), line, footer: rows.footerFrom(line) };
}

/** `footer` is what `--skip-footer` would need, if that is safe to advise. `column` is the label's, if that alone decided. */
function refusal(line: number, label: string | undefined, footer: number | undefined, column?: string): ReadError {
  const kind = label === undefined ? 'looks like' : `is labelled ${describe(label)}, like`;
  const remedy = footer === undefined ? 'remove it' : `pass --skip-footer ${footer} to leave it out`;
  const ways =
    column === undefined
      ? '--keep-totals'
      : `--names-in ${describe(column)}, or --keep-totals to stop looking for totals`;
  const reason = `The row ${kind} a total of other rows. If it is one, ${remedy}. If not, pass ${ways}.`;
  return new ReadError(reason, { line });
}

/** What is found out about a row is shared by all columns, so that a wide table takes linear time. */
export class TotalRows {
  private batch?: { readonly rows: Rows; readonly labelled: number; readonly words: Map<number, string | undefined> };
  private ends?: { readonly first: KeptRow; readonly last: KeptRow };
  private outline?: { readonly topWord: string | undefined; readonly lastStandsAlone: boolean };

  /** In the columns of `namesIn`, a label makes a row a total only if it adds up. */
  constructor(
    private readonly columns: readonly { readonly name: string }[],
    private readonly namesIn: ReadonlySet<number>,
  ) {}

  begin(rows: Rows): void {
    // The fast lane gives no labelled row.
    let labelled = rows.plain ? rows.length : 0;
    while (labelled < rows.length && this.labelAt(rows, labelled) < 0) labelled++;
    this.batch = { rows, labelled, words: new Map() };
    const first = this.ends?.first ?? keep(rows, 0);
    this.ends = { first, last: keep(rows, rows.length - 1) };
  }

  /** Takes the first `count` values of one column in the rows that were begun. */
  add(sum: RunningSum, values: Float64Array, count: number): void {
    if (!this.batch || !this.ends || count === 0) return;
    const { rows, labelled, words } = this.batch;
    const end = Math.min(count, labelled);
    const refuse = (row: number, label: string | undefined, column?: string): never => {
      const { line, footer } = keep(rows, row);
      throw refusal(line, label, addsUp(values[row], sum.value, sum.rows) ? footer : undefined, column);
    };
    if (sum.rows === 0) sum.first = values[0];
    const nextNear = (start: number): number => addUntilNearKernel(end - start)(values, start, end, AS_SHOWN, sum);
    for (let row = nextNear(0); row < end; row = nextNear(row + 1)) {
      // The first subtotal is the sum of all that is above it, like a grand total.
      if (addsUp(values[row], sum.value, sum.rows)) {
        if (!words.has(row)) {
          const kept = keep(rows, row);
          words.set(row, wordOf(kept, this.ends.first) ?? labelOf(kept, sum.rows));
        }
        if (words.get(row) !== undefined) refuse(row, words.get(row));
      }
      sum.add(values[row]);
    }
    if (labelled < count) {
      const at = this.labelAt(rows, labelled);
      refuse(labelled, rows.cell(labelled, at).trim(), this.columns[at].name);
    }
    for (let row = 0; row < count && sum.terms <= TELLING_TERMS; row++) if (values[row] !== 0) sum.terms++;
    sum.last = values[count - 1];
  }

  end(sum: RunningSum): void {
    if (!this.ends) return;
    const { first, last } = this.ends;
    this.outline ??= {
      topWord: wordOf(first, last) ?? labelOf(first, sum.rows - 1),
      lastStandsAlone: last.cells[0] === '' || (last.cells.length > 1 && last.cells.filter(Boolean).length === 1),
    };
    const [above, termsAbove] = [sum.value - sum.last, sum.terms - 1];
    const isTelling = termsAbove >= TELLING_TERMS && significantDigits(sum.last) >= TELLING_DIGITS;
    const lastIsTotal = this.outline.lastStandsAlone
      ? termsAbove > 1 && isNear(sum.last, above, AS_SHOWN)
      : isTelling && isNear(sum.last, above, AS_STORED);
    if (lastIsTotal) throw refusal(last.line, undefined, last.footer);
    const { topWord } = this.outline;
    if (topWord && addsUp(sum.first, sum.value - sum.first, sum.rows)) throw refusal(first.line, topWord, undefined);
  }

  private labelAt(rows: Rows, row: number): number {
    return rows.cellsOf(row).findIndex((cell, at) => isLabel(cell) && !this.namesIn.has(at));
  }
}
