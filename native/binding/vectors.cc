#if defined(__linux__)
#include <sys/mman.h>
#endif

#include "binding/exports.h"

namespace samebits {
namespace {

double evaluate(Call& call) {
  const Range range = call.range();
  const Source source = call.source(range);
  call.require(source.isFormula(), "a formula");
  Destination to;
  to.type = call.choice<ElementType>();
  call.require(to.type <= ElementType::Float32 || to.type == ElementType::Uint8, "a float or mask destination");
  to.streaming = call.flag();
  to.values = call.elements(range.end, elementSize(to.type));
  to.validity = call.flag() ? call.array<uint8_t>((range.end + 7) / 8) : nullptr;
  call.require(!to.validity || range.start % 8 == 0, "rows that start at a whole byte of the bitmap");
  call.kernels().vectors.evaluate(source, range, to);
  return 0;
}

// Only a hint, so failure is harmless.
double adviseHugePages([[maybe_unused]] Call& call) {
#if defined(MADV_HUGEPAGE)
  constexpr uintptr_t kHugePage = 2 << 20;
  const Bytes buffer = call.bytes();
  const uintptr_t address = reinterpret_cast<uintptr_t>(buffer.data);
  const uintptr_t start = (address + kHugePage - 1) / kHugePage * kHugePage;
  const uintptr_t end = (address + buffer.size) / kHugePage * kHugePage;
  if (start < end) madvise(reinterpret_cast<void*>(start), end - start, MADV_HUGEPAGE);
#endif
  return 0;
}

}  // namespace

void exportVectorKernels(Exports& exports) {
  exports.kernel<evaluate>("evaluate");
  exports.kernel<adviseHugePages>("adviseHugePages");
}

}  // namespace samebits
