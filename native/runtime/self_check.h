// Catches a build whose flags let the compiler fuse or reorder operations. No macro reveals all of those.
#pragma once

#include "kernels/interface/kernels.h"

namespace samebits {

// The name of the first known answer that the kernels get wrong, or null.
const char* failedSelfCheck(const Kernels& kernels);

}  // namespace samebits
