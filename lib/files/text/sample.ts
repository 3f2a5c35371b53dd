/** A file's first rows or a column's first values. They are read only as far as asked, since files can be many. */
export class Sample<Item> {
  private readonly items: Item[] = [];
  private readonly rest: Iterator<Item>;

  constructor(items: Iterable<Item>) {
    this.rest = items[Symbol.iterator]();
  }

  at(position: number): Item | undefined {
    while (this.items.length <= position) {
      const next = this.rest.next();
      if (next.done) return undefined;
      this.items.push(next.value);
    }
    return this.items[position];
  }

  find(test: (item: Item) => unknown): Item | undefined {
    for (let position = 0; ; position++) {
      const item = this.at(position);
      if (item === undefined || test(item)) return item;
    }
  }

  all(): readonly Item[] {
    this.at(Infinity);
    return this.items;
  }
}
