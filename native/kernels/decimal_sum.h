// The total of decimals' units, in one pass over their words.
#pragma once

#include "kernels/integers.h"

// The total of each word of the rows. Only the last has a sign.
using WordTotals = std::array<int64_t, kMostDecimalWords>;

// Each lane meets the same word of every row, and adds as sumUnsigned does.
class WordAdder {
 public:
  explicit WordAdder(size_t words) : words_(words) {
    for (size_t j = 0; j < kLanes; ++j) {
      flip_[j] = j % words == words - 1 ? kTopBit<uint32_t> : 0;
      rowBit_[j] = 1u << j / words;
    }
  }

  // At most a tile of rows.
  void add(const uint32_t* rows, size_t count, const Word* validity, WordTotals& totals) const {
    const size_t length = count * words_, rowsAtOnce = kLanes / words_;
    Words wrapped = {}, upper = {};
    size_t row = 0;
    const auto take = [&](Words value) __attribute__((always_inline)) {
      // Without a comparison, which SSE2 would make lane by lane.
      if (validity) value &= -(-(rowBit_ & bitsFrom(validity, row) >> row % 8) >> 31);
      value ^= flip_;
      wrapped += value;
      upper += value >> 16;
      row += rowsAtOnce;
    };
    size_t i = 0;
    for (; i + kLanes <= length; i += kLanes) take(load<Words>(rows + i));
    if (i < length) {
      uint32_t last[kLanes] = {};
      std::copy(rows + i, rows + length, last);
      take(load<Words>(last));
    }
    const Words lower = wrapped - (upper << 16);
    for (size_t j = 0; j < kLanes; ++j) totals[j & (words_ - 1)] += lower[j] + (int64_t{upper[j]} << 16);
    totals[words_ - 1] -= row * kTopBit<uint32_t>;
  }

 private:
  static constexpr size_t kLanes = std::max(kWidth<uint32_t>, kMostDecimalWords);
  using Words = Vector<uint32_t, kLanes>;

  const size_t words_;
  Words flip_ = {}, rowBit_ = {};
};

// The pieces are decimals of one width.
inline WordTotals decimalSum(const Column& column, Range range) {
  SAMEBITS_ASSERT(range.length() <= kMostIntegerRows);
  const size_t words = column.pieces->decimals.words;
  const auto subtree = [&](Range part) {
    const WordAdder adder(words);
    WordTotals totals = {};
    Word validity[kTileWords] = {};
    for (size_t row = part.start, count; row < part.end; row += count) {
      const Piece& piece = *pieceAt(column, row);
      count = std::min({kTileLength, part.end - row, piece.end() - row});
      adder.add(static_cast<const uint32_t*>(piece.values) + (row - piece.start) * words, count,
                gatherValidity(column, row, count, validity), totals);
    }
    return totals;
  };
  return reduceInParallel(range, (words + 1) / 2, SplitAtTile(), subtree, [](WordTotals a, const WordTotals& b) {
    for (size_t k = 0; k < kMostDecimalWords; ++k) a[k] += b[k];
    return a;
  });
}
