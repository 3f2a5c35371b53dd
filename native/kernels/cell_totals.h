// The exact total of a column's numbers, in parts by their scales.
#pragma once

#include "kernels/cell_tile.h"

// The sums of the two words of some units. Those of 2^31 rows fit.
struct WordSums {
  int64_t low = 0;
  int64_t high = 0;

  void operator+=(WordSums other) { low += other.low, high += other.high; }
};

class CellTotals {
 public:
  const std::vector<WordSums>& byScale() const { return byScale_; }

  __attribute__((noinline)) void add(const CellTile& tile) {
    constexpr uint32_t kNoNumber = UINT32_MAX;
    const size_t rows = tile.rows;
    alignas(64) uint32_t scales[CellTile::kRows];
    uint32_t least = kNoNumber, end = 0;
    for (size_t row = 0; row < rows; ++row) scales[row] = tile.words[2][row] | ~tile.numberMask(row);
    for (size_t row = 0; row < rows; ++row) least = std::min(least, scales[row]), end = std::max(end, scales[row] + 1);
    WordSums* const sums = reserve(end);
    // A few loops that vectorize are quicker than one that does not.
    if (end <= least + kWidth<uint32_t>) {
      for (uint32_t scale = least; scale < end; ++scale) sums[scale] += sumsAt(scale, scales, tile);
      return;
    }
    for (size_t row = 0; row < rows; ++row) {
      if (scales[row] != kNoNumber) sums[scales[row]] += {tile.words[0][row], static_cast<int32_t>(tile.words[1][row])};
    }
  }

  void add(const CellTotals& other) {
    WordSums* sum = reserve(other.byScale_.size());
    for (const WordSums& part : other.byScale_) *sum++ += part;
  }

 private:
  // The sum of some words' upper halves tells how often the sum of the words has wrapped.
  SAMEBITS_INLINE static int64_t unwrapped(uint32_t sum, int32_t upperHalves) {
    const int64_t upper = int64_t{upperHalves} * 0x10000;
    return upper + static_cast<uint32_t>(sum - upper);
  }

  SAMEBITS_INLINE static WordSums sumsAt(uint32_t scale, const uint32_t* scales, const CellTile& tile) {
    uint32_t low = 0, high = 0;
    int32_t upperOfLow = 0, upperOfHigh = 0;
    for (size_t row = 0, rows = tile.rows; row < rows; ++row) {
      const uint32_t mask = scales[row] == scale ? ~uint32_t{0} : 0;
      const uint32_t lowWord = tile.words[0][row] & mask, highWord = tile.words[1][row] & mask;
      low += lowWord, upperOfLow += lowWord >> 16;
      high += highWord, upperOfHigh += static_cast<int32_t>(highWord) >> 16;
    }
    return {unwrapped(low, upperOfLow), unwrapped(high, upperOfHigh)};
  }

  WordSums* reserve(size_t scales) {
    if (byScale_.size() < scales) byScale_.resize(scales);
    return byScale_.data();
  }

  std::vector<WordSums> byScale_;
};
