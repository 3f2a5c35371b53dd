// Totals without rounding.
#pragma once

#include "kernels/interface/source.h"

namespace samebits {

// A fixed-point number that spans every product of two doubles: the sum of bins[k]·2^(32k + kLowestExponent). A term
// adds less than 2^85 to a bin, so no carry is needed within kMostRows.
struct WideTotal {
  static constexpr int kLowestExponent = -2176;
  static constexpr size_t kBinBits = 32;
  static constexpr size_t kBins = 131;
  static constexpr size_t kMostRows = size_t{1} << 40;

  __int128 bins[kBins] = {};
  Range used = {kBins, 0};  // all other bins are 0
  size_t count = 0;         // of the rows that are present
  size_t positiveInfinities = 0;
  size_t negativeInfinities = 0;
  size_t nans = 0;
};

// A group's total is high + low and whatever it has spilled. The layout is that of lib/kernels/exact/group-totals.ts.
struct GroupTotal {
  double high;
  double low;
  double count;
};

struct Spill {
  double group;
  double value;
};

struct GroupTotals {
  GroupTotal* totals;
  size_t groups;
  Spill* spills;
  size_t spillCapacity;
  size_t spillCount;
};

// Where a pass over groups stopped: at the end, for want of room for spills, or at a tile with an id that is no group.
struct GroupProgress {
  size_t row;
  bool badId;
};

struct ExactKernels {
  WideTotal (*sum)(const Source&, Range);
  WideTotal (*dot)(const Source& x, const Source& y, Range);
  GroupProgress (*groupSums)(const Source& x, const Source& ids, Range, GroupTotals&);
};

}  // namespace samebits
