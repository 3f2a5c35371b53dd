#include "kernels/compact.h"
#include "kernels/running_scan.h"
#include "kernels/tree_scan.h"

constexpr ScanKernels kScanKernels = {treeScan, runningScan, integerScan, countKept, compact};
