// The totals of a GroupedExactSum. Each has a decimal scale, so that decimals too fit two doubles.

import { powerOfTwo } from '../../float.js';
import { GroupTotals, Slot } from '../../kernels/exact/group-totals.js';
import { Total } from '../../kernels/exact/total.js';
import { times } from '../../kernels/formula.js';
import { addToGroups, limbsOf } from '../../kernels/sliced/exact.js';
import type { Source } from '../../kernels/source.js';
import { finish } from '../../kernels/steps.js';
import { checkMerge } from './counts.js';

const GROWTH = 1.5;
const own = new Total();
const incoming = new Total();

/** Total i is that of group i over 10^scales[i]. */
export class ScaledTotals {
  private readonly totals: GroupTotals;
  private scales: Int16Array;

  constructor(length: number) {
    this.totals = new GroupTotals(length);
    this.scales = new Int16Array(length);
  }

  static ofRows(x: Source, ids: Source, groups: number): ScaledTotals {
    const result = new ScaledTotals(groups);
    const { totals } = result;
    const limbs = limbsOf(x);
    // From the top down, the limbs of negative numbers cancel before they outgrow two doubles.
    for (let k = limbs.length - 1; k >= 0; k--) {
      finish(addToGroups(k === 0 ? limbs[k] : times(limbs[k], powerOfTwo(32 * k)), ids, totals));
    }
    for (let at = Slot.Count; limbs.length > 1 && at < totals.slots.length; at += Slot.Length) {
      totals.slots[at] /= limbs.length;
    }
    if (x.decimal !== undefined) result.scales.fill(x.decimal.scale);
    return result;
  }

  reserve(length: number): void {
    if (length <= this.scales.length) return;
    const scales = new Int16Array(Math.max(length, Math.ceil(this.scales.length * GROWTH)));
    const slots = new Float64Array(scales.length * Slot.Length);
    scales.set(this.scales);
    slots.set(this.totals.slots);
    this.scales = scales;
    this.totals.slots = slots;
  }

  /** A copy of total i. */
  get(i: number): Total {
    const total = new Total();
    total.merge(this.totals.at(i, own), 1);
    total.divideByPowerOfTen(this.scales[i]);
    return total;
  }

  /** It takes the total over. */
  set(i: number, total: Total): void {
    this.scales[i] = total.compact();
    this.totals.set(i, total);
  }

  isEmpty(i: number): boolean {
    return this.totals.slots[i * Slot.Length + Slot.Count] === 0 && this.totals.at(i, own).isEmpty();
  }

  /** Throws if `merge` would lose count. */
  checkMerge(i: number, other: ScaledTotals, j: number, sign: number): void {
    checkMerge(this.totals.at(i, own), other.totals.at(j, incoming), sign);
  }

  /** Adds the other's total j to total i, or with a sign of −1 subtracts it. */
  merge(i: number, other: ScaledTotals, j: number, sign: number): void {
    if (this.scales[i] !== other.scales[j] && this.isEmpty(i)) this.scales[i] = other.scales[j];
    if (this.scales[i] === other.scales[j]) {
      this.totals.at(i, own).merge(other.totals.at(j, incoming), sign);
      this.totals.set(i, own);
    } else {
      const total = this.get(i);
      total.merge(other.get(j), sign);
      this.set(i, total);
    }
  }
}
