#include "kernels/arrow.h"
#include "kernels/count.h"
#include "kernels/extremes.h"
#include "kernels/integers.h"
#include "kernels/lanes.h"
#include "kernels/numpy.h"
#include "kernels/pairwise.h"
#include "kernels/running.h"
#include "kernels/tiled.h"

constexpr ReductionKernels kReductionKernels = {pairwise, numpy,       arrow,   lanePackets,    laneTails,  tiled,
                                                running,  compensated, extreme, integerExtreme, integerSum, count};
