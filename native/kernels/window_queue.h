// Estimates for the windows that a tile's grids are too coarse for: beside a much larger value, far from 0, or so large
// or small that squares leave the doubles. A window is the rows before a pivot, totalled backwards from it, and those
// from it on. Nothing is subtracted, so only the window's own values can cause an error.
#pragma once

#include "kernels/window_estimates.h"

// The sum of some terms in lane 0 and that of their squares in lane 1, each within `doubt` of high + low. Terms are
// multiplied by `scale`, which falls as the largest of them grows.
struct QueuedTotals {
  using Both = Vector<double, 2>;
  // So few scales that most data never changes its own, and near enough to keep every square far from the limits.
  static constexpr double kFirstScale = 0x1p900, kLastScale = 0x1p-900, kScaleStep = 0x1p-300, kLargestTerm = 0x1p150;

  Both high = {}, low = {}, doubt = {};
  double scale = kFirstScale;
  double negligible = 0;  // less than this adds far less than any margin, and is slow to scale and square

  // Leaves no doubt unless something is lost, since a sum is often a tie.
  SAMEBITS_INLINE void add(Both terms) { addToLow(addWithError(high, terms)); }

  SAMEBITS_INLINE void addDeviation(double value, double center) {
    if (value == center) return;
    const double lost = addWithError(value, -center);
    const Both deviation = magnitude(Both{value, lost}) < negligible ? Both{} : Both{value, lost};
    while (std::fabs(deviation[0] * scale) > kLargestTerm && scale > kLastScale) scaleDown();
    const Both scaled = deviation * scale;
    const double term = scaled[0], tail = scaled[1], square = term * term;
    const Both tails = {tail, multiplyAdd(2 * term, tail, productError(term, term, square))};
    low += addWithError(high, Both{term, square}) + tails;
    doubt += magnitude(low) * 0x1p-51;
  }

  SAMEBITS_INLINE void merge(QueuedTotals other) {
    while (scale > other.scale) scaleDown();
    while (other.scale > scale) other.scaleDown();
    addToLow(other.low);
    add(other.high);
    doubt += other.doubt;
  }

 private:
  SAMEBITS_INLINE void addToLow(Both terms) { doubt += magnitude(addWithError(low, terms)); }

  SAMEBITS_INLINE void scaleDown() {
    const Both factors = {kScaleStep, kScaleStep * kScaleStep};
    high *= factors, low *= factors, doubt *= factors;
    scale *= kScaleStep;
    negligible = 0x1p-400 / scale;
  }
};

class WindowQueue {
 public:
  explicit WindowQueue(const WindowJob& job) : job_(job) {}

  // Replaces results[i] for each listed i, with NaN if it stays undecided. Those windows hold only finite values, and
  // enough of them. They come in order, from call to call too.
  void decide(const WindowTile& tile, const uint16_t* listed, size_t count, double* results) {
    for (size_t done = 0; done < count; done += Batch::kLength) {
      const size_t length = std::min(Batch::kLength, count - done);
      Batch batch;
      job_.isSpread() ? fill</*kIsSpread=*/true>(batch, tile, listed + done, length)
                      : fill</*kIsSpread=*/false>(batch, tile, listed + done, length);
      double decided[Batch::kLength];
      for (size_t k = 0; k < length; k += kWidth<double>) store(decided + k, decideAt(batch, k));
      for (size_t k = 0; k < length; ++k) results[listed[done + k]] = decided[k];
    }
  }

 private:
  using P = Packet<double>;

  struct Suffix {
    QueuedTotals totals;
    size_t start;
  };

  // The totals of some windows, laid out for packets.
  struct Batch {
    static constexpr size_t kLength = 64;
    double high[2][kLength], low[2][kLength], doubt[2][kLength], scale[kLength], count[kLength];

    SAMEBITS_INLINE void put(size_t k, const QueuedTotals& totals, double values) {
      SAMEBITS_UNROLL
      for (size_t j = 0; j < 2; ++j)
        high[j][k] = totals.high[j], low[j][k] = totals.low[j], doubt[j][k] = totals.doubt[j];
      scale[k] = totals.scale;
      count[k] = values;
    }

