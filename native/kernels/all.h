// Every kernel. A target includes this inside its own namespace, after its packet primitives, so that the linker never
// mistakes one target's code for another's. Headers from outside kernels/ therefore belong in prelude.h.

#include "kernels/tables/axis.h"
#include "kernels/tables/exact.h"
#include "kernels/tables/groups.h"
#include "kernels/tables/reductions.h"
#include "kernels/tables/scans.h"
#include "kernels/tables/vectors.h"

constexpr Kernels kKernels = {kReductionKernels, kVectorKernels, kAxisKernels,
                              kExactKernels,     kGroupKernels,  kScanKernels};
