import { finish } from '../../kernels/steps.js';
import { Groups, type Runner } from './groups.js';
import { groupBySteps, splitArguments } from './steps.js';
import type { GroupBy } from './types.js';

const atOnce: Runner = (options, begin) => finish(begin(options));

/**
 * Divides rows into groups by one key or several, once, for any number of aggregates. With the option `groups`, the
 * input holds ids that need no hashing.
 */
export const groupBy = ((...all: unknown[]): unknown =>
  new Groups(finish(groupBySteps(...splitArguments(all))), atOnce)) as GroupBy<'sync'>;
