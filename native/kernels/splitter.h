// The fast path of the exact kernels. An accumulator that starts at 1.5·2^k, and stays between 2^k and 2^(k+1), takes
// the part of a value that is a multiple of 2^(k−52), and two subtractions give the remainder without error. That goes
// on to the next level, whose k is lower, and the last level is a plain sum. A block's least and greatest exponent tell
// whether all of this was exact.
#pragma once

#include "kernels/exponent_bins.h"
#include "kernels/tree.h"

// The least and greatest exponent field of some doubles.
class ExponentRange {
 public:
  using P = Packet<double>;

  SAMEBITS_INLINE void take(P a, P b) {
    const Shorts fields = (Shorts)((Words)upperHalves(a, b) & kFieldMask);
    least_ = lesser(least_, fields);
    greatest_ = greater(greatest_, fields);
  }

  SAMEBITS_INLINE int least() const {
    return foldLanes((Words)least_, [](auto a, auto b) { return lesser(a, b); }) >> 20;
  }

  SAMEBITS_INLINE int greatest() const {
    return foldLanes((Words)greatest_, [](auto a, auto b) { return greater(a, b); }) >> 20;
  }

 private:
  using Words = Vector<int32_t, 2 * kWidth<double>>;
  // SSE2 has no minimum of wider integers.
  using Shorts = Vector<int16_t, 4 * kWidth<double>>;
  static constexpr int32_t kFieldMask = 0x7ff00000;

  Shorts least_ = (Shorts)(Words{} + kFieldMask);
  Shorts greatest_ = {};
};

// Adds blocks to a total. It guesses the scale and the number of levels from the blocks before, and checks afterwards.
class Splitter {
 public:
  static constexpr size_t kBlock = 2048;
  static_assert(kBlock <= ExponentBins::kMostValues);

  // A backlog speeds up long runs of wide range, and must be emptied into the total afterwards.
  explicit Splitter(WideTotal& total, ExponentBins::Backlog* backlog = nullptr) : total_(total), backlog_(backlog) {}

  // From 1 to kBlock values.
  void add(const double* values, size_t count, bool isFar = false) {
    for (; count % kStep != 0; --count) deposit(total_, values[count - 1]);
    if (count == 0) return;
    if (!meetsNonFinite_) addUnlessNonFinite(values, count, isFar);
    if (meetsNonFinite_) addBesideNonFinite(values, count, isFar);
  }

 private:
  using P = Packet<double>;

  static constexpr size_t kStep = 4 * kWidth<double>;
  static constexpr int kMostLevels = 8;
  static constexpr size_t kBlocksBetweenRetries = 16;
  // The remainders of a block add up to at most 2^11·2^(k−53), which is a quarter of 2^(k−40).
  static constexpr int kLevelBits = 40;
  // Within these, the first levels start well above the subnormals, and all stay finite.
  static constexpr int kLowestTop = -900;
  static constexpr int kHighestTop = 1022;
  // Room for the next block to be larger.
  static constexpr int kSlack = 3;

  // 2^11 values with this exponent field add up to less than 2^(top − 1).
  static constexpr int topFor(int greatestField) { return greatestField - 1022 + 11 + 1; }

  static constexpr int roomyTopFor(int greatestField) {
    return std::clamp(topFor(greatestField) + kSlack, kLowestTop, kHighestTop);
  }

  // The last level's sum is at most 2^(k−42), so it is exact if no value has a digit below 2^(k−95).
  int levelsFor(int leastField) const {
    const int missingBits = top_ - 95 - (leastField - Unpacked::kBias);
    return 2 + (std::max(missingBits, 0) + kLevelBits - 1) / kLevelBits;
  }

  // A level that starts at the least normal number takes every digit, so none need start lower.
  double origin(int level) const { return 1.5 * twoToThe(std::max(top_ - kLevelBits * level, -1022)); }

  static int guessTop(const double* values, size_t count) {
    constexpr size_t kSample = 32;
    ExponentRange range;
    for (size_t i = 0; i < std::min(count, kSample); i += 2 * kWidth<double>)
      range.take(load<P>(values + i), load<P>(values + i + kWidth<double>));
    return roomyTopFor(range.greatest());
  }

  // Zeros have no digits, but the exponent of a subnormal. Taking 1 from their bits gives them the greatest instead.
  static int leastFieldBesideZeros(const double* values, size_t count) {
    using Bits = Vector<uint64_t, kWidth<double>>;
    ExponentRange range;
#pragma GCC unroll 2
    for (size_t i = 0; i < count; i += 2 * kWidth<double>)
      range.take((P)(load<Bits>(values + i) - 1), (P)(load<Bits>(values + i + kWidth<double>) - 1));
    return range.least();
  }

