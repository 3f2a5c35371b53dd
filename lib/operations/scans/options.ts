// The checks that all scans share.

import { typeError } from '../../errors.js';
import { checkLength, toMask } from '../../input/source.js';
import type { Source } from '../../kernels/source.js';

export type UncheckedOptions = Partial<Record<'order' | 'exclusive' | 'heads' | 'nan' | 'out', unknown>> | undefined;

export function checkExclusive(exclusive: unknown = false): boolean {
  if (typeof exclusive !== 'boolean') throw typeError('exclusive', 'a boolean', exclusive);
  return exclusive;
}

/** A mask with a row for each of the values. */
export function checkMask(mask: unknown, name: string, length: number): Source {
  const source = toMask(mask, name);
  checkLength(name, source.length, 'values', length);
  return source;
}

export function checkHeads(heads: unknown, length: number): Source | undefined {
  return heads === undefined ? undefined : checkMask(heads, 'heads', length);
}
