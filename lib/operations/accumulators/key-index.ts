// From the keys of a GroupedExactSum to the places of their totals.

import { rangeError } from '../../errors.js';
import { type GroupKey, keyText } from './stored-key.js';

const isTuple = (key: GroupKey): key is Exclude<GroupKey, string | number | bigint | boolean | null> =>
  typeof key === 'object' && key !== null;

export class KeyIndex {
  /** In order of insertion. */
  readonly places = new Map<GroupKey, number>();
  /** A Map tells arrays apart by identity, so equal tuples share one array, which their text finds. */
  private readonly tuples = new Map<string, GroupKey>();
  private readonly freePlaces: number[] = [];

  /** Every place is below this. */
  get extent(): number {
    return this.places.size + this.freePlaces.length;
  }

  find(key: GroupKey): number | undefined {
    return this.places.get(isTuple(key) ? (this.tuples.get(keyText(key)) ?? key) : key);
  }

  /** Gives a place to a key that has none. */
  insert(key: GroupKey): number {
    const place = this.freePlaces.at(-1) ?? this.places.size;
    const kept = isTuple(key) ? Object.freeze(key) : key;
    try {
      if (isTuple(kept)) this.tuples.set(keyText(kept), kept);
      this.places.set(kept, place);
    } catch {
      throw rangeError('ERR_SAMEBITS_LIMIT', 'the keys', 'no more than a Map can hold', `over ${this.places.size}`);
    }
    this.freePlaces.pop();
    return place;
  }

  /** Frees a key's place. */
  remove(key: GroupKey, place: number): void {
    if (isTuple(key)) {
      const text = keyText(key);
      this.places.delete(this.tuples.get(text) as GroupKey);
      this.tuples.delete(text);
    } else {
      this.places.delete(key);
    }
    this.freePlaces.push(place);
  }
}
