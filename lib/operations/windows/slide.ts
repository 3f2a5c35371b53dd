// What rolling and running statistics share: lay out the rows and their windows, run the recipe, and store the results.

import { rangeError } from '../../errors.js';
import { checkOut, deliver, givesColumn } from '../../input/output.js';
import { Overlap, overlapWith } from '../../input/overlap.js';
import { allocate } from '../../kernels/allocate.js';
import type { Grouping } from '../../kernels/interface/groups.js';
import { MOST_WINDOW_ROWS, WindowStatistic, type Windows } from '../../kernels/interface/windows.js';
import { bytesFor, fillNulls, isPresent } from '../../kernels/rows/bitmap.js';
import { ElementCost, overElements } from '../../kernels/sliced/elements.js';
import {
  type BigIntArray,
  checkHolds,
  ElementType,
  isBigInteger,
  isSingle,
  type NumberArray,
  type Source,
} from '../../kernels/source.js';
import type { Steps } from '../../kernels/steps.js';
import { exactRows, markNull, nearestRows, release, type StagedRows } from '../../kernels/windows/dense-rows.js';
import { fullValidity, type GroupOrder, inGroupOrder, orderByGroup } from '../../kernels/windows/group-order.js';
import { windowsFromHeads, windowsOfRows, windowsOfTime } from '../../kernels/windows/starts.js';
import type { WindowRecipe } from '../../recipes/windows.js';
import type { Span } from './span.js';

export interface WindowRequest {
  readonly x: Source;
  readonly statistic: WindowStatistic;
  readonly recipe: WindowRecipe;
  /** Undefined for a running total, which reaches back to the last head and leaves a null row null. */
  readonly span: Span | undefined;
  readonly heads?: Source | undefined;
  readonly grouping?: Grouping | undefined;
  readonly minCount: number;
  readonly ddof: number;
  readonly out: unknown;
  /** For messages, where rows have been dropped. */
  readonly inputRowOf?: ((row: number) => number) | undefined;
}

function* windowsOf(request: WindowRequest, order: GroupOrder | undefined): Steps<Windows> {
  const { x, span = Infinity, heads, inputRowOf = (row) => row } = request;
  if (heads !== undefined) return yield* windowsFromHeads(heads);
  if (typeof span === 'number') {
    if (order !== undefined) return yield* windowsOfRows(span, order.wholeGroups);
    return { starts: undefined, longest: Math.max(Math.min(span, x.length), 1) };
  }
  const times = yield* exactRows(span.times);
  if (order === undefined) return yield* windowsOfTime(times, span.period, undefined, inputRowOf);
  const moved = yield* inGroupOrder(times, order);
  return yield* windowsOfTime(moved, span.period, order.wholeGroups, (at) => inputRowOf(order.places.indexOf(at)));
}

function isExtreme(statistic: WindowStatistic): boolean {
  return statistic === WindowStatistic.Min || statistic === WindowStatistic.Max;
}

function givesIntegers({ x, statistic, recipe }: WindowRequest): boolean {
  return isBigInteger(x) && !recipe.inDoubles && (statistic === WindowStatistic.Sum || isExtreme(statistic));
}

/** Integer results come from one limb only if doubles hold them. */
function rowsOf(request: WindowRequest, { longest }: Windows): Steps<StagedRows> {
  const { x, statistic, recipe } = request;
  if (givesIntegers(request))
    return exactRows(x, Math.floor(Number.MAX_SAFE_INTEGER / (isExtreme(statistic) ? 1 : longest)));
  return recipe.inDoubles || statistic >= WindowStatistic.Min ? nearestRows(x) : exactRows(x);
}

interface Results {
  readonly values: NumberArray;
  readonly validity: Uint8Array | undefined;
}

/** Stores some rows of `from`, which lie at their `places`, in the type of `to`. */
function store(to: NumberArray, from: NumberArray, places: Uint32Array | undefined, start: number, end: number): void {
  if (typeof to[0] === 'bigint') {
    for (let row = start; row < end; row++) to[row] = BigInt(from[places === undefined ? row : places[row]]);
  } else if (places === undefined) {
    to.set(from.subarray(start, end) as never, start);
  } else {
    for (let row = start; row < end; row++) to[row] = from[places[row]];
  }
}

