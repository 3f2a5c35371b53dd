// The scan and compaction kernels that each target provides.
#pragma once

#include "kernels/interface/vectors.h"

namespace samebits {

// The numbers are those of lib/kernels/interface/scans.ts.
enum class ScanOperator { Add, Multiply, Min, Max, Last = Max };

// A scan's rows start at a multiple of this.
constexpr size_t kScanAlignment = 1024;

struct Scan {
  Source values;
  const Source* heads;  // null without segments
  bool exclusive;
  Destination to;
  bool blanksNulls;  // whether a null row gets `blank`, and not the scan's value there
  double blank;
};

// The aligned power-of-two blocks that make up the rows so far, largest first: one for each set bit of their number.
struct ScanLadder {
  struct Block {
    double summary;
    bool hasHead;
    double prefix;  // of all rows up to its end
  };

  size_t depth;
  Block blocks[64];
};

// Wide enough to show that a total has left the 64-bit range.
__extension__ typedef __int128 ScanTotal;

constexpr size_t kMostMaskParts = 64;

// Rows cut into parts of one length, which threads take whole.
struct MaskParts {
  Range range;
  size_t partLength;

  size_t count() const { return (range.length() + partLength - 1) / partLength; }
  Range operator[](size_t p) const {
    const size_t start = range.start + p * partLength;
    return {start, range.end - start < partLength ? range.end : start + partLength};
  }
};

struct Compaction {
  const Source* values;  // null to keep the rows' own numbers
  Source mask;
  size_t elementSize;
  void* to;
  uint8_t* validity;  // arrives set, and may be null
  bool inPlace;
  // Part p fills the elements from bounds[p] up to bounds[p + 1].
  size_t bounds[kMostMaskParts + 1];
};

struct ScanKernels {
  void (*treeScan)(const Scan&, Range, ScanOperator, ScanLadder&);
  // Each segment starts from `initial`. Returns the total.
  double (*runningScan)(const Scan&, Range, bool single, double initial, double total);
  // False if an output does not fit. Without `to.values` it only checks that.
  bool (*integerScan)(const Scan&, Range, ScanTotal& total);
  void (*countKept)(const Source& mask, const MaskParts&, size_t* counts);
  // False if the mask no longer has the counts that gave the bounds.
  bool (*compact)(const Compaction&, const MaskParts&);
};

}  // namespace samebits
