import { Detail } from '../../files/table.js';
import { BLOCK_WORDS, CellKind } from '../../kernels/interface/cells.js';
import { Decimal } from '../decimal.js';
import type { NumberCell } from '../tables/cell.js';
import type { PickedCells } from '../tables/column-cells.js';
import { roughly, type Tolerance } from './tolerance.js';

function shortNumber(low: number, high: number, scale: number): NumberCell {
  return { kind: CellKind.Number, value: new Decimal((BigInt(high | 0) << 32n) + BigInt(low), scale) };
}

/** One column's cells in some rows of A, until B's rows with the same keys come by. */
export class HeldCells {
  private readonly blocks: Uint32Array;
  private readonly kinds: Uint8Array;
  private readonly details: Uint8Array;
  private readonly long = new Map<number, NumberCell>();

  constructor(
    slots: number,
    private readonly tolerance: Tolerance | undefined,
  ) {
    this.blocks = new Uint32Array(BLOCK_WORDS * slots);
    this.kinds = new Uint8Array(slots);
    this.details = new Uint8Array(slots);
  }

  clear(): void {
    this.long.clear();
  }

  /** `slots` has one for each cell, which is negative for a cell to pass over. */
  hold({ blocks, kinds, details, long }: PickedCells, slots: Int32Array): void {
    const rows = kinds.length;
    for (let at = 0; at < rows; at++) {
      const slot = slots[at];
      if (slot < 0) continue;
      for (let w = 0; w < BLOCK_WORDS; w++) this.blocks[BLOCK_WORDS * slot + w] = blocks[w * rows + at];
      this.kinds[slot] = kinds[at];
      this.details[slot] = details?.[at] ?? Detail.None;
    }
    if (this.tolerance) for (const [at, cell] of long) this.long.set(slots[at], cell);
  }

  /** Marks the slots whose cells have changed, and counts them. */
  compare(cells: PickedCells, slots: Int32Array, changed: Uint8Array): number {
    const { blocks, kinds, details } = cells;
    const rows = kinds.length;
    let count = 0;
    for (let at = 0; at < rows; at++) {
      const slot = slots[at];
      if (slot < 0) continue;
      let differs = 0;
      for (let w = 0; w < BLOCK_WORDS; w++) differs |= this.blocks[BLOCK_WORDS * slot + w] ^ blocks[w * rows + at];
      const hasSameDetail = this.details[slot] === (details?.[at] ?? Detail.None);
      if (hasSameDetail && (differs === 0 || this.isTolerated(slot, cells, at))) continue;
      changed[slot] = 1;
      count++;
    }
    return count;
  }

  private isTolerated(slot: number, { blocks, kinds, long }: PickedCells, at: number): boolean {
    const { tolerance, blocks: held } = this;
    if (!tolerance || this.kinds[slot] !== CellKind.Number || kinds[at] !== CellKind.Number) return false;
    const start = BLOCK_WORDS * slot;
    const a = [held[start], held[start + 1], held[start + 2]] as const;
    const b = [blocks[at], blocks[kinds.length + at], blocks[2 * kinds.length + at]] as const;
    const [longA, longB] = [this.long.get(slot), long.get(at)];
    const settled = longA || longB ? undefined : tolerance.settles(roughly(...a), roughly(...b));
    return settled ?? tolerance.allows(longA ?? shortNumber(...a), longB ?? shortNumber(...b));
  }
}
