#pragma once

#include "kernels/interface/source.h"

namespace samebits {

struct ScanKernels {};

}  // namespace samebits
