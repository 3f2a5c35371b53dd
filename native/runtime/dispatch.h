// Which targets this CPU can run.
#pragma once

#include <vector>

#include "kernels/interface/kernels.h"

namespace samebits {

struct Target {
  const char* name;
  const Kernels* kernels;
};

// Fastest first.
const std::vector<Target>& supportedTargets();

// Each is defined in targets/, on the architecture that has it.
const Kernels& avx512Kernels();
const Kernels& avx2Kernels();
const Kernels& sse2Kernels();
const Kernels& neonKernels();
const Kernels& scalarKernels();

}  // namespace samebits
