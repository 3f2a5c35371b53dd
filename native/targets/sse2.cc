#include "kernels/prelude.h"

#if defined(__x86_64__)
namespace samebits::sse2 {
#include "targets/sse2.h"

#include "kernels/all.h"
}  // namespace samebits::sse2

const samebits::Kernels& samebits::sse2Kernels() { return sse2::kKernels; }
#endif
