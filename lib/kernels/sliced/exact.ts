// The exact kernels, as steps.

import { allocate } from '../allocate.js';
import { type GroupSum, GroupTotals, MOST_SUMS } from '../exact/group-totals.js';
import { blocksOf, raised, scaleOf, type TermBlock } from '../exact/moment-terms.js';
import type { ExactMoments } from '../exact/moments.js';
import { MOMENTS, type Moment, type Statistic } from '../exact/statistics.js';
import { Total } from '../exact/total.js';
import { type ExactTerms, TermKind } from '../interface/exact.js';
import type { Grouping } from '../interface/groups.js';
import {
  decimalProductsKernel,
  exactGroupTotalsKernel,
  exactSumKernel,
  exactTotalKernel,
  MULTIPLIED_WORDS,
  roundMomentsKernel,
  roundTotalsKernel,
} from '../native/exact.js';
import { storedSourcesOf } from '../program.js';
import { ElementType, holdsUnits, type Source } from '../source.js';
import { andThen, chain, done, pacing, type Steps, sliceLength } from '../steps.js';
import { carry, countPresent, integerSum } from './chains.js';

// Those of one term, in additions of a dense row.
const COST_OF_A_DOUBLE = 2;
const COST_OF_A_TERM = 6;
const COST_OF_A_GROUPED_TERM = 12;
const COST_OF_AN_UNCACHED_TERM = 120;
const MOST_CACHED_TOTALS = 1 << 15;
// A call has room for only so many pieces, and terms with more than this get one of their own.
const MOST_SHARING_PIECES = 4096;
// Each of these might need big integers.
const GROUPS_A_STEP = 256;

/** The total and count of rows that are read as doubles. */
export function totalOfDoubles(x: Source): Steps<Total> {
  return carry(x, sliceLength(x, COST_OF_A_DOUBLE), new Total(), (from, to, total) => {
    exactSumKernel(to - from)(x, from, to, total);
    return total;
  });
}

function* totalOfUnits(x: Source): Steps<Total> {
  const total = new Total();
  total.addDecimal(yield* integerSum(x), 0);
  total.count = yield* countPresent(x);
  return total;
}

function sliceOfTerms({ kind, x, y }: ExactTerms, cost: number, ids: Source = x[0]): number {
  const shares = x.length * (kind === TermKind.Values ? 1 : (kind === TermKind.Products ? y : x).length);
  return Math.min(sliceLength(x[0], shares * cost, y[0]), sliceLength(x[0], shares * cost, ids));
}

function totalOfTerms(terms: ExactTerms): Steps<Total> {
  const { kind, x, y } = terms;
  if (kind === TermKind.Values && x.length === 1 && y.length === 0) return totalOfDoubles(x[0]);
  return carry(x[0], sliceOfTerms(terms, COST_OF_A_TERM), new Total(), (from, to, total) => {
    exactTotalKernel(to - from)(terms, from, to, total);
    return total;
  });
}

function* totalOfBlocks([lowest, ...higher]: readonly TermBlock[]): Steps<Total> {
  const total = yield* totalOfTerms(lowest);
  for (const block of higher) total.merge(raised(yield* totalOfTerms(block), block.exponent), 1);
  return total;
}

function multipliesAsStored(x: Source): boolean {
  return x.decimal !== undefined && x.pieces[0]?.units?.words === MULTIPLIED_WORDS;
}

function totalOfStoredProducts(x: Source, y: Source): Steps<Total> {
  return carry(x, sliceLength(x, COST_OF_A_TERM, y), new Total(), (from, to, total) => {
    decimalProductsKernel(to - from)(x, y, from, to, total);
    return total;
  });
}

/** A moment's total in its own units, with its count. */
function totalInUnits(moment: Moment, x: Source, y: Source = x): Steps<Total> {
  const [own, other] = moment[0] === 'x' ? [x, y] : [y, x];
  const losesRows = moment !== 'xy' && other !== own && other.nullable;
  if (!losesRows && moment.length === 1 && holdsUnits(own)) return totalOfUnits(own);
  const factor = moment === 'xy' ? y : own;
  if (!losesRows && multipliesAsStored(own) && multipliesAsStored(factor)) return totalOfStoredProducts(own, factor);
  const blocks = blocksOf(moment, x, y);
  return blocks.length === 1 ? totalOfTerms(blocks[0]) : totalOfBlocks(blocks);
}

/** One moment of any inputs, with its count, over the rows that are null in neither. */
export function totalOfMoment(moment: Moment, x: Source, y?: Source): Steps<Total> {
  return andThen(totalInUnits(moment, x, y), (total) => {
    total.divideByPowerOfTen(scaleOf(moment, x, y));
    return done(total);
  });
}

