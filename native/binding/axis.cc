#include "binding/exports.h"

namespace samebits {

void exportAxisKernels(Exports&) {}

}  // namespace samebits