    SAMEBITS_INLINE WindowEstimate at(size_t lane, size_t k) const {
      const P most = load<P>(doubt[lane] + k);
      return {load<P>(high[lane] + k), load<P>(low[lane] + k), most, (BitsOf<P>)(most == 0)};
    }
  };

  template <bool kIsSpread>
  SAMEBITS_INLINE void take(QueuedTotals& totals, size_t row) const {
    if constexpr (!kIsSpread) return totals.add(QueuedTotals::Both{job_.values[row], 0});
    if (job_.isPresent(row)) totals.addDeviation(job_.values[row], center_);
  }

  // The pivot's value is in every window that uses it, so that deviations from it hardly cancel in a spread.
  void pivotIn(Range rows) {
    pivot_ = rows.end - 1;
    while (pivot_ > rows.start && !job_.isPresent(pivot_)) --pivot_;
    center_ = job_.values[pivot_];
    end_ = pivot_;
    suffixes_.assign(1, {{}, pivot_});
  }

  // Beyond the next tile of starts, only one suffix in each tile is kept, from which the others can be made again.
  template <bool kIsSpread>
  SAMEBITS_INLINE const QueuedTotals& suffixFrom(size_t start) {
    while (suffixes_.back().start < start) suffixes_.pop_back();
    QueuedTotals totals = suffixes_.back().totals;
    for (size_t row = suffixes_.back().start; row-- > start;) {
      take<kIsSpread>(totals, row);
      if (row - start < kTileLength || row % kTileLength == 0) suffixes_.emplace_back() = {totals, row};
    }
    return suffixes_.back().totals;
  }

  template <bool kIsSpread>
  void fill(Batch& batch, const WindowTile& tile, const uint16_t* listed, size_t count) {
    QueuedTotals prefix = prefix_;
    for (size_t k = 0; k < count; ++k) {
      const Range rows = tile.windowAt(listed[k]);
      if (suffixes_.empty() || rows.start > pivot_) pivotIn(rows), prefix = {};
      for (; end_ < rows.end; ++end_) take<kIsSpread>(prefix, end_);
      QueuedTotals totals = suffixFrom<kIsSpread>(rows.start);
      totals.merge(prefix);
      batch.put(k, totals, tile.counts[listed[k]]);
    }
    prefix_ = prefix;
    for (size_t k = count; k % kWidth<double> != 0; ++k) batch.put(k, {}, 1);
  }

  P decideAt(const Batch& batch, size_t k) const {
    const P one = splat<P>(1), count = job_.statistic == WindowStatistic::Sum ? one : load<P>(batch.count + k);
    const WindowEstimate values = batch.at(0, k);
    if (job_.isSpread()) {
      const bool isRoot = job_.statistic == WindowStatistic::Std;
      const P unit = 1 / load<P>(batch.scale + k);
      WindowEstimate squares = batch.at(1, k);
      // Each square's own tail is rounded.
      squares.doubt += squares.high * 0x1p-101;
      squares.isExact = BitsOf<P>{};
      const P spread = decideWindowSpread(values, squares, count, job_.ddof, job_.unitsInOne, isRoot, /*grain=*/0);
      return squares.high == 0 ? P{} : scaledBack(spread, unit, isRoot ? one : unit);
    }
    if (job_.statistic == WindowStatistic::Sum && job_.unitsInOne == 1) return decideWindowSum(values);
    const P size = magnitude(values.high) + magnitude(values.low) + values.doubt;
    return decideLiftedMean(values, size < 0x1p-500 ? splat<P>(kLiftOfTinyTotals) : one, count, job_.unitsInOne);
  }

  const WindowJob& job_;
  size_t pivot_ = 0, end_ = 0;
  double center_ = 0;
  QueuedTotals prefix_;           // of the rows from the pivot up to `end_`
  std::vector<Suffix> suffixes_;  // of the rows from a start up to the pivot, the longest last
};
