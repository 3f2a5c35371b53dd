import { Decimal } from '../../audit/decimal.js';
import { Reported } from '../../audit/reported.js';
import { judge, type Subject, type Survey, survey } from '../../audit/verdict.js';
import { describe } from '../../errors.js';
import { EXIT_MISMATCH, Failure } from '../failure.js';
import { numberColumn } from '../readers/column-names.js';
import { type BatchConsumer, consume, withTable } from '../readers/open.js';
import type { Batch, DecimalMark, TextOptions } from '../readers/table.js';
import { LONGEST_NUMBER, nonFiniteOf, spellingOf } from '../readers/text/spelling.js';
import { explainReport } from '../reports/explain-report.js';
import { printJson, printLines } from '../reports/output.js';
import { valuesOf } from '../totals/column-total.js';
import { HeldColumn } from '../totals/held-column.js';
import { Tally } from '../totals/tally.js';

export interface ExplainOptions extends TextOptions {
  readonly column: string;
  readonly total: string;
  readonly decimals?: number;
  readonly nan?: 'propagate' | 'skip';
  readonly json?: boolean;
}

/** A point is a decimal point unless the user says otherwise, but 1,234 could be either number. */
function parseTotal(text: string, mark?: DecimalMark): number | Decimal {
  if (/^0x[0-9a-f]{16}$/i.test(text)) return Buffer.from(text.slice(2), 'hex').readDoubleBE();
  const nonFinite = nonFiniteOf(text);
  if (nonFinite !== undefined) return nonFinite;
  const readings = text.length <= LONGEST_NUMBER ? spellingOf(text)?.readings : undefined;
  if (!readings) throw new Failure(`--total ${describe(text)} is not a number.`);
  if (!mark && readings['.'] && readings[','] && text.includes(',')) {
    throw new Failure(
      `--total ${text} could be ${readings['.']} or ${readings[','].replace(',', '.')}. Write one of those.`,
    );
  }
  const plain = ((mark && readings[mark]) ?? readings['.'] ?? (readings[','] as string)).replace(',', '.');
  if (!Number.isFinite(Number(plain)) || /e[-+]?0*[1-9]\d{3}/i.test(plain)) {
    throw new Failure(`--total ${describe(text)} is outside the range of a double.`);
  }
  return Decimal.parse(plain);
}

class Collector implements BatchConsumer {
  readonly tally = new Tally();
  private readonly held = new HeldColumn();

  constructor(private readonly skipsNaN: boolean) {}

  add(batch: Batch): void {
    const numbers = valuesOf(batch, this.skipsNaN);
    this.tally.add(numbers);
    this.held.add(numbers, batch.startsChunk);
  }

  subject(): Subject {
    const { scaledTotal, digits } = this.tally;
    return { ...this.held.whole(), scaledTotal, writtenTotal: scaledTotal ? undefined : digits };
  }
}

/** The places to which the total was typed, if rounding to them is all that keeps it from being reproduced. */
function placesThatMatch(known: Survey, { digits, decimals }: Reported): number | undefined {
  if (decimals !== undefined || !digits || digits.scale < 0) return undefined;
  const { matches } = judge(known, new Reported(digits, digits.scale));
  return matches.some(({ precision }) => !precision) ? digits.scale : undefined;
}

export async function runExplain(path: string, options: ExplainOptions): Promise<void> {
  const total = new Reported(parseTotal(options.total.trim(), options.decimalMark), options.decimals);
  const collector = await withTable(path, options, [options.column], (table) => {
    const selection = { numbers: [numberColumn(table, options.column)], keys: [] };
    return consume(table, selection, () => new Collector(options.nan === 'skip'));
  });
  const known = survey(collector.subject());
  const explanation = judge(known, total);
  const isReproduced = explanation.verdict === 'reproduced';
  const { tally } = collector;
  if (options.json) printJson({ ...explanation, decimalTotal: tally.digits?.toString() });
  else {
    const roundedPlaces = isReproduced ? undefined : placesThatMatch(known, total);
    printLines(explainReport({ ...explanation, subject: known.subject, total, tally, roundedPlaces }));
  }
  if (!isReproduced) process.exitCode = EXIT_MISMATCH;
}
