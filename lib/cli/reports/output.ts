import { Decimal } from '../../audit/decimal.js';

/** Controls, line and paragraph separators, and the marks that reorder text. */
const UNPRINTABLE = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;

function escaped(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** One line of text that a terminal shows and does not obey. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, escaped);
}

/** The same for text whose line ends are meant. */
export function printableLines(text: string): string {
  return text.replace(UNPRINTABLE, (character) => (character === '\n' ? character : escaped(character)));
}

export function printLines(lines: readonly string[]): void {
  process.stdout.write(`${lines.map(printable).join('\n')}\n`);
}

export function printNote(note: string): void {
  process.stderr.write(`samebits: ${printable(note)}\n`);
}

export function formatNumber(value: number | Decimal): string {
  return Object.is(value, -0) ? '-0' : String(value);
}

export function formatCount(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** The 16 hex digits of a double, or of the nearest one. */
export function hexOf(value: number | Decimal): string {
  const double = value instanceof Decimal ? value.toNumber() : value;
  if (Number.isNaN(double)) return '7ff8000000000000';
  const bytes = Buffer.alloc(8);
  bytes.writeDoubleBE(double);
  return bytes.toString('hex');
}

function jsonValue(_key: string, value: unknown): unknown {
  if (typeof value === 'number') return Number.isFinite(value) && !Object.is(value, -0) ? value : formatNumber(value);
  if (!(value instanceof Decimal)) return value;
  const nearest = value.toNumber();
  return Math.abs(nearest) <= Number.MAX_SAFE_INTEGER && Decimal.shortest(nearest).equals(value)
    ? nearest
    : String(value);
}

/** Prints JSON. What a JSON number cannot hold becomes a string. */
export function printJson(value: unknown): void {
  process.stdout.write(`${printableLines(JSON.stringify(value, jsonValue, 2))}\n`);
}

/** Lines up rows of cells. The columns at the positions in `right` are aligned to the right. */
export function alignColumns(rows: readonly string[][], right: readonly number[] = []): string[] {
  const printed = rows.map((row) => row.map(printable));
  const widths: number[] = [];
  for (const row of printed) {
    row.forEach((cell, at) => {
      // One very long key would otherwise pad every line.
      widths[at] = Math.max(widths[at] ?? 0, Math.min(cell.length, 60));
    });
  }
  return printed.map((row) =>
    row
      .map((cell, at) => (right.includes(at) ? cell.padStart(widths[at]) : cell.padEnd(widths[at])))
      .join('  ')
      .trimEnd(),
  );
}
