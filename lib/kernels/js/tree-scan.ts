// The two-sweep scan in one pass over memory: each tile is swept up, passed through the ladder, and swept down.

import { IDENTITIES, type Scan, type ScanOperator } from '../interface/scans.js';
import type { Ladder } from '../ladder.js';
import { TILE_LENGTH } from './gather.js';
import { reader } from './reader.js';
import { readHeads, results, storeScanned } from './scan-rows.js';
import { nodeHeads, nodes, sweepDown, sweepUp } from './sweeps.js';

export function treeScan(scan: Scan, start: number, end: number, operator: ScanOperator, ladder: Ladder<number>): void {
  for (let row = start; row < end; row += TILE_LENGTH) {
    const count = Math.min(TILE_LENGTH, end - row);
    const heads = readHeads(scan, row, count);
    if (heads === undefined) nodeHeads.fill(0, 0, count);
    else nodeHeads.set(heads);
    const { values, offset, validity } = reader.readFilled(scan.x, row, count, IDENTITIES[operator]);
    nodes.set(values.subarray(offset, offset + count));
    const root = sweepUp(operator, count);
    const summary = nodes[root];
    nodes[root] = ladder.prefix();
    if (count === TILE_LENGTH) ladder.push(row / TILE_LENGTH, summary, heads !== undefined);
    sweepDown(operator, count, scan.exclusive, results);
    storeScanned(scan, false, validity, row, count);
  }
}
