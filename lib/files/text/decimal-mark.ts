// Which of point and comma is a column's decimal mark. A cell such as 1.5 is a witness, and 1.234 is in doubt.

import { describe } from '../../errors.js';
import type { NumberCensus, ThousandsCensus } from '../../kernels/native/text.js';
import type { DecimalMark } from '../table.js';
import type { Sample } from './sample.js';
import { type Spelling, spellingOf } from './spelling.js';

const MARK_NAMES = { '.': 'a decimal point', ',': 'a decimal comma' };
/** Where these are written, a comma parts thousands. */
const POINT_CURRENCY = /^((US|CA?|AU?|NZ|HK|S)?\$|[£¥₹]|USD|GBP|JPY|INR|CAD|AUD)$/;
/** Thousands are read only with a witness for every so many cells in doubt, since a typing mistake can be a witness. */
const DOUBTS_FOR_A_WITNESS = 10;

/** What the rest of the file says about its numbers. */
export interface Habits {
  /** Where the comma is the decimal mark, spreadsheets put semicolons between cells. */
  readonly delimiter: 'comma' | 'semicolon' | 'other';
  hasDecimalCommas(): boolean;
}

export function witnessedMark({ readings }: Spelling): DecimalMark | undefined {
  if (readings['.'] === undefined) return ',';
  return readings[','] === undefined ? '.' : undefined;
}

export function isInDoubt(spelling: Spelling): boolean {
  return witnessedMark(spelling) === undefined && spelling.readings['.'] !== spelling.readings[','];
}

function hasPointCurrency({ currency }: Pick<Spelling, 'currency'>): boolean {
  return currency !== undefined && POINT_CURRENCY.test(currency);
}

/** The mark is chosen once, from the first cells. All the others then have to bear it out. */
export class MarkEvidence {
  mark: DecimalMark | undefined;
  /** What chose it, in words. */
  private origin = '--decimal-mark asks for';
  private readonly isGiven: boolean;
  private witnesses = 0;
  /** Witnesses that also part thousands, as 1.234,5 does. */
  private groupedWitnesses = 0;
  /** The cells in doubt, by how they were read. */
  private asDecimals = 0;
  private asThousands = 0;
  private hasDoubtfulMoney = false;
  private hasDoubtfulZero = false;
  private hasBareInteger = false;

  constructor(
    given: DecimalMark | undefined,
    private readonly habits: Habits,
    sample: Pick<Sample<string>, 'find'>,
  ) {
    this.isGiven = given !== undefined;
    this.mark = given;
    const hasMark = (text: string, test: (spelling: Spelling) => unknown): boolean => {
      const spelling = /[.,]/.test(text) ? spellingOf(text) : undefined;
      return spelling !== undefined && Boolean(test(spelling));
    };
    if (given) return;
    const first =
      sample.find((text) => hasMark(text, witnessedMark)) ?? sample.find((text) => hasMark(text, isInDoubt));
    if (first !== undefined) this.choose(first, spellingOf(first) as Spelling);
  }

  /** Whether cells in doubt have been read on the strength of the others. */
  get hasDoubts(): boolean {
    return !this.isGiven && this.asDecimals + this.asThousands > 0;
  }

  /** Why a cell has no reading. */
  get conflict(): string {
    return `is not a number with ${MARK_NAMES[this.mark ?? '.']}, which ${this.origin}.`;
  }

  /** The number in a cell, as JavaScript writes it, or nothing if the cell has the other mark. */
  read(text: string, spelling: Spelling): string | undefined {
    const { readings } = spelling;
    if (readings['.'] === readings[',']) {
      this.hasBareInteger ||= !/e/i.test(readings['.'] as string);
      return readings['.'];
    }
    const mark = this.mark ?? this.choose(text, spelling);
    const number = readings[mark];
    if (number === undefined) return undefined;
    if (witnessedMark(spelling)) {
      this.witnesses++;
      if (text.includes(mark === '.' ? ',' : '.')) this.groupedWitnesses++;
      return number;
    }
    if (number.includes('.')) this.asDecimals++;
    else if (!(mark === '.' && hasPointCurrency(spelling))) this.asThousands++;
    this.hasDoubtfulMoney ||= spelling.currency !== undefined;
    this.hasDoubtfulZero ||= number.endsWith('0');
    return number;
  }

  /** Counts the cells that a kernel has read, as `read` would. */
  add(census: NumberCensus & Partial<ThousandsCensus>, currency?: string): void {
    const { integers, marked, doubtful, partedIntegers = 0, partedFractions = 0 } = census;
    const { doubtfulThousands = 0, doubtfulThousandsOfMoney = 0, hasDoubtfulMoney = false } = census;
    this.witnesses += marked - doubtful + partedIntegers - doubtfulThousands;
    this.groupedWitnesses += partedFractions + partedIntegers - doubtfulThousands;
    this.asDecimals += doubtful;
    this.asThousands += doubtfulThousands;
    if (this.mark === '.' && hasPointCurrency({ currency })) this.asThousands -= doubtfulThousandsOfMoney;
    this.hasDoubtfulMoney ||= hasDoubtfulMoney;
    this.hasDoubtfulZero ||= census.hasDoubtfulZero;
    this.hasBareInteger ||= integers > partedIntegers;
  }

  /** Whether the whole column bears out how its cells in doubt were read. */
  isBorneOut(): boolean {
    if (!this.hasDoubts) return true;
    const { witnesses, asDecimals, asThousands } = this;
    // Programs pad every number with zeros, or none. 12.500 beside 980 is how thousands look.
    const looksLikeThousands = this.hasBareInteger && this.hasDoubtfulZero;
    const isCommaFile = this.habits.delimiter === 'comma';
    const pointIsUsual = (): boolean =>
      isCommaFile &&
      this.mark === '.' &&
      !this.hasDoubtfulMoney &&
      !looksLikeThousands &&
      !this.habits.hasDecimalCommas();
    const decimalsHold = witnesses >= Math.min(asDecimals, 2) || pointIsUsual();
    const oneIsEnough = asThousands === 1 && !(isCommaFile && this.mark === ',');
    const thousandsHold =
      asThousands === 0 ||
      witnesses >= (oneIsEnough ? 1 : Math.max(2, asThousands / DOUBTS_FOR_A_WITNESS)) ||
      this.groupedWitnesses >= 2 ||
      (this.hasDoubtfulMoney && looksLikeThousands && this.mark === '.');
    return decimalsHold && thousandsHold;
  }

  private choose(text: string, spelling: Spelling): DecimalMark {
    const witnessed = witnessedMark(spelling);
    const suggestsComma = this.habits.delimiter === 'semicolon' && text.includes(',') && !hasPointCurrency(spelling);
    this.mark = witnessed ?? (suggestsComma ? ',' : '.');
    this.origin = witnessed
      ? `${describe(text)} in its column has`
      : `was assumed for ${describe(text)} above it. If that is wrong, pass --decimal-mark ${this.mark === '.' ? 'comma' : 'point'}`;
    return this.mark;
  }
}
