// The windows of up to a tile of rows: where each starts, and how many values it holds.
#pragma once

#include "kernels/gather.h"

enum class WindowStatistic { Sum, Mean, Variance, Std, Min, Max, Count, Last = Count };

constexpr size_t kMostWindowRows = 4294967295;
constexpr double kNoWindowResult = std::numeric_limits<double>::quiet_NaN();

// Every buffer is indexed by row. A row's window ends with that row.
struct WindowJob {
  WindowStatistic statistic;
  const double* values;     // 0 under each null
  const uint8_t* validity;  // null when every row is present
  const uint32_t* starts;   // the first row of each window, or null if only `window` limits them
  size_t window;            // the most rows in one
  size_t minCount;
  double ddof;
  double unitsInOne;  // the power of ten by which decimals are scaled
  double* results;
  uint8_t* resultValidity;  // may be null, and arrives set

  bool isSpread() const { return statistic == WindowStatistic::Variance || statistic == WindowStatistic::Std; }
  bool isPresent(size_t row) const { return !validity || (validity[row / 8] >> row % 8 & 1); }

  size_t startOf(size_t row) const {
    return starts ? std::min<size_t>(starts[row], row) : row + 1 - std::min(window, row + 1);
  }
};

// Each window is the seed, which is the rows from `first` up to `row`, with some rows entered and some left.
class WindowTile {
 public:
  size_t row = 0;
  size_t count = 0;
  size_t first = 0;
  size_t leaving = 0;  // the rows from `first` on that have left by the last window: at most a tile
  // Of the values in each window. A sum that takes any number has none.
  alignas(64) double counts[kTileLength] = {};

  WindowTile(const WindowJob& job, Range range) : row(range.start), job_(job), end_(range.end) {}

  bool advance() {
    row += count;
    if (row == end_) return false;
    count = std::min(kTileLength, end_ - row);
    job_.starts ? copyStarts() : slide();
    if (job_.statistic != WindowStatistic::Sum || job_.minCount > 0) countValues();
    return true;
  }

  bool hasStarts() const { return job_.starts; }
  size_t valuesInSeed() const { return job_.validity ? present_ : row - first; }
  SAMEBITS_INLINE size_t startAt(size_t i) const { return job_.starts ? starts_[i] : leaving ? first + i + 1 : 0; }
  SAMEBITS_INLINE Range windowAt(size_t i) const { return {startAt(i), row + i + 1}; }

  // Gives take(i, n) the number of rows in each window that pass a test, given that of the seed.
  template <class Test, class Take>
  void tally(size_t inSeed, Test test, Take take) const {
    int64_t passing = inSeed;
    if (!job_.starts && leaving) {
      for (size_t i = 0, length = count, entering = row, oldest = first; i < length; ++i)
        take(i, passing += int64_t{test(entering + i)} - test(oldest + i));
      return;
    }
    if (!leaving) {
      for (size_t i = 0, length = count, entering = row; i < length; ++i) take(i, passing += test(entering + i));
      return;
    }
    uint16_t left[kTileLength + 1];
    left[0] = 0;
    for (size_t j = 0, sum = 0; j < leaving; ++j) left[j + 1] = sum += test(first + j);
    for (size_t i = 0; i < count; ++i) take(i, (passing += test(row + i)) - left[startAt(i) - first]);
  }

  // Ends the tile, once its results are stored.
  void blankShortWindows() const {
    if (fewest_ >= job_.minCount) return;
    Word enough[kTileWords] = {};
    bitsWhere(counts, count, enough, [least = static_cast<double>(job_.minCount)](auto n) { return n >= least; });
    fillNulls(job_.results + row, enough, count, job_.resultValidity ? 0 : kNoWindowResult, job_.results + row);
    if (!job_.resultValidity) return;
    // The other rows of the first and last byte keep their bits.
    Word kept[kTileWords];
    appendBits(kept, 0, nullptr, 0, row % 8);
    appendBits(kept, row % 8, reinterpret_cast<const uint8_t*>(enough), 0, count);
    appendBits(kept, row % 8 + count, nullptr, 0, 7);
    uint8_t* const bytes = job_.resultValidity + row / 8;
    for (size_t b = 0, end = (row % 8 + count + 7) / 8; b < end; ++b) bytes[b] &= reinterpret_cast<uint8_t*>(kept)[b];
  }

 private:
  void slide() {
    const bool isGrowing = row < job_.window;
    if (isGrowing) count = std::min(count, job_.window - row);
    first = isGrowing ? 0 : row - job_.window;
    leaving = isGrowing ? 0 : count;
  }

  // The copy never decreases, whatever the buffer holds.
  void copyStarts() {
    size_t start = first = std::max(first + leaving, job_.startOf(row));
    for (size_t i = 0; i < count; ++i) {
      const size_t next = i == 0 ? start : std::max(start, job_.startOf(row + i));
      if (next - first > kTileLength) {
        count = i;
        break;
      }
      starts_[i] = start = next;
    }
    leaving = start - first;
  }

  size_t presentIn(size_t from, size_t to) const {
    size_t present = 0;
    for (; from < to && from % 8 != 0; ++from) present += job_.isPresent(from);
    for (; from + kWordBits <= to; from += kWordBits)
      present += __builtin_popcountll(load<Word>(job_.validity + from / 8));
    for (; from < to; ++from) present += job_.isPresent(from);
    return present;
  }

  void countValues() {
    if (job_.validity) {
      if (first >= counted_.end) counted_ = {first, first}, present_ = 0;
      present_ += presentIn(counted_.end, row) - presentIn(counted_.start, first);
      counted_ = {first, row};
      tally(
          static_cast<uint32_t>(present_), [bits = job_.validity](size_t at) { return bits[at / 8] >> at % 8 & 1; },
          [this](size_t i, int64_t present) { counts[i] = present; });
    } else if (job_.starts || leaving == 0) {
      for (size_t i = 0; i < count; ++i) counts[i] = static_cast<int64_t>(row + i + 1 - startAt(i));
    } else if (fewest_ != job_.window) {
      std::fill_n(counts, kTileLength, job_.window);
      fewest_ = job_.window;
    }
  }

  const WindowJob& job_;
  const size_t end_;
  uint32_t starts_[kTileLength];
  size_t fewest_ = 0;  // no count is less
  Range counted_ = {0, 0};
  size_t present_ = 0;  // among the rows counted
};

// Calls take(part) on threads. Each part must first read the window before it, so long windows get few parts.
template <class Take>
void forWindowParts(const WindowJob& job, Range range, size_t cost, Take take) {
  constexpr size_t kMostPartsOfLongWindows = 8, kFewestWindowsInPart = 64;
  const size_t work = range.length() * cost;
  const size_t fewest = std::min(threadsFor(work), kMostPartsOfLongWindows);
  const size_t parts = std::max(fewest, std::min(tasksFor(work), range.length() / kFewestWindowsInPart / job.window));
  const size_t length = (range.length() / parts / kTileLength + 1) * kTileLength;
  parallelFor((range.length() + length - 1) / length, work, [&](size_t part) {
    const size_t start = range.start + part * length;
    take(Range{start, std::min(range.end, start + length)});
  });
}
