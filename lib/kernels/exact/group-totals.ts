// Many exact totals, each a count and a few doubles, its parts. What those cannot hold spills into a remainder, and if
// many groups spill, all get more parts.

import { exponentOf, LOWEST_NORMAL_EXPONENT, powerOfTwo } from '../../float.js';
import { allocate } from '../allocate.js';
import type { ExactTerms } from '../interface/exact.js';
import type { Grouping } from '../interface/groups.js';
import { ElementCost, filled, overElements } from '../sliced/elements.js';
import { ElementType } from '../source.js';
import { pacing, type Steps } from '../steps.js';
import { sumError } from './error-free.js';
import { type Fraction, inLowestTerms, negated } from './fraction.js';
import type { LeadingTerms } from './leading-terms.js';
import { Remainder } from './remainder.js';
import { Total } from './total.js';

/** The numbers of one spill, as in native/kernels/group_total.h. */
export const enum SpillField {
  Group,
  Value,
  Exponent,
  Part,
  Length,
}

/** As a spill's part: its value is a number of digits, which take the place of the next spills. */
const DIGITS_FOLLOW = -1;

/** The numbers of a group's leading digits, as in native/kernels/leading_digits.h. */
const enum LeadingField {
  High,
  Middle,
  Low,
  Error,
  Place,
  Length,
}

const LOWEST_PLACE = -2150;

/** Parts come in pairs. The errors of products lie far below the products, and start at the second. */
export const PAIR = 2;
const MOST_PARTS = 64;
// No group gets more parts if all together would have more than this.
const MOST_WIDENED_PARTS = 1 << 26;
// A remainder takes about as long as making room for so many parts.
const PARTS_WORTH_A_SPILL = 1024;
const GROWTH = 1.5;

export interface GroupSum {
  readonly terms: ExactTerms;
  readonly totals: GroupTotals;
}

export const MOST_SUMS = 8;

/** What one pass over some rows adds to: at most MOST_SUMS totals, and perhaps the number of rows in each group. */
export interface GroupPass extends Grouping {
  readonly sums: readonly GroupSum[];
  readonly rowCounts: Float64Array | undefined;
}

function nextSpill(spills: Float64Array, at: number): number {
  const digits = spills[at + SpillField.Part] === DIGITS_FOLLOW ? spills[at + SpillField.Value] : 0;
  return at + SpillField.Length * (1 + Math.ceil(digits / SpillField.Length));
}

/** For slots that will all be used, and so may as well be faulted in at once. */
function usedSlots(length: number): Float64Array {
  return pacing.budget === 0
    ? (allocate(ElementType.Float64, length) as Float64Array).fill(0)
    : new Float64Array(length);
}

export class GroupTotals {
  /** For each group, its count and `width` parts. */
  slots: Float64Array;
  width: number;
  groups: number;
  /**
   * Set if the totals will only be rounded, and never grow. The addon may then lose digits, and keeps a bound on them
   * that nearly always still decides the rounding.
   */
  onlyRounds = false;
  /** For a sum or mean. Each group has two rounded sums, of what its parts could not hold and of its magnitudes. */
  dropped: Float64Array | undefined = undefined;
  /** For other statistics, once they spill much. Each group has the leading digits of the terms from then on. */
  leading: Float64Array | undefined = undefined;
  /** Whether a rounding has needed what was dropped. Its result then does not stand. */
  missesDropped = false;
  private readonly leastWidth: number;
  /** By group. The array is sparse. */
  private readonly remainders: (Remainder | undefined)[] = [];
  /** Those of groups without a remainder, less those that a widening has used up. */
  private spills = 0;

  constructor(groups: number, width: number) {
    this.groups = groups;
    this.width = this.leastWidth = width;
    this.slots = usedSlots(groups * (1 + width));
  }

  reserve(groups: number): void {
    if (groups <= this.groups) return;
    const grown = Math.max(groups, Math.ceil(this.groups * GROWTH));
    this.reshape(grown, grown * this.width > MOST_WIDENED_PARTS ? this.leastWidth : this.width);
  }

  /** The same for a promise: clearing and copying the totals of a million groups takes many turns. */
  *reserveInSteps(groups: number): Steps<void> {
    const { slots, width } = this;
    const grown = Math.max(groups, Math.ceil(this.groups * GROWTH));
    if (groups <= this.groups || pacing.budget === 0 || grown * width > MOST_WIDENED_PARTS) return this.reserve(groups);
    const copy = yield* filled<Float64Array>(ElementType.Float64, grown * (1 + width), 0);
    yield* overElements(slots.length, ElementCost.Copy, (from, to) => copy.set(slots.subarray(from, to), from));
    this.slots = copy;
    this.groups = grown;
  }

  count(group: number): number {
    return this.slots[group * (1 + this.width)];
  }

  addToCount(group: number, count: number): void {
    this.slots[group * (1 + this.width)] += count;
  }

  /** Adds any double, and does not count it. */
  add(group: number, value: number, firstPart = 0): void {
    const { slots, width } = this;
    const first = group * (1 + width) + 1;
    let rest = value;
    for (let at = first + firstPart; at < first + width; at += PAIR) {
      const high = slots[at] + rest;
      const error = sumError(slots[at], rest, high);
      const low = slots[at + 1] + error;
      const left = sumError(slots[at + 1], error, low);
      if (left !== 0 && !Number.isFinite(left)) continue;
      slots[at] = high;
      slots[at + 1] = low;
      if (left === 0) return;
      rest = left;
    }
    if (Number.isFinite(rest) && this.widensFor(group)) this.add(group, rest, Math.max(firstPart, width));
    else this.rest(group).add(rest, 0);
  }

