#include "binding/exports.h"

namespace samebits {

void exportScanKernels(Exports&) {}

}  // namespace samebits
