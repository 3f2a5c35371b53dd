#pragma once

#include "kernels/interface/source.h"

namespace samebits {

struct AxisKernels {};

}  // namespace samebits