  /** For when a native kernel has stopped for its many spills. */
  limitSpills(): void {
    if (this.onlyRounds && this.dropped === undefined)
      this.leading ??= new Float64Array(this.groups * LeadingField.Length);
  }

  /** Takes what a native kernel could not place. */
  addSpills(spills: Float64Array): void {
    for (let at = 0; at < spills.length; at = nextSpill(spills, at)) {
      if (spills[at + SpillField.Exponent] === 0 && this.remainderOf(spills[at + SpillField.Group]) === undefined)
        this.spills++;
    }
    for (let at = 0; at < spills.length; at = nextSpill(spills, at)) {
      const group = spills[at + SpillField.Group];
      const value = spills[at + SpillField.Value];
      const exponent = spills[at + SpillField.Exponent];
      const part = spills[at + SpillField.Part];
      if (part === DIGITS_FOLLOW) this.rest(group).addDigits(spills, at + SpillField.Length, value, exponent);
      else if (!Number.isFinite(value)) this.rest(group).addRepeated(value, exponent);
      else if (exponent === 0) this.add(group, value, part & -PAIR);
      else this.rest(group).add(value, exponent);
    }
  }

  /** Adds a total and its count, or with a sign of −1 subtracts them. */
  addTotal(group: number, { high, low, count, remainder }: Total, sign: number): void {
    this.addToCount(group, sign * count);
    if (remainder !== undefined) {
      if (remainder.hasNonFinite()) this.rest(group).mergeNonFinite(remainder, sign);
      this.addFraction(group, sign < 0 ? negated(remainder.finitePart()) : remainder.finitePart());
    }
    this.add(group, sign * high);
    this.add(group, sign * low);
  }

  /** The same for a group of other totals, which may be this very group. */
  merge(group: number, other: GroupTotals, otherGroup: number, sign: number): void {
    if (other === this || other.remainderOf(otherGroup) !== undefined) {
      this.addTotal(group, other.get(otherGroup), sign);
      return;
    }
    const { slots, width } = other;
    const at = otherGroup * (1 + width);
    this.addToCount(group, sign * slots[at]);
    for (let part = 1; part <= width; part++) if (slots[at + part] !== 0) this.add(group, sign * slots[at + part]);
  }

  /** A copy of one group's total. */
  get(group: number): Total {
    const { slots, width } = this;
    const at = group * (1 + width);
    const total = new Total();
    total.count = slots[at];
    for (let part = 1; part <= width; part++) total.add(slots[at + part]);
    const remainder = this.remainderOf(group);
    if (remainder !== undefined) total.rest().merge(remainder, 1);
    return total;
  }

  /** Replaces a list by the leading terms of one group's total. */
  listTerms(group: number, terms: LeadingTerms): void {
    const { slots, width, leading } = this;
    terms.clear();
    for (let part = 1; part <= width; part++) terms.push(slots[group * (1 + width) + part], 0);
    this.remainderOf(group)?.listTerms(terms);
    if (leading === undefined) return;
    const at = group * LeadingField.Length;
    const exponent = leading[at + LeadingField.Place] + LOWEST_PLACE;
    for (let field = LeadingField.High; field <= LeadingField.Low; field++) terms.push(leading[at + field], exponent);
    const error = leading[at + LeadingField.Error];
    if (error !== 0) terms.leaveOut(exponentOf(error) + 1 + exponent);
  }

  clear(group: number): void {
    const stride = 1 + this.width;
    for (let at = group * stride; at < (group + 1) * stride; at++) this.slots[at] = 0;
    if (this.remainderOf(group) !== undefined) this.remainders[group] = undefined;
  }

  /** Whether the group is as `clear` leaves it. */
  isClear(group: number): boolean {
    const stride = 1 + this.width;
    for (let at = group * stride; at < (group + 1) * stride; at++) if (this.slots[at] !== 0) return false;
    return this.remainderOf(group) === undefined;
  }

  hasRemainders(): boolean {
    return this.remainders.length > 0;
  }

  remainderOf(group: number): Remainder | undefined {
    // Reading past the end of an array is slow.
    return group < this.remainders.length ? this.remainders[group] : undefined;
  }

  rest(group: number): Remainder {
    this.remainders[group] ??= new Remainder();
    return this.remainders[group];
  }

  /** As doubles if it can, so that the group needs no remainder. */
  private addFraction(group: number, value: Fraction): void {
    const { units, twos, fives } = inLowestTerms(value);
    if (fives > 0 || -twos < LOWEST_NORMAL_EXPONENT || !Number.isFinite(Number(units))) {
      this.rest(group).addFraction(value);
      return;
    }
    for (let left = units; left !== 0n; left -= BigInt(Number(left))) this.add(group, Number(left) * powerOfTwo(-twos));
  }

  private widensFor(group: number): boolean {
    if (this.leading !== undefined) return false;
    if (this.remainderOf(group) === undefined) this.spills++;
    const width = 2 * this.width;
    const parts = this.groups * width;
    if (width > MOST_PARTS || parts > Math.min(MOST_WIDENED_PARTS, this.spills * PARTS_WORTH_A_SPILL)) return false;
    this.spills -= parts / PARTS_WORTH_A_SPILL;
    this.reshape(this.groups, width);
    return true;
  }

  private reshape(groups: number, width: number): void {
    const slots = new Float64Array(groups * (1 + width));
    if (width === this.width) slots.set(this.slots);
    for (let group = 0, from = 0; width !== this.width && group < this.groups; group++) {
      for (let slot = 0; slot <= this.width; slot++, from++) {
        if (slot <= width) slots[group * (1 + width) + slot] = this.slots[from];
        else if (this.slots[from] !== 0) this.rest(group).add(this.slots[from], 0);
      }
    }
    this.slots = slots;
    this.groups = groups;
    this.width = width;
  }
}
