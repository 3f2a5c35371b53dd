#include "kernels/sweep.h"

constexpr AxisKernels kAxisKernels = {sweep};
