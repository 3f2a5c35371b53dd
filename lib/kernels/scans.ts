import { runsNatively } from './backend.js';
import type { ScanKernels } from './interface/scans.js';
import { compact, countKept } from './js/compact.js';
import { integerScan, runningScan } from './js/running-scan.js';
import { treeScan } from './js/tree-scan.js';
import { nativeScans } from './native/scans.js';

const jsScans: ScanKernels = { treeScan, runningScan, integerScan, countKept, compact };

/** The kernels for a call over so many rows. */
export function scanKernels(rows: number): ScanKernels {
  return runsNatively(rows) ? nativeScans : jsScans;
}
