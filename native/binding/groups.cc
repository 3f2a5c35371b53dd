#include "binding/exports.h"

namespace samebits {

void exportGroupKernels(Exports&) {}

}  // namespace samebits