  void addUnlessNonFinite(const double* values, size_t count, bool isFar) {
    if (blocks_ == 0) top_ = guessTop(values, count);
    if (blocks_++ % kBlocksBetweenRetries == 0) levels_ = 2;
    // The second attempt knows the block, and fails only if another thread is rewriting it.
    for (int attempt = 0; attempt < 2 && levels_ <= kMostLevels; ++attempt) {
      const bool added = levels_ == 2   ? split<2, 4>(values, count, isFar)
                         : levels_ == 3 ? split<3, 2>(values, count, isFar)
                         : levels_ <= 5 ? split<5, 2>(values, count, isFar)
                                        : split<kMostLevels, 2>(values, count, isFar);
      if (added || meetsNonFinite_) return;
    }
    ExponentBins::add(total_, values, count, backlog_);
  }

  // Counts what is not finite, and adds a copy that has zeros there. A column with one NaN is likely to have many.
  __attribute__((noinline)) void addBesideNonFinite(const double* values, size_t count, bool isFar) {
    constexpr double kInfinity = std::numeric_limits<double>::infinity();
    alignas(64) double finite[kBlock];
    BitsOf<P> finites = {}, rising = {}, falling = {};
    for (size_t i = 0; i < count; i += kWidth<double>) {
      if (isFar) prefetchAhead(values + i, 1);
      const P value = inRegister(load<P>(values + i));
      const auto isFinite = (BitsOf<P>)(magnitude(value) < kInfinity);
      store(finite + i, bitsOf(value) & isFinite);
      finites -= isFinite;
      rising -= (BitsOf<P>)(value == kInfinity);
      falling -= (BitsOf<P>)(value == -kInfinity);
    }
    const size_t others = count - foldLanes(finites, Add());
    total_.positiveInfinities += foldLanes(rising, Add());
    total_.negativeInfinities += foldLanes(falling, Add());
    total_.nans += others - foldLanes(rising + falling, Add());
    meetsNonFinite_ = false;
    addUnlessNonFinite(finite, count, /*isFar=*/false);
    meetsNonFinite_ = others > 0;
  }

  // Adds the block, or else plans the next attempt.
  template <int kLevels, size_t kAbreast>
  bool split(const double* values, size_t count, bool isFar) {
    constexpr int kLast = kLevels - 1;
    P levels[kLevels][kAbreast];
    SAMEBITS_UNROLL
    for (int level = 0; level < kLevels; ++level) {
      SAMEBITS_UNROLL
      for (size_t j = 0; j < kAbreast; ++j) levels[level][j] = splat<P>(level == kLast ? 0 : origin(level));
    }
    ExponentRange range;
    for (size_t i = 0; i < count; i += kAbreast * kWidth<double>) {
      if (isFar) prefetchAhead(values + i, kAbreast * kWidth<double>);
      P rows[kAbreast];
      SAMEBITS_UNROLL
      for (size_t j = 0; j < kAbreast; ++j) {
        P rest = rows[j] = inRegister(load<P>(values + i + j * kWidth<double>));
        SAMEBITS_UNROLL
        for (int level = 0; level < kLast; ++level) {
          const P sum = levels[level][j] + rest;
          rest -= subtractOnMultiplier(sum, levels[level][j]);
          levels[level][j] = sum;
        }
        levels[kLast][j] = subtractOnMultiplier(levels[kLast][j], -rest);
        if (j % 2 == 1) range.take(rows[j - 1], rows[j]);
      }
    }

    const int greatest = range.greatest();
    meetsNonFinite_ = greatest == Unpacked::kNonFinite;
    if (meetsNonFinite_) return false;
    const int least = range.least() > 0 ? range.least() : leastFieldBesideZeros(values, count);
    if (topFor(greatest) > top_ || levelsFor(least) > kLevels) {
      top_ = roomyTopFor(greatest);
      levels_ = topFor(greatest) > top_ ? kMostLevels + 1 : levelsFor(least);
      return false;
    }
    SAMEBITS_UNROLL
    for (int level = 0; level < kLevels; ++level) {
      P taken = {};
      SAMEBITS_UNROLL
      for (size_t j = 0; j < kAbreast; ++j) taken += levels[level][j] - (level == kLast ? 0 : origin(level));
      deposit(total_, foldLanes(taken, Add()));
    }
    return true;
  }

  WideTotal& total_;
  ExponentBins::Backlog* const backlog_;
  size_t blocks_ = 0;
  bool meetsNonFinite_ = false;
  int levels_ = 2;
  int top_ = 0;  // the k of the first level
};
