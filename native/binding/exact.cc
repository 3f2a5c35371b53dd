#include "binding/exports.h"

namespace samebits {

void exportExactKernels(Exports&) {}

}  // namespace samebits
