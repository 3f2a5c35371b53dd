// The calls that reduce a vector. `single` asks for Float32 arithmetic.
#pragma once

#include "kernels/arrow.h"
#include "kernels/count.h"
#include "kernels/extended.h"
#include "kernels/extremes.h"
#include "kernels/integers.h"
#include "kernels/lanes.h"
#include "kernels/numpy.h"
#include "kernels/pairwise.h"
#include "kernels/running.h"
#include "kernels/tiled.h"

inline double pairwise(Call& call) {
  const Range range = call.range();
  const Source source = call.source(range);
  return pairwise(source, range, call.flag());
}

// Adds the sum of each chunk of the range to a total. Their lengths follow it.
inline double pairwiseChunks(Call& call) {
  const Range range = call.range();
  const Source source = call.source(range);
  const bool single = call.flag();
  double total = call.number();
  for (size_t start = range.start, end; start < range.end; start = end) {
    end = start + call.size(range.end - start);
    if (end > start) total += pairwise(source, {start, end}, single);
    if (single) total = static_cast<float>(total);
  }
  return total;
}

inline double numpy(Call& call) {
  const Range range = call.range();
  const Source source = call.source(range);
  return numpy(source, range, call.flag());
}

// The state is the slots, then the count of leaves, the open leaf and its length.
inline double arrow(Call& call) {
  const Range range = call.range();
  const Source source = call.source(range);
  double* words = call.array<double>(kArrowSlots + 3);
  ArrowState state;
  std::copy_n(words, kArrowSlots, state.slots);
  const double leaves = words[kArrowSlots], openLength = words[kArrowSlots + 2];
  call.require(leaves >= 0 && leaves < Call::kLargest && openLength >= 0 && openLength < kArrowLeaf,
               "a sum in progress");
  state.leaves = static_cast<size_t>(leaves);
  state.openLeaf = words[kArrowSlots + 1];
  state.openLength = static_cast<size_t>(openLength);
  arrow(source, range, state);
  std::copy_n(state.slots, kArrowSlots, words);
  words[kArrowSlots] = state.leaves;
  words[kArrowSlots + 1] = state.openLeaf;
  words[kArrowSlots + 2] = state.openLength;
  return 0;
}

// Terms, with the sources that they point to.
struct TermArguments {
  explicit TermArguments(Call& call) : range(call.range()), x(call.source(range)) {
    terms.term = call.choice<Term>();
    terms.center = call.number();
    terms.panelLength = call.size();
    y = terms.term == Term::Product ? call.source(range) : x;
    terms.x = &x;
    terms.y = &y;
  }
  TermArguments(const TermArguments&) = delete;

  Range range;
  Source x;
  Source y;
  Terms terms;
};

inline LaneShape laneShape(Call& call, Range range) {
  const LaneShape shape = {call.flag(), call.size(8), call.size(4), call.size()};
  const size_t bytes = shape.width * (shape.single ? sizeof(float) : sizeof(double));
  call.require(bytes == 16 || bytes == 32, "packets of 16 or 32 bytes");
  call.require(shape.accumulators != 0 && shape.accumulators != 3, "1, 2 or 4 accumulators");
  call.require(shape.length >= range.end, "rows within the input");
  return shape;
}

inline double lanePackets(Call& call) {
  const TermArguments arguments(call);
  const LaneShape shape = laneShape(call, arguments.range);
  const size_t count = shape.width * shape.accumulators;
  const size_t start = arguments.range.start, panelLength = arguments.terms.panelLength;
  call.require((panelLength == 0 ? start : start % panelLength) % count == 0, "rows that start at the first lane");
  double lanes[kMostLanes];
  for (size_t j = 0; j < count; ++j) lanes[j] = call.number();
  lanePackets(arguments.terms, shape, arguments.range, lanes);
  for (size_t j = 0; j < count; ++j) call.setResult(j, lanes[j]);
  return 0;
}

inline double laneTails(Call& call) {
  const TermArguments arguments(call);
  const LaneShape shape = laneShape(call, arguments.range);
  return laneTails(arguments.terms, shape, arguments.range, call.number());
}

inline double tiled(Call& call) {
  const TermArguments arguments(call);
  const size_t length = arguments.range.length(), panelLength = arguments.terms.panelLength;
  call.require(panelLength == 0 || length <= panelLength || length % panelLength == 0, "whole panels");
  const Moments<double> totals = tiled(arguments.terms, arguments.range);
  call.setResult(0, totals.second);
  return totals.first;
}

inline double running(Call& call) {
  const Range range = call.range();
  const Source source = call.source(range);
  const bool multiply = call.flag();
  const bool single = call.flag();
  return running(source, range, multiply, single, call.number());
}

inline double compensated(Call& call) {
  const Range range = call.range();
  const Source source = call.source(range);
  const Compensated state = compensated(source, range, {call.number(), call.number()});
  call.setResult(0, state.correction);
  return state.total;
}

// The significand comes and goes as two words, of which the first has its sign.
inline double extendedSum(Call& call) {
  constexpr ptrdiff_t kWord = ptrdiff_t{1} << 32, kFarthestExponent = 4096;
  const Range range = call.range();
  const Source source = call.source(range);
  const __int128 high = call.integer(-2 * kWord, 2 * kWord);
  const __int128 units = high * kWord + call.integer(0, kWord);
  const Extended before = roundedExtended(units, call.integer(-kFarthestExponent, kFarthestExponent));
  const ExtendedSum sum = extendedSum(source, range, {before, call.number()});
  const __int128 significand = sum.finite.units >> Extended::kGuardBits;
  call.setResult(0, static_cast<int64_t>(significand >> 32));
  call.setResult(1, static_cast<uint32_t>(significand));
  call.setResult(2, sum.finite.exponent + Extended::kGuardBits);
  return sum.nonFinite;
}

inline double extreme(Call& call) {
  const Range range = call.range();
  const Source source = call.source(range);
  const bool greatest = call.flag();
  const Extreme best = extreme(source, range, greatest, call.flag());
  call.setResult(0, best.row);
  return best.value;
}

inline double integerExtreme(Call& call) {
  const Range range = call.range();
  const Source source = call.source(range);
  call.require(source.holds(ElementType::Int64) || source.holds(ElementType::Uint64), "64-bit integers");
  return integerExtreme(source, range, call.flag());
}

inline double integerSum(Call& call) {
  const Range range = call.range();
  const Source source = call.source(range);
  call.require(range.length() <= kMostIntegerRows, "fewer rows");
  const IntegerTotal total = integerSum(source, range);
  call.setResult(0, total.high);
  return total.low;
}

inline double count(Call& call) {
  const Range range = call.range();
  return count(call.source(range), range);
}

constexpr Kernel kReductionKernels[] = {
    {"pairwise", pairwise},
    {"pairwiseChunks", pairwiseChunks},
    {"numpy", numpy},
    {"arrow", arrow},
    {"lanePackets", lanePackets},
    {"laneTails", laneTails},
    {"tiled", tiled},
    {"running", running},
    {"compensated", compensated},
    {"extreme", extreme},
    {"integerExtreme", integerExtreme},
    {"integerSum", integerSum},
    {"count", count},
    {"extendedSum", extendedSum},
};
