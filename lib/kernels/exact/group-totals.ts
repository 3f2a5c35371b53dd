// Many exact totals, at 24 bytes each while two doubles hold them.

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
  readonly remainders: (Remainder | undefined)[] = [];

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
    total.remainder = this.remainders[group];
    return total;
  }

  set(group: number, { high, low, count, remainder }: Total): void {
    const at = group * Slot.Length;
    this.slots[at + Slot.High] = high;
    this.slots[at + Slot.Low] = low;
    this.slots[at + Slot.Count] = count;
    if (remainder !== this.remainders[group]) this.remainders[group] = remainder;
  }
}
