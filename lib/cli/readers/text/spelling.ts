import type { DecimalMark } from '../table.js';

const NULLS = new Set(['', 'na', 'n/a', '<na>', 'null', 'none', '\\n']);

const SIGN = '[-+\u2212\u2013]';
const CURRENCY = '[A-Z]{0,2}\\p{Sc}';
const DECORATED = new RegExp(
  `^(${SIGN})?(?:(${CURRENCY})\\s*)?(${SIGN})?(\\()?([\\d.,](?:.*[\\d.,])?)(\\))?(-)?(?:\\s*(${CURRENCY}))?$`,
  'u',
);

/** Digits in groups of three, or of two and then three as in India, with an optional fraction. Plain ones may have an exponent. */
function digitsPattern(mark: DecimalMark, separator: DecimalMark): RegExp {
  const grouped = `[1-9]\\d{0,2}(?<gap>[${separator}'\u2019\\s])(?:(?:\\d{3}\\k<gap>)*|(?:\\d{2}\\k<gap>)+)\\d{3}(?!.*[eE])`;
  return new RegExp(`^(?=[${mark}]?\\d)(?<whole>\\d*|${grouped})(?<rest>(?:[${mark}]\\d*)?(?:[eE][-+]?\\d+)?)$`);
}

const DIGITS = { '.': digitsPattern('.', ','), ',': digitsPattern(',', '.') };

/** The ways to read a number as people write it. At least one of the two readings exists. */
export interface Spelling {
  /** A sign, digits and an exponent, with the given decimal mark and no other punctuation. */
  readonly readings: Partial<Record<DecimalMark, string>>;
  readonly currency?: string;
}

function reading(sign: string, digits: string, mark: DecimalMark): string | undefined {
  const parts = DIGITS[mark].exec(digits)?.groups;
  return parts && sign + parts.whole.replace(/\D/g, '') + parts.rest;
}

/** Reads trimmed text such as `1,234.5`, `-1.234,50 €` or `($12)`. Gives `undefined` if it is not a number. */
export function spellingOf(written: string): Spelling | undefined {
  // Only the full-width forms are folded: folding all would read 10² as 102.
  const text = written.replace(/[\uff01-\uff5e]/g, (character) => character.normalize('NFKC'));
  const isBracketed = text.startsWith('(') && text.endsWith(')');
  const parts = DECORATED.exec(isBracketed ? text.slice(1, -1) : text);
  if (!parts) return undefined;
  const [, outerSign, before, innerSign, opening, digits, closing, trailingSign, after] = parts;
  const signs = [isBracketed, outerSign, innerSign, opening, trailingSign].filter(Boolean);
  if (signs.length > 1 || (before && after) || Boolean(opening) !== Boolean(closing)) return undefined;
  const sign = signs.length === 0 || signs[0] === '+' ? '' : '-';
  const readings = { '.': reading(sign, digits, '.'), ',': reading(sign, digits, ',') };
  return readings['.'] || readings[','] ? { readings, currency: before ?? after } : undefined;
}

/** The value of trimmed text that names an infinity or NaN. */
export function nonFiniteOf(text: string): number | undefined {
  if (/^[-+]?nan$/i.test(text)) return Number.NaN;
  if (/^[-+]?(inf|infinity|∞)$/i.test(text)) return text[0] === '-' ? -Infinity : Infinity;
  return undefined;
}

export function isNullText(text: string, extra: readonly string[] = []): boolean {
  return NULLS.has(text.toLowerCase()) || extra.includes(text);
}

/** The longest cell that is read as a number. Every digit of any double fits. */
export const LONGEST_NUMBER = 2000;

export function isNumberText(text: string): boolean {
  return text.length <= LONGEST_NUMBER && (spellingOf(text) !== undefined || nonFiniteOf(text) !== undefined);
}
