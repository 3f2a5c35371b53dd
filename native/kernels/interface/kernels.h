// The table of one target's kernels.
#pragma once

#include "kernels/interface/axis.h"
#include "kernels/interface/exact.h"
#include "kernels/interface/groups.h"
#include "kernels/interface/reductions.h"
#include "kernels/interface/scans.h"
#include "kernels/interface/vectors.h"

namespace samebits {

struct Kernels {
  ReductionKernels reductions;
  VectorKernels vectors;
  AxisKernels axis;
  ExactKernels exact;
  GroupKernels groups;
  ScanKernels scans;
};

}  // namespace samebits