/** The total and count of any input. */
export function totalOf(x: Source): Steps<Total> {
  return holdsUnits(x) ? totalOfMoment('x', x) : totalOfDoubles(x);
}

function sharesACall({ x, y }: ExactTerms): boolean {
  let count = 0;
  for (const limb of [...x, ...y]) {
    for (const { pieces } of storedSourcesOf(limb)) count += (pieces[0]?.kept?.whole.pieces ?? pieces).length;
  }
  return count <= MOST_SHARING_PIECES;
}

/**
 * Collects what some rows are to be added to, so that they are read once for it all. The ids are integers without nulls,
 * and one that is no group is a RangeError.
 */
export class GroupAdder {
  private sums: GroupSum[] = [];
  private rowCounts: Float64Array | undefined = undefined;

  constructor(private readonly grouping: Grouping) {}

  /** `y` is the second operand or the weights, and a row that is null in either is left out. */
  *addRows(moments: ExactMoments, x: Source, y: Source | undefined): Steps<void> {
    const wanted = MOMENTS[moments.statistic];
    for (let k = 0; k < wanted.length; k++) {
      const scale = scaleOf(wanted[k], x, y);
      if (pacing.budget !== 0) yield* moments.totals[k].reserveInSteps(0, [scale]);
      const totals = moments.totals[k].layer(scale);
      for (const terms of blocksOf(wanted[k], x, y)) {
        yield* terms.exponent === 0 ? this.add({ terms, totals }) : this.addRaised(terms, totals);
      }
    }
  }

  *countRows(counts: Float64Array): Steps<void> {
    if (this.rowCounts !== undefined) yield* this.flush();
    this.rowCounts = counts;
  }

  /** Nothing is sure to have been added before this. */
  flush(): Steps<void> {
    const { sums, rowCounts } = this;
    const { ids, size } = this.grouping;
    if (sums.length === 0 && rowCounts === undefined) return done(undefined);
    this.sums = [];
    this.rowCounts = undefined;
    const cost = size <= MOST_CACHED_TOTALS ? COST_OF_A_GROUPED_TERM : COST_OF_AN_UNCACHED_TERM;
    let length = sliceLength(ids, cost);
    for (const { terms } of sums) length = Math.min(length, sliceOfTerms(terms, cost, ids));
    const pass = { ids, size, sums, rowCounts };
    return chain(0, ids.length, length, (from, to) => exactGroupTotalsKernel(to - from)(pass, from, to));
  }

  private add(sum: GroupSum): Steps<void> {
    // Even the shortest slice of several totals would outlast a promise's turn.
    const isFull = this.sums.push(sum) === MOST_SUMS || pacing.budget !== 0 || !sharesACall(sum.terms);
    return isFull ? this.flush() : done(undefined);
  }

  private *addRaised(terms: TermBlock, totals: GroupTotals): Steps<void> {
    const own = new GroupTotals(totals.groups, totals.width);
    this.sums.push({ terms, totals: own });
    yield* this.flush();
    yield* chain(0, own.groups, GROUPS_A_STEP, (from, to) => {
      for (let g = from; g < to; g++) if (!own.isClear(g)) totals.addTotal(g, raised(own.get(g), terms.exponent), 1);
    });
  }
}

/** Adds each row to its group as a GroupAdder does, or without `ids` to group 0. */
export function* addRows(
  moments: ExactMoments,
  x: Source,
  y: Source | undefined,
  ids: Source | undefined,
): Steps<void> {
  if (ids !== undefined) {
    const adder = new GroupAdder({ ids, size: moments.totals[0].groups });
    yield* adder.addRows(moments, x, y);
    return yield* adder.flush();
  }
  for (const [k, moment] of MOMENTS[moments.statistic].entries()) {
    moments.totals[k].layer(scaleOf(moment, x, y)).addTotal(0, yield* totalInUnits(moment, x, y), 1);
  }
}

export interface RoundingOptions {
  readonly ddof?: number | undefined;
  /** Another statistic than the state's own, which needs no other moments. */
  readonly statistic?: Statistic | undefined;
}

/** The statistic of each of the first so many groups, rounded once. */
export function roundMoments(
  moments: ExactMoments,
  groups: number,
  { ddof = 1, statistic = moments.statistic }: RoundingOptions = {},
): Steps<Float64Array> {
  const results = allocate(ElementType.Float64, groups) as Float64Array;
  const slices = chain(0, groups, pacing.budget === 0 ? Infinity : GROUPS_A_STEP, (from, to) => {
    const gathered = moments.gathered(statistic, from, to);
    if (statistic === 'sum' || statistic === 'mean') roundTotalsKernel(to - from)(gathered, from, to, results);
    // Even one group repays the call.
    else roundMomentsKernel(Infinity)(gathered, from, to, ddof, results);
  });
  return andThen(slices, () => done(results));
}
