// One total in the stored form. See docs/accumulator-format.md.

import { rangeError } from '../../errors.js';
import { inLowestTerms } from '../../kernels/exact/fraction.js';
import { Total } from '../../kernels/exact/total.js';
import type { ByteReader, ByteWriter } from './bytes.js';

// Those of the smallest double, and of a decimal with the largest scale.
const MOST_TWOS = 1074;
const MOST_FIVES = 1000;
// Enough for 2^53 of the largest decimals, over the largest denominator.
const MOST_NUMERATOR_BYTES = 1024;
const NUMERATOR_LIMIT = 1n << BigInt(8 * MOST_NUMERATOR_BYTES);
const NEGATIVE_NUMERATOR_LIMIT = -NUMERATOR_LIMIT;

export function writeTotal(writer: ByteWriter, total: Total): void {
  const { units, twos, fives } = inLowestTerms(total.finitePart());
  if (units >= NUMERATOR_LIMIT || units <= NEGATIVE_NUMERATOR_LIMIT) {
    throw rangeError('ERR_SAMEBITS_LIMIT', 'a total', `at most ${MOST_NUMERATOR_BYTES} bytes long`, 'a longer one');
  }
  writer.signed(total.count);
  writer.signed(total.remainder?.positiveInfinities ?? 0);
  writer.signed(total.remainder?.negativeInfinities ?? 0);
  writer.signed(total.remainder?.nans ?? 0);
  writer.unsigned(twos);
  writer.unsigned(fives);
  writer.bigint(units);
}

export function readTotal(reader: ByteReader): Total {
  const total = new Total();
  total.count = reader.signed();
  total.rest().addNonFinite(reader.signed(), reader.signed(), reader.signed());
  const twos = reader.unsigned(MOST_TWOS);
  const fives = reader.unsigned(MOST_FIVES);
  const units = reader.bigint(MOST_NUMERATOR_BYTES);
  const cancels = (twos > 0 && (units & 1n) === 0n) || (fives > 0 && units % 5n === 0n);
  reader.require(!cancels, 'a fraction in lowest terms');
  total.rest().addFraction({ units, twos, fives });
  return total;
}
