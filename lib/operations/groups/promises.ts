import { listKeys } from '../../input/keys.js';
import { paced } from '../../kernels/paced.js';
import type { Steps } from '../../kernels/steps.js';
import { Groups } from './groups.js';
import { groupBySteps, type KeyedGrouping, splitArguments } from './steps.js';
import type { GroupBy } from './types.js';

/** Lists the keys now, because making them when `keys` is read would block. */
function* withKeys(steps: Steps<KeyedGrouping>): Steps<Groups> {
  const grouping = yield* steps;
  return new Groups(grouping, paced, yield* listKeys(grouping));
}

/** `groupBy` without blocking. The aggregates of its result give promises too. */
export const groupBy = ((...all: unknown[]): unknown => {
  const [inputs, options] = splitArguments(all);
  return paced(options, (others) => withKeys(groupBySteps(inputs, others)));
}) as GroupBy<'async'>;
