// Totals and extremes of decimals, by their units.

import { readWideUnits } from '../exact/decimal-scan.js';
import { limbsOf } from '../exact/moment-terms.js';
import type { Total } from '../exact/total.js';
import { TermKind } from '../interface/exact.js';
import { isPresent } from '../rows/bitmap.js';
import { TILE_LENGTH } from '../rows/gather.js';
import { reader } from '../rows/reader.js';
import type { DecimalLimbs, Source } from '../source.js';
import { totalOfTerms } from './exact.js';
import { integerSum } from './integers.js';

export function decimalSum(x: Source, start: number, end: number): bigint {
  const { limbs } = x.decimal as DecimalLimbs;
  return limbs.reduceRight((upper, limb) => (upper << 32n) + integerSum(limb, start, end), 0n);
}

export function decimalProducts(x: Source, y: Source, start: number, end: number, total: Total): void {
  totalOfTerms({ kind: TermKind.Products, x: limbsOf(x), y: limbsOf(y) }, start, end, total);
}

export function decimalExtreme(x: Source, start: number, end: number, greatest: boolean): number {
  const decimal = x.decimal as DecimalLimbs;
  let best = { row: end, units: 0n };
  for (let row = start; row < end; row += TILE_LENGTH) {
    const count = Math.min(TILE_LENGTH, end - row);
    const wide = readWideUnits(decimal, row, count);
    const { validity } = reader.read(decimal.limbs[0], row, count);
    for (const [i, units] of wide.entries()) {
      const isBetter = best.row === end || (greatest ? units > best.units : units < best.units);
      if (isBetter && isPresent(validity, i)) best = { row: row + i, units };
    }
  }
  return best.row;
}
