// The two sweeps of the tree scan, done as the leaves arrive.

export interface Block<T> {
  readonly summary: T;
  readonly hasHead: boolean;
  /** Of all leaves up to the block's end. */
  readonly prefix: T;
}

/** The aligned power-of-two blocks that make up the leaves so far, largest first. */
export class Ladder<T> {
  blocks: Block<T>[] = [];
  readonly identity: T;
  private readonly combine: (left: T, right: T) => T;

  constructor(identity: T, combine: (left: T, right: T) => T) {
    this.identity = identity;
    this.combine = combine;
  }

  prefix(): T {
    const { blocks } = this;
    return blocks.length === 0 ? this.identity : blocks[blocks.length - 1].prefix;
  }

  /** Takes in the leaf, or block of leaves, that has `index` of its size before it. */
  push(index: number, leaf: T, isHead: boolean): void {
    const { blocks, combine } = this;
    let summary = leaf;
    let hasHead = isHead;
    for (let before = index; (before & 1) === 1; before >>>= 1) {
      const left = blocks.pop() as Block<T>;
      if (!hasHead) summary = combine(left.summary, summary);
      hasHead ||= left.hasHead;
    }
    blocks.push({ summary, hasHead, prefix: hasHead ? summary : combine(this.prefix(), summary) });
  }
}
