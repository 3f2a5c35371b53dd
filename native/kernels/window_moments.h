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

// Turns Σx and Σx² into Σd and Σd², where d is x − center. The second is Σx² − center·(Σx + Σd).
inline void takeAround(double center, size_t count, WideNumber& values, WideNumber& squares) {
  const WideNumber size = WideNumber::of(std::fabs(center));
  const int sign = center < 0 ? -1 : 1;
  const WideNumber deviations =
      signedSum(values.sign(), values, -sign, productOfMagnitudes(WideNumber::scaled(count, 0), size));
  const WideNumber both = signedSum(values.sign(), values, deviations.sign(), deviations);
  squares = signedSum(1, squares, -sign * both.sign(), productOfMagnitudes(size, both));
  values = deviations;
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
      // A running total stays NaN.
      if (!tile_.leaving && values_.rising() > 0 && values_.falling() > 0) {
        decideNone(job_.results + tile_.row);
        tile_.blankShortWindows();
        continue;
      }
      if (!isSpread_ || seedHasNonFinite() || !traffic_.readDeviations(job_, tile_)) traffic_.read(job_, tile_);
      double* const stored = job_.results + tile_.row;
      double* const results = tile_.count % kWidth<double> == 0 ? stored : staged_;
      const bool isDecided = isSpread_ ? estimateSpreads(results) : estimateTotals(results);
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

  bool seedHasNonFinite() const { return values_.rising() > 0 || values_.falling() > 0; }
  bool meetsNonFinite() const { return traffic_.hasNonFinite || seedHasNonFinite(); }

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

  // These two tell whether every row is decided. The others get NaN.
  bool estimateTotals(double* results) {
    const WideNumber seed = values_.value();
    const double unitsInOne = job_.unitsInOne;
    const bool isSum = job_.statistic == WindowStatistic::Sum, isPlainSum = isSum && unitsInOne == 1;
    // More levels serve the small totals that remain once a far larger row has left.
    const WindowGrid grid(seed, traffic_.top, traffic_.last, WindowGrid::kLowestTopOfSums,
                          tile_.leaving ? WindowGrid::kMostLevels : 3);
    if (!grid.isUsable()) return decideNone(results);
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

  bool estimateSpreads(double* results) {
    WideNumber values = values_.value(), squares = squares_.value();
    if (traffic_.center != 0) takeAround(traffic_.center, tile_.valuesInSeed(), values, squares);
    const WindowGrid valueGrid(values, traffic_.top, traffic_.last);
    // The last digits of squares are taken to lie below every level.
    const WindowGrid grid(squares, 2 * traffic_.top, WideTotal::kLowestExponent);
    int last = 2 * traffic_.last;
    if (values.length > 0) last = std::min(last, 2 * values.lastExponent());
    if (squares.length > 0) last = std::min(last, squares.lastExponent());
    // Zeros have no last digit, and are not too small.
    const bool areTooSmall = grid.top == WindowGrid::kLowestTop && last < grid.top;
    if (areTooSmall || grid.top > kHighestTopOfSquares) return decideNone(results);
    ofValues_.compute(valueGrid, WindowTerms::Values, values, traffic_, tile_, spare_);
    ofSquares_.compute(grid, WindowTerms::Squares, squares, traffic_, tile_, spare_);
    const bool isRoot = job_.statistic == WindowStatistic::Std;
    const double ddof = job_.ddof, unitsInOne = job_.unitsInOne, grain = std::ldexp(1.0, last);
    return decideEach(results, [this, isRoot, ddof, unitsInOne, grain](size_t i) {
      const P count = load<P>(tile_.counts + i);
      return decideWindowSpread(ofValues_.at(i), ofSquares_.at(i), count, ddof, unitsInOne, isRoot, grain);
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
