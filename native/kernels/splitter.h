// The fast path of the exact kernels. An accumulator that starts at 1.5·2^k, and stays between 2^k and 2^(k+1), takes
// the part of a value that is a multiple of 2^(k−52), and two subtractions give the remainder without error. That goes
// on to the next level, whose k is lower. If the last level leaves nothing, the levels hold a block's exact sum.
#pragma once

#include "kernels/wide_total.h"
#include "targets/fused.h"

template <class V>
SAMEBITS_INLINE double sumOfLanes(V v) {
  if constexpr (kLengthOf<V> <= 2) {
    return kLengthOf<V> == 1 ? v[0] : v[0] + v[kLengthOf<V> - 1];
  } else {
    const auto halves = bitCast<std::array<Vector<double, kLengthOf<V> / 2>, 2>>(v);
    return sumOfLanes(halves[0] + halves[1]);
  }
}

template <class V>
SAMEBITS_INLINE int64_t unionOfLanes(V bits) {
  int64_t all = 0;
  for (size_t j = 0; j < kLengthOf<V>; ++j) all |= bits[j];
  return all;
}

// Adds blocks to a total. It guesses the scale and the number of levels from the block before, and checks afterwards.
class Splitter {
 public:
  static constexpr size_t kBlock = 2048;

  explicit Splitter(WideTotal& total) : total_(total) {}

  // From 1 to kBlock values.
  void add(const double* values, size_t count) {
    if (blocks_ == 0) top_ = topFor(sampleSquares(values, count));
    if (blocks_++ % kBlocksBetweenRetries == 0) depth_ = 0;
    // One change of scale suffices, unless another thread is rewriting the values.
    for (bool rescaled = false; depth_ < kDepths;) {
      const Outcome outcome = depth_ == 0   ? split<2, 4>(values, count)
                              : depth_ == 1 ? split<3, 2>(values, count)
                                            : split<5, 2>(values, count);
      if (outcome.added) return;
      if (!(outcome.squares < kMostSquares)) break;
      const int top = topFor(outcome.squares);
      if (rescaled || top == top_) ++depth_;
      top_ = top;
      rescaled = true;
    }
    depth_ += depth_ < kDepths;
    depositEach(total_, values, count);
  }

 private:
  using P = Packet<double>;

  static constexpr size_t kDepths = 3;
  static constexpr size_t kBlocksBetweenRetries = 32;
  // The remainders of a block add up to at most 2^11·2^(k−53), which is a quarter of 2^(k−40).
  static constexpr int kLevelBits = 40;
  // Between these, no square that matters underflows and no accumulator overflows.
  static constexpr double kFewestSquares = 0x1p-960;
  static constexpr double kMostSquares = 0x1p960;

  struct Outcome {
    bool added;
    double squares;
  };

  static SAMEBITS_INLINE double twoToThe(int exponent) {
    return bitCast<double>(static_cast<uint64_t>(exponent + 1023) << 52);
  }

  // The sum of squares bounds the sum of magnitudes, by Cauchy-Schwarz, and takes one instruction where a maximum takes
  // two. Up to this, the magnitudes of 2^11 values add up to less than 0.71·2^(top−1).
  static SAMEBITS_INLINE double mostSquaresAt(int top) { return twoToThe(2 * top - 14); }

  // Leaves room for the next block to be somewhat larger.
  static SAMEBITS_INLINE int topFor(double squares) {
    const double bounded = squares < kMostSquares ? std::max(squares, kFewestSquares) : kMostSquares;
    return ((static_cast<int>(bitCast<uint64_t>(bounded) >> 52) - 1023) >> 1) + 9;
  }

  static SAMEBITS_INLINE double sampleSquares(const double* values, size_t count) {
    constexpr size_t kSample = 16;
    if (count < kSample) return values[0] * values[0] * kSample;
    P squares = {};
    for (size_t i = 0; i < kSample; i += kWidth<double>) squares += load<P>(values + i) * load<P>(values + i);
    return sumOfLanes(squares) * (kBlock / kSample);
  }

  template <size_t kLevels, size_t kAbreast>
  Outcome split(const double* values, size_t count) {
    constexpr size_t kStep = kAbreast * kWidth<double>;
    P levels[kLevels][kAbreast];
    P squares[2] = {};
    BitsOf<P> lost = {};
    const auto origin = [&](size_t level) { return 1.5 * twoToThe(top_ - kLevelBits * static_cast<int>(level)); };
    SAMEBITS_UNROLL
    for (size_t level = 0; level < kLevels; ++level) {
      SAMEBITS_UNROLL
      for (size_t j = 0; j < kAbreast; ++j) levels[level][j] = splat<P>(origin(level));
    }

    const size_t whole = count / kStep * kStep;
    double padded[kStep] = {};
    for (size_t i = whole; i < count; ++i) padded[i - whole] = values[i];
    for (size_t i = 0; i < whole; i += kStep) splitStep(values + i, levels, squares, lost);
    if (whole < count) splitStep(padded, levels, squares, lost);

    const double allSquares = sumOfLanes(squares[0] + squares[1]);
    // Zeros may differ in sign.
    if (!(allSquares <= mostSquaresAt(top_)) || (unionOfLanes(lost) & INT64_MAX) != 0) return {false, allSquares};
    SAMEBITS_UNROLL
    for (size_t level = 0; level < kLevels; ++level) {
      P taken = levels[level][0] - origin(level);
      SAMEBITS_UNROLL
      for (size_t j = 1; j < kAbreast; ++j) taken += levels[level][j] - origin(level);
      depositFinite(total_, sumOfLanes(taken));
    }
    return {true, allSquares};
  }

  template <size_t kLevels, size_t kAbreast>
  static SAMEBITS_INLINE void splitStep(const double* values, P (&levels)[kLevels][kAbreast], P (&squares)[2],
                                        BitsOf<P>& lost) {
    SAMEBITS_UNROLL
    for (size_t j = 0; j < kAbreast; ++j) {
      P rest = load<P>(values + j * kWidth<double>);
      squares[j % 2] = multiplyAdd(rest, rest, squares[j % 2]);
      SAMEBITS_UNROLL
      for (size_t level = 0; level < kLevels; ++level) {
        const P sum = levels[level][j] + rest;
        const P taken = subtractOnMultiplier(sum, levels[level][j]);
        levels[level][j] = sum;
        if (level + 1 < kLevels) {
          rest -= taken;
        } else {
          lost |= bitsOf(rest) ^ bitsOf(taken);
        }
      }
    }
  }

  WideTotal& total_;
  size_t blocks_ = 0;
  size_t depth_ = 0;
  int top_ = 0;  // the k of the first level
};
