// The rows that enter a tile's windows and those that leave them, and the range of their digits.
#pragma once

#include "kernels/splitter.h"
#include "kernels/window_tile.h"

// Rows are read in whole steps.
constexpr size_t kWindowStep = 2 * kWidth<double>;

class WindowTraffic {
 public:
  const double* entering;
  const double* leaving;  // null if none does
  bool hasNonFinite;      // such rows are read as 0
  double center;          // what was taken from every row that is not null
  // Every row is below 2^top, and a multiple of 2^last.
  int top, last;

  void read(const WindowJob& job, const WindowTile& tile) {
    begin(0);
    entering = measured(job.values + tile.row, tile.count, copies_[0]);
    leaving = tile.leaving ? measured(job.values + tile.first, tile.leaving, copies_[1]) : nullptr;
    top = greatest_ - 1022;
    last = std::max(least_, 1) - Unpacked::kBias;
  }

  // For a spread, whose totals would cancel if the rows lie close together. False if they do not.
  bool readDeviations(const WindowJob& job, const WindowTile& tile) {
    begin(likelyCenter(job.values + tile.row, tile.count));
    if (center == 0) return false;
    entering = deviations(job, tile.row, tile.count, copies_[0]);
    leaving = tile.leaving ? deviations(job, tile.first, tile.leaving, copies_[1]) : nullptr;
    const int field = static_cast<int>(Unpacked(center).exponent);
    last = field - 1 - Unpacked::kBias;
    top = std::max(greatest_ - 1022, last);
    // A difference of less than half the center is finite and exact.
    return greatest_ < field - 1;
  }

 private:
  using P = Packet<double>;

  // The first row that is not 0, as nulls are, if the last is near it. Otherwise 0.
  static double likelyCenter(const double* rows, size_t count) {
    constexpr double kNear = 0x1p-10;
    size_t first = 0, last = count - 1;
    while (first < last && rows[first] == 0) ++first;
    while (first < last && rows[last] == 0) --last;
    return std::fabs(rows[last] - rows[first]) < std::fabs(rows[first]) * kNear ? rows[first] : 0;
  }

  // Gives the count of whole steps.
  static size_t padWithZeros(double* rows, size_t count) {
    for (; count % kWindowStep != 0; ++count) rows[count] = 0;
    return count;
  }

  void begin(double subtracted) {
    center = subtracted;
    hasNonFinite = false;
    greatest_ = 0;
    least_ = Unpacked::kNonFinite;
  }

  const double* deviations(const WindowJob& job, size_t row, size_t count, double* to) {
    std::transform(job.values + row, job.values + row + count, to, [c = center](double value) { return value - c; });
    if (job.validity) {
      Word present[kTileWords] = {};
      appendBits(present, 0, job.validity, row, count);
      fillNulls(to, present, count, 0.0, to);
    }
    greatest_ = std::max(greatest_, exponentsOf(to, padWithZeros(to, count), 0).greatest());
    return to;
  }

  const double* measured(const double* rows, size_t count, double* copy) {
    if (count % kWindowStep == 0 && measure(rows, count)) return rows;
    std::copy_n(rows, count, copy);
    count = padWithZeros(copy, count);
    BitsOf<P> allFinite = ~BitsOf<P>{};
    for (size_t i = 0; i < count; i += kWidth<double>) {
      const P value = load<P>(copy + i);
      const auto isFinite = (BitsOf<P>)(magnitude(value) <= std::numeric_limits<double>::max());
      allFinite &= isFinite;
      store(copy + i, bitsOf(value) & isFinite);
    }
    hasNonFinite |= signBits((P)~allFinite) != 0;
    measure(copy, count);
    return copy;
  }

  // Of the rows' bits less `decrement`.
  SAMEBITS_INLINE static ExponentRange exponentsOf(const double* rows, size_t count, uint64_t decrement) {
    using Bits = Vector<uint64_t, kWidth<double>>;
    ExponentRange range;
#pragma GCC unroll 2
    for (size_t i = 0; i < count; i += kWindowStep)
      range.take((P)(load<Bits>(rows + i) - decrement), (P)(load<Bits>(rows + i + kWidth<double>) - decrement));
    return range;
  }

  // Whether all are finite. Zeros have no digits, and taking 1 from their bits keeps them out of the least exponent.
  bool measure(const double* rows, size_t count) {
    const ExponentRange all = exponentsOf(rows, count, 0);
    if (all.greatest() == Unpacked::kNonFinite) return false;
    greatest_ = std::max(greatest_, all.greatest());
    least_ = std::min(least_, all.least() > 0 ? all.least() : exponentsOf(rows, count, 1).least());
    return true;
  }

  int greatest_, least_;
  alignas(64) double copies_[2][kTileLength];
};