/** `present` says which rows have a result, at their `places`. */
function storeResults(
  to: Results,
  computed: NumberArray,
  present: Uint8Array | undefined,
  places: Uint32Array | undefined,
): Steps<void> {
  const { length } = computed;
  const { values, validity } = to;
  const blank = validity === undefined ? Number.NaN : typeof values[0] === 'bigint' ? 0n : 0;
  return overElements(length, places === undefined ? ElementCost.FreshPages : ElementCost.CacheMiss, (start, end) => {
    checkHolds(values, length, 'out');
    if (values !== computed) store(values, computed, places, start, end);
    if (present === undefined || present === validity) return;
    if (places === undefined) {
      // From a whole byte on, since blanking a row again does no harm.
      const first = start >>> 3;
      fillNulls(values.subarray(8 * first) as never, present.subarray(first), end - 8 * first, blank as never);
      for (let byte = first; validity !== undefined && byte < bytesFor(end); byte++) validity[byte] &= present[byte];
      return;
    }
    for (let row = start; row < end; row++) {
      if (isPresent(present, places[row])) continue;
      values[row] = blank;
      if (validity !== undefined) markNull(validity, row);
    }
  });
}

export function* slideSteps(request: WindowRequest): Steps<unknown> {
  const { x, statistic, recipe, span, grouping, ddof } = request;
  const { length } = x;
  if (length > MOST_WINDOW_ROWS)
    throw rangeError('ERR_SAMEBITS_LIMIT', 'the length of values', `at most ${MOST_WINDOW_ROWS}`, length);
  const isWhole = givesIntegers(request);
  const keepsType = isWhole || (isSingle(x) && recipe.keepsSingle === true);
  const type = keepsType ? x.type : ElementType.Float64;
  // No Float32Array stands in for doubles, since it would round each result a second time.
  const out = checkOut(request.out, [type], length);
  // Integers have no NaN to stand for a window of too few values.
  const isColumn = (yield* givesColumn(x)) || (isWhole && span !== undefined);
  const minCount = isWhole && isExtreme(statistic) ? Math.max(request.minCount, 1) : request.minCount;

  const order = grouping && (yield* orderByGroup(grouping));
  const windows = yield* windowsOf(request, order);
  const inRowOrder = yield* rowsOf(request, windows);
  const rows = order === undefined ? inRowOrder : yield* inGroupOrder(inRowOrder, order);

  // By now only dense doubles in row order are still to be read from the input.
  const overlaps = order === undefined && !x.nullable && overlapWith(out, x) !== Overlap.None;
  const values = out === undefined || overlaps ? allocate(type, length) : out;
  const validity = isColumn ? yield* fullValidity(length) : undefined;
  const isDirect = order === undefined && type === ElementType.Float64;
  const computedType = isWhole && rows.limbs.length > 1 ? type : ElementType.Float64;
  const results = (isDirect ? values : allocate(computedType, length)) as Float64Array | BigIntArray;
  const filledEnough = validity && span !== undefined ? (isDirect ? validity : yield* fullValidity(length)) : undefined;
  yield* recipe.slide({ statistic, rows, windows, minCount, ddof, results, validity: filledEnough }, x);
  release(inRowOrder);
  yield* storeResults({ values, validity }, results, span === undefined ? rows.validity : filledEnough, order?.places);
  return yield* deliver(values, validity, out, x);
}

/** The running totals of `x`, in each of its groups or segments. */
export function runningTotalSteps(
  x: Source,
  recipe: WindowRecipe,
  options: Pick<WindowRequest, 'heads' | 'grouping' | 'out'>,
): Steps<unknown> {
  return slideSteps({ x, statistic: WindowStatistic.Sum, recipe, span: undefined, minCount: 0, ddof: 0, ...options });
}
