#pragma once

#include "kernels/interface/source.h"

namespace samebits {

struct GroupKernels {};

}  // namespace samebits
