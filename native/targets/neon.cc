#include "kernels/prelude.h"

#if defined(__aarch64__)
namespace samebits::neon {
#include "targets/neon.h"

#include "kernels/all.h"
}  // namespace samebits::neon

const samebits::Kernels& samebits::neonKernels() { return neon::kKernels; }
#endif
