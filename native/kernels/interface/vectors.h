// The element-wise kernels that each target provides.
#pragma once

#include "kernels/interface/source.h"

namespace samebits {

// Where rows go. Both buffers are indexed by row.
struct Destination {
  ElementType type;  // Float64, Float32 or Uint8
  void* values;
  uint8_t* validity;  // may be null
  bool streaming;     // too large for the cache, and not one of the operands
};

struct VectorKernels {
  // With a validity bitmap, the range starts at a multiple of 8.
  void (*evaluate)(const Source&, Range, const Destination&);
};

}  // namespace samebits
