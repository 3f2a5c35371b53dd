import { BLOCK_WORDS, type Block, type BlockPlanes, type Hashing } from '../interface/cells.js';
import { murmur } from './murmur.js';

/** Adds the hash of a cell that is not null to its sums. It overwrites the block. */
export function digestCell(block: Block, row: number, { name, rowSums, values, order }: Hashing): void {
  for (let w = 0; w < BLOCK_WORDS; w++) block[w] += name[w];
  murmur(block, BLOCK_WORDS, block);
  for (let w = 0; w < BLOCK_WORDS; w++) values[w] += block[w];
  for (const sums of rowSums) {
    for (let w = 0; w < BLOCK_WORDS; w++) sums[(w * sums.length) / BLOCK_WORDS + row] += block[w];
  }
  if (!order) return;
  block[0] += order.first + row;
  murmur(block, BLOCK_WORDS, block);
  for (let w = 0; w < BLOCK_WORDS; w++) order.sum[w] += block[w];
}

/** Replaces each row's sum with its hash, and adds those to `sum`. */
export function digestRows(rowSums: BlockPlanes, sum: Block): void {
  const rows = rowSums.length / BLOCK_WORDS;
  const hash = new Uint32Array(BLOCK_WORDS);
  for (let row = 0; row < rows; row++) {
    for (let w = 0; w < BLOCK_WORDS; w++) hash[w] = rowSums[w * rows + row];
    murmur(hash, BLOCK_WORDS, hash);
    for (let w = 0; w < BLOCK_WORDS; w++) {
      rowSums[w * rows + row] = hash[w];
      sum[w] += hash[w];
    }
  }
}
