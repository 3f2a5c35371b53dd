#include "kernels/evaluate.h"

constexpr VectorKernels kVectorKernels = {evaluate};
