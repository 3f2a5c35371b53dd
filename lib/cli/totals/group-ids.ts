import { Failure } from '../failure.js';
import type { Key } from '../readers/keys.js';

/** The most entries that V8 lets a Map hold. */
const MOST_GROUPS = 2 ** 24;

/** Numbers values from 0, in order of first appearance. */
class Numbering<Value extends Key> {
  readonly values: Value[] = [];
  private readonly ids = new Map<Value, number>();

  idOf(value: Value): number {
    return this.ids.get(value) ?? this.add(value);
  }

  private add(value: Value): number {
    if (this.values.length === MOST_GROUPS) throw new Failure(`--by gives more than ${MOST_GROUPS} groups.`);
    // A cell is a slice of a large piece of the file, which it would keep in memory.
    const own = typeof value === 'string' ? structuredClone(value) : value;
    this.ids.set(own, this.values.length);
    return this.values.push(own) - 1;
  }
}

/** Gives each combination of keys one id, across all batches. */
export class GroupIds {
  private readonly keys: Numbering<Key>[];
  /** For each key column after the first: pairs of the id so far and that column's own id. */
  private readonly pairs: Numbering<number>[];

  constructor(columns: number) {
    this.keys = Array.from({ length: columns }, () => new Numbering());
    this.pairs = this.keys.slice(1).map(() => new Numbering());
  }

  get size(): number {
    return (this.pairs.at(-1) ?? this.keys[0]).values.length;
  }

  idsOf(columns: readonly ArrayLike<Key>[]): Int32Array {
    const ids = new Int32Array(columns[0].length);
    columns.forEach((cells, level) => {
      const keys = this.keys[level];
      const pairs = level === 0 ? undefined : this.pairs[level - 1];
      for (let row = 0; row < ids.length; row++) {
        const id = keys.idOf(cells[row]);
        ids[row] = pairs ? pairs.idOf(ids[row] * MOST_GROUPS + id) : id;
      }
    });
    return ids;
  }

  keysOf(group: number): Key[] {
    const keys: Key[] = [];
    let id = group;
    for (let level = this.pairs.length; level > 0; level--) {
      const pair = this.pairs[level - 1].values[id];
      keys.unshift(this.keys[level].values[pair % MOST_GROUPS]);
      id = Math.floor(pair / MOST_GROUPS);
    }
    return [this.keys[0].values[id], ...keys];
  }
}
