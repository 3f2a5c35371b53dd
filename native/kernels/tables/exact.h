#include "kernels/exact.h"
#include "kernels/exact_groups.h"

constexpr ExactKernels kExactKernels = {exactSum, exactDot, exactGroupSums};
