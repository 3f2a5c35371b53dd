// Many exact totals, at 24 bytes each while two doubles hold them.

import { quickQuotient } from './error-free.js';
import { Remainder } from './remainder.js';
import { Total } from './total.js';

/** A group's numbers, as in native/kernels/interface/exact.h. */
export const enum Slot {
  High,
  Low,
  Count,
  Length,
}

export class GroupTotals {
  slots: Float64Array;
  /** By group. The array is sparse. */
  private readonly remainders: (Remainder | undefined)[] = [];

  constructor(groups: number) {
    this.slots = new Float64Array(groups * Slot.Length);
  }

  get groups(): number {
    return this.slots.length / Slot.Length;
  }

  /** Adds what a group's two doubles could not hold. */
  spill(group: number, value: number): void {
    this.remainders[group] ??= new Remainder();
    this.remainders[group].add(value, 0);
  }

  /** One group's total, which shares its remainder with the group. */
  at(group: number, total = new Total()): Total {
    const at = group * Slot.Length;
    total.high = this.slots[at + Slot.High];
    total.low = this.slots[at + Slot.Low];
    total.count = this.slots[at + Slot.Count];
    total.remainder = this.remainderOf(group);
    return total;
  }

  set(group: number, { high, low, count, remainder }: Total): void {
    const at = group * Slot.Length;
    this.slots[at + Slot.High] = high;
    this.slots[at + Slot.Low] = low;
    this.slots[at + Slot.Count] = count;
    if (remainder !== this.remainderOf(group)) this.remainders[group] = remainder;
  }

  /** Writes the rounded sums or means of some groups. */
  round(start: number, end: number, mean: boolean, results: Float64Array): void {
    const { slots } = this;
    for (let group = start, at = start * Slot.Length; group < end; group++, at += Slot.Length) {
      const high = slots[at + Slot.High];
      const low = slots[at + Slot.Low];
      const count = slots[at + Slot.Count];
      const quick = mean ? quickQuotient(high, low, count) : high + low;
      if (this.remainderOf(group) === undefined && (count === 0 || !Number.isNaN(quick))) results[group] = quick;
      else results[group] = mean ? this.at(group).mean() : this.at(group).rounded();
    }
  }

  // Reading past the end of an array is slow.
  private remainderOf(group: number): Remainder | undefined {
    return group < this.remainders.length ? this.remainders[group] : undefined;
  }
}
