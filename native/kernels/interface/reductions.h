// The reductions that each target provides. `single` asks for Float32 arithmetic.
#pragma once

#include "kernels/interface/source.h"

namespace samebits {

// The numbers are those of lib/kernels/interface/reductions.ts.
enum class Term { Value, Square, Magnitude, Product, Factor, Deviation, Last = Deviation };

// The terms of a lane reduction. Factors are multiplied, and all others added.
struct Terms {
  Term term;
  const Source* x;
  const Source* y;     // the second operand of Product, and x otherwise
  double center;       // of Deviation
  size_t panelLength;  // the rows in a panel of a block, and 0 for a vector
};

constexpr size_t kMostLanes = 32;

struct LaneShape {
  bool single;
  size_t width;
  size_t accumulators;
  size_t length;  // of the whole input, which decides where packets end
};

// The sum of some terms and, for deviations, that of their squares.
template <class T>
struct Moments {
  T first;
  T second;
};

struct Compensated {
  double total;
  double correction;
};

// Arrow's pairwise sum in progress. Bit k of `leaves` tells whether slot k is full.
struct ArrowState {
  static constexpr size_t kSlots = 54;
  double slots[kSlots];
  size_t leaves;
  double openLeaf;
  size_t openLength;
};

struct Extreme {
  double value;
  size_t row;  // the end of the range when no row is present
};

// high·2³² + low, in two's complement for signed elements.
struct IntegerTotal {
  int64_t high;
  int64_t low;
};

// Neither half of an IntegerTotal can overflow within this many rows, nor lose a digit as a double.
constexpr size_t kMostIntegerRows = size_t{1} << 21;

struct ReductionKernels {
  double (*pairwise)(const Source&, Range, bool single);
  double (*numpy)(const Source&, Range, bool single);
  void (*arrow)(const Source&, Range, ArrowState&);
  void (*lanePackets)(const Terms&, LaneShape, Range, double* lanes);
  double (*laneTails)(const Terms&, LaneShape, Range, double total);
  Moments<double> (*tiled)(const Terms&, Range);
  double (*running)(const Source&, Range, bool multiply, bool single, double total);
  Compensated (*compensated)(const Source&, Range, Compensated);
  Extreme (*extreme)(const Source&, Range, bool greatest, bool locate);
  size_t (*integerExtreme)(const Source&, Range, bool greatest);
  IntegerTotal (*integerSum)(const Source&, Range);
  size_t (*count)(const Source&, Range);
};

}  // namespace samebits
