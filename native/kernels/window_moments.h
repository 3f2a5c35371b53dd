// The sum, mean, variance or standard deviation of each window, rounded once. Estimates in packets decide nearly all,
// and the queue nearly all others. Exact totals follow behind, to seed each tile and to settle the rest.
#pragma once

#include "kernels/prefetch.h"
#include "kernels/window_queue.h"

// The totals of the values and of their squares, in the window of the row before a call's first.
constexpr size_t kWindowCarryWords = 2 * kCarriedTotalWords;

// The dividend is Σx or, for a spread, n·Σx² − (Σx)². The count of a sum is 1.
__attribute__((noinline)) inline double roundWindowExactly(const WindowJob& job, const WideNumber& dividend,
                                                           double count) {
  const WideNumber n = WideNumber::of(count), units = WideNumber::of(job.unitsInOne);
  const WideNumber divisor = productOfMagnitudes(n, units);
  if (!job.isSpread()) return roundWideQuotient(dividend, divisor, WideRounding::OfQuotient);
  const WideNumber freedom = differenceOfMagnitudes(n, WideNumber::of(job.ddof));
  return roundWideQuotient(dividend, productOfMagnitudes(divisor, productOfMagnitudes(freedom, units)),
                           job.statistic == WindowStatistic::Std ? WideRounding::OfRoot : WideRounding::OfQuotient);
}

class WindowMoments {
 public:
  WindowMoments(const WindowJob& job, Range range, WindowQueue& queue)
      : job_(job),
        isSpread_(job.isSpread()),
        longestQueued_(std::max(kLongestQueuedInSlice, range.length() * kMostQueuedForEachRow)),
        queue_(queue),
        tile_(job, range),
        values_(job.values, WindowTerms::Values),
        squares_(job.values, WindowTerms::Squares) {}

  void restore(const uint32_t* carry, size_t row) {
    values_.restore(carry, windowOf(row));
    squares_.restore(carry + kCarriedTotalWords, windowOf(row));
  }

  void save(uint32_t* carry, size_t row) {
    moveTotalsTo(windowOf(row));
    values_.save(carry);
    squares_.save(carry + kCarriedTotalWords);
  }

  void run() {
    while (tile_.advance()) {
      moveTotalsTo({tile_.first, tile_.row});
      traffic_.read(job_.values, tile_);
      double* const stored = job_.results + tile_.row;
      double* const results = tile_.count % kWidth<double> == 0 ? stored : staged_;
      const bool isDecided = estimate(results);
      if (results != stored) std::copy_n(results, tile_.count, stored);
      const bool hasNonFinite = meetsNonFinite();
      if (hasNonFinite) placeNonFinite(stored);
      if (!isDecided) settle(stored, hasNonFinite);
      tile_.blankShortWindows();
    }
  }

 private:
  using P = Packet<double>;

  // Each call fills the queue afresh, so it takes only windows that are short, or not much longer than the call.
  static constexpr size_t kLongestQueuedInSlice = 1 << 14, kMostQueuedForEachRow = 16;
  // The rows that the queue takes in while the totals settle one window.
  static constexpr size_t kQueuedForEachSettled = 32;

  // Leaves room to multiply by a count, and to split the product.
  static constexpr int kHighestTopOfSquares = 960;

  Range windowOf(size_t row) const { return {job_.startOf(row), row + 1}; }

  void moveTotalsTo(Range rows) {
    values_.moveTo(rows);
    if (isSpread_) squares_.moveTo(rows);
  }

  template <class Decide>
  SAMEBITS_INLINE bool decideEach(double* results, Decide decide) const {
    BitsOf<P> undecided = {};
    for (size_t i = 0, count = tile_.count; i < count; i += kWidth<double>) {
      const P result = decide(i);
      undecided |= bitsOf(eitherNaN(result, result));
      store(results + i, result);
    }
    return signBits((P)undecided) == 0;
  }

  bool decideNone(double* results) const {
    std::fill_n(results, tile_.count, kNoWindowResult);
    return false;
  }

  bool meetsNonFinite() const { return traffic_.hasNonFinite || values_.rising() > 0 || values_.falling() > 0; }

  // The usual sum, whose one rounding is the addition of its two levels.
  void sumTwoLevels(const WindowGrid& grid, const WideNumber& seed, double* results) {
    const LevelParts<2> last = scanLevels<2, WindowTerms::Values>(
        grid, WindowLevels::partsOfSeed(grid, seed).data(), traffic_.entering, traffic_.leaving, tile_.count,
        [results, rows = job_.values + tile_.row](size_t i, LevelParts<2> parts) {
          prefetchAhead(rows + i, kWidth<double>);
          store(results + i, parts.at[0] + parts.at[1]);
        });
    if (!meetsNonFinite()) values_.jumpTo(windowOf(tile_.row + tile_.count - 1), last.at[0][0], last.at[1][0]);
  }

