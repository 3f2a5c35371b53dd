#include "kernels/prelude.h"

namespace samebits::scalar {
#include "targets/scalar.h"

#include "kernels/all.h"
}  // namespace samebits::scalar

const samebits::Kernels& samebits::scalarKernels() { return scalar::kKernels; }
