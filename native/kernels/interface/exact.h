#pragma once

#include "kernels/interface/source.h"

namespace samebits {

struct ExactKernels {};

}  // namespace samebits