  // Whether every row is decided. The others get NaN.
  bool estimate(double* results) {
    const WideNumber seed = values_.value();
    const double unitsInOne = job_.unitsInOne;
    const bool isSum = job_.statistic == WindowStatistic::Sum, isPlainSum = isSum && unitsInOne == 1;
    // More levels serve the small totals that remain once a far larger row has left.
    const WindowGrid grid(seed, traffic_.top, traffic_.last,
                          isSpread_ ? WindowGrid::kLowestTop : WindowGrid::kLowestTopOfSums,
                          tile_.leaving && !isSpread_ ? WindowGrid::kMostLevels : 3);
    if (!grid.isUsable()) return decideNone(results);
    if (isSpread_) return estimateSpread(grid, seed, results);
    if (isPlainSum && grid.levels == 2 && !job_.starts) {
      sumTwoLevels(grid, seed, results);
      return true;
    }
    ofValues_.compute(grid, WindowTerms::Values, seed, traffic_, tile_, spare_);
    if (isPlainSum) return decideEach(results, [&](size_t i) { return decideWindowSum(ofValues_.at(i)); });
    const auto countAt = [&](size_t i) { return isSum ? splat<P>(1) : load<P>(tile_.counts + i); };
    if (grid.top < WindowGrid::kLowestTop) {
      return decideEach(results, [&](size_t i) {
        return decideLiftedMean(ofValues_.at(i), splat<P>(kLiftOfTinyTotals), countAt(i), unitsInOne);
      });
    }
    return decideEach(results, [&](size_t i) { return decideWindowMean(ofValues_.at(i), countAt(i), unitsInOne); });
  }

  bool estimateSpread(const WindowGrid& valueGrid, const WideNumber& valueSeed, double* results) {
    // The last digits of squares are taken to lie below every level.
    const WideNumber seed = squares_.value();
    const WindowGrid grid(seed, 2 * traffic_.top, WideTotal::kLowestExponent);
    if (grid.top > kHighestTopOfSquares || grid.top == WindowGrid::kLowestTop) return decideNone(results);
    ofValues_.compute(valueGrid, WindowTerms::Values, valueSeed, traffic_, tile_, spare_);
    ofSquares_.compute(grid, WindowTerms::Squares, seed, traffic_, tile_, spare_);
    const bool isRoot = job_.statistic == WindowStatistic::Std;
    return decideEach(results, [this, isRoot, ddof = job_.ddof, unitsInOne = job_.unitsInOne](size_t i) {
      return decideWindowSpread(ofValues_.at(i), ofSquares_.at(i), load<P>(tile_.counts + i), ddof, unitsInOne, isRoot);
    });
  }

  // Gives the windows that hold what is not finite their results.
  void placeNonFinite(double* results) {
    constexpr double kInfinite = std::numeric_limits<double>::infinity();
    constexpr double kLargest = std::numeric_limits<double>::max();
    const double* values = job_.values;
    tile_.tally(
        values_.rising(), [values](size_t row) { return !(values[row] <= kLargest); },
        [this](size_t i, int64_t rows) { rising_[i] = rows; });
    tile_.tally(
        values_.falling(), [values](size_t row) { return !(values[row] >= -kLargest); },
        [this](size_t i, int64_t rows) { falling_[i] = rows; });
    const double above = isSpread_ ? kNoWindowResult : kInfinite;
    for (size_t i = 0, count = tile_.count; i < count; ++i) {
      const double unbounded = (rising_[i] != 0 ? above : 0) - (falling_[i] != 0 ? above : 0);
      if ((rising_[i] | falling_[i]) != 0) results[i] = unbounded;
    }
  }

  void settle(double* results, bool hasNonFinite) {
    // Any other window's result is NaN or blank.
    const bool takesEmpty = job_.statistic == WindowStatistic::Sum;
    const double tooFew = std::max<double>(job_.minCount - 1.0, takesEmpty ? -1 : isSpread_ ? job_.ddof : 0);
    uint16_t open[kTileLength];
    size_t openCount = 0;
    for (size_t i = 0; i < tile_.count; ++i) {
      if (hasNonFinite && (rising_[i] | falling_[i]) != 0) continue;
      open[openCount] = i;
      openCount += std::isnan(results[i]) & (tile_.counts[i] > tooFew);
    }
    const size_t length = tile_.windowAt(tile_.count - 1).length();
    if (length <= longestQueued_ && openCount * kQueuedForEachSettled >= std::min(length, kTileLength))
      queue_.decide(tile_, open, openCount, results);
    for (size_t k = 0; k < openCount; ++k)
      if (const size_t i = open[k]; std::isnan(results[i]))
        results[i] = exactResult(tile_.windowAt(i), tile_.counts[i]);
  }

  __attribute__((noinline)) double exactResult(Range rows, double count) {
    moveTotalsTo(rows);
    const WideNumber sum = values_.value();
    if (!isSpread_) return roundWindowExactly(job_, sum, job_.statistic == WindowStatistic::Sum ? 1 : count);
    const WideNumber scaled = productOfMagnitudes(WideNumber::of(count), squares_.value());
    return roundWindowExactly(job_, differenceOfMagnitudes(scaled, productOfMagnitudes(sum, sum)), count);
  }

  const WindowJob& job_;
  const bool isSpread_;
  const size_t longestQueued_;
  WindowQueue& queue_;
  WindowTile tile_;
  WindowTotal values_, squares_;
  WindowTraffic traffic_;
  WindowLevels ofValues_, ofSquares_, spare_;
  alignas(64) double staged_[kTileLength];
  int64_t rising_[kTileLength], falling_[kTileLength];
};

// `carry` is null if the range is all the rows.
inline void windowMoments(const WindowJob& job, Range range, uint32_t* carry) {
  constexpr size_t kTotalCost = 6, kSpreadCost = 30;
  uint32_t carried[kWindowCarryWords];
  if (carry) std::copy_n(carry, kWindowCarryWords, carried);
  forWindowParts(job, range, job.isSpread() ? kSpreadCost : kTotalCost, [&](Range part) {
    const Scratch memory(sizeof(WindowMoments));
    WindowQueue queue(job);
    WindowMoments& moments = *new (memory.as<void>()) WindowMoments(job, part, queue);
    if (carry && range.start > 0) moments.restore(carried, range.start - 1);
    moments.run();
    if (carry && part.end == range.end) moments.save(carry, range.end - 1);
  });
}
