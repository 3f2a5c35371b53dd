// Decimals as the nearest doubles.
#pragma once

#include "kernels/error_free.h"

// The double nearest to a positive integer over 10^scale, by long division.
inline double exactQuotient(const uint64_t* magnitude, size_t length, int scale) {
  __extension__ typedef unsigned __int128 DoubleWord;
  constexpr int kFivesInALimb = 13;
  constexpr auto fractionLimbs = [](int fives) { return 3 + (fives * 7 / 3 + 31) / 32; };
  uint32_t limbs[fractionLimbs(kLargestDecimalScale) + kMostDecimalWords] = {};
  const int fraction = fractionLimbs(scale);
  std::memcpy(limbs + fraction, magnitude, length * sizeof(uint64_t));
  int top = fraction + 2 * static_cast<int>(length) - 1;
  uint64_t lost = 0;
  for (int left = scale; left > 0; left -= kFivesInALimb) {
    uint64_t divisor = 1, remainder = 0;
    for (int i = 0; i < std::min(left, kFivesInALimb); ++i) divisor *= 5;
    for (int i = top; i >= 0; --i) {
      const uint64_t dividend = remainder << 32 | limbs[i];
      limbs[i] = static_cast<uint32_t>(dividend / divisor);
      remainder = dividend % divisor;
    }
    lost |= remainder;
  }
  while (limbs[top] == 0) --top;
  SAMEBITS_ASSERT(top >= 2);
  const int shift = __builtin_clz(limbs[top]);
  const DoubleWord window = (DoubleWord{limbs[top]} << 64 | DoubleWord{limbs[top - 1]} << 32 | limbs[top - 2]) << shift;
  lost |= static_cast<uint64_t>(window) & 0x1ffffffff;
  for (int i = 0; i < top - 2; ++i) lost |= limbs[i];
  // The last of 63 bits is set if any after them is, which keeps a value just above a tie above it.
  const int64_t digits = static_cast<int64_t>(window >> 33) | (lost != 0);
  return static_cast<double>(digits) * twoToThe(32 * (top - 1 - fraction) - shift - scale + 1);
}

// 10^scale, and its reciprocal as the sum of two doubles, to 100 bits.
struct PowerOfTen {
  static constexpr int kLargestExactScale = 22;

  double value = 1, reciprocal, reciprocalTail;

  explicit PowerOfTen(int scale) {
    double tail = 0;
    for (; scale > 0; scale -= kLargestExactScale) {
      double factor = 1;
      for (int i = 0; i < std::min(scale, kLargestExactScale); ++i) factor *= 10;
      tail = tail * factor + productError(value, factor, value * factor);
      value *= factor;
    }
    reciprocal = 1 / value;
    reciprocalTail = (remainderOfProduct(1.0, reciprocal, value) - reciprocal * tail) * reciprocal;
  }
};

// Two doubles whose sum is within 2^−102 of a signed integer of kLength words, which word(k) gives from the lowest up.
// It has no branches, so that a loop over it vectorises.
template <size_t kLength>
class IntegerAsPair {
 public:
  template <class WordAt>
  static SAMEBITS_INLINE void convert(WordAt word, double& high, double& low) {
    constexpr size_t kTopPlace = (64 * kLength - 1) / kPartBits * kPartBits;
    double sum = partAt<kTopPlace>(word), lost = -0.0;
    addParts<kTopPlace - kPartBits>(word, sum, lost);
    high = sum;
    low = lost;
  }

 private:
  static constexpr size_t kPartBits = 52;

  // The bits from kPlace up to the next 52, at their weight. The highest part has the sign.
  template <size_t kPlace, class WordAt>
  static SAMEBITS_INLINE double partAt(WordAt word) {
    constexpr size_t kFirst = kPlace / 64, kShift = kPlace % 64, kBitsLeft = 64 * kLength - kPlace;
    uint64_t bits = word(kFirst) >> kShift, sign = 0;
    if constexpr (kBitsLeft <= kPartBits) {
      sign = uint64_t{1} << (kBitsLeft - 1);
    } else {
      if constexpr (kShift + kPartBits > 64) bits |= word(kFirst + 1) << (64 - kShift);
      bits &= (uint64_t{1} << kPartBits) - 1;
    }
    const uint64_t origin = bitCast<uint64_t>(twoToThe(kPartBits + kPlace)) | sign;
    return bitCast<double>(origin ^ bits) - bitCast<double>(origin);
  }

  // Adds the parts from kPlace down. `high` is 0 or greater than each, so two subtractions find what it loses.
  template <size_t kPlace, class WordAt>
  static SAMEBITS_INLINE void addParts(WordAt word, double& high, double& low) {
    const double before = high, next = partAt<kPlace>(word);
    high += next;
    low += (before - high) + next;
    if constexpr (kPlace > 0) addParts<kPlace - kPartBits>(word, high, low);
  }
};

// Units of kWords 32-bit words, in two's complement.
template <size_t kWords>
struct Units {
  static constexpr size_t kLength = (kWords + 1) / 2;
  static constexpr size_t kBatch = 256;

  static SAMEBITS_INLINE uint64_t part(const uint32_t* row, size_t k) {
    if constexpr (kWords == 1) return static_cast<uint64_t>(int64_t{load<int32_t>(row)});
    return load<uint64_t>(row + 2 * k);
  }

  // One division rounds rightly while both of its operands are exact. False if some row is too large for that.
  static bool divideSmall(const uint32_t* __restrict rows, size_t count, double divisor, double* __restrict to) {
    // An integer of up to 51 bits, added to the bits of this double, is added to its value.
    constexpr double kShifter = 0x1.8p52;
    uint64_t excess = 0;
    for (size_t i = 0; i < count; ++i) {
      const uint64_t low = part(rows + i * kWords, 0);
      excess |= (low + (uint64_t{1} << 51)) >> 52;
      for (size_t k = 1; k < kLength; ++k) excess |= part(rows + i * kWords, k) + (low >> 63);
      to[i] = (bitCast<double>(low + bitCast<uint64_t>(kShifter)) - kShifter) / divisor;
    }
    return excess == 0;
  }

  // Divides in pairs of doubles, which is enough unless the quotient is all but a tie. Such rows get NaN, and then the
  // result is false. Two short loops keep more rows in flight than one long one.
  static bool divideInPairs(const uint32_t* __restrict rows, size_t count, PowerOfTen divisor, double* __restrict to) {
    SAMEBITS_ASSERT(count <= kBatch);
    double lows[kBatch];
    for (size_t i = 0; i < count; ++i)
      IntegerAsPair<kLength>::convert([=](size_t k) { return part(rows + i * kWords, k); }, to[i], lows[i]);
    constexpr double kMargin = 0x1p-90;
    uint64_t undecided = 0;
    for (size_t i = 0; i < count; ++i) {
      const double high = to[i], quotient = high * divisor.reciprocal;
      const double offset = multiplyAdd(high, divisor.reciprocalTail, lows[i] * divisor.reciprocal) +
                            productError(high, divisor.reciprocal, quotient);
      const uint64_t one = bitCast<uint64_t>(quotient + multiplyAdd(quotient, -kMargin, offset));
      const uint64_t other = bitCast<uint64_t>(quotient + multiplyAdd(quotient, kMargin, offset));
      // The two are equal or neighbours, so their last bits tell which.
      const uint64_t differs = -((one ^ other) & 1);
      undecided |= differs;
      to[i] = bitCast<double>(one | differs);
    }
    return undecided == 0;
  }

  static double divideExactly(const uint32_t* row, int scale) {
    uint64_t magnitude[kLength], any = 0;
    for (size_t k = 0; k < kLength; ++k) any |= magnitude[k] = part(row, k);
    if (any == 0) return 0;
    const uint64_t negative = magnitude[kLength - 1] >> 63;
    for (uint64_t k = 0, carry = negative; k < kLength; ++k) {
      magnitude[k] = (magnitude[k] ^ -negative) + carry;
      carry &= magnitude[k] == 0;
    }
    const double quotient = exactQuotient(magnitude, kLength, scale);
    return negative ? -quotient : quotient;
  }

  static void round(const uint32_t* rows, size_t count, int scale, double* to) {
    const PowerOfTen divisor(scale);
    // The first row spares a column of large values the wasted pass.
    if (scale <= PowerOfTen::kLargestExactScale && divideSmall(rows, 1, divisor.value, to) &&
        divideSmall(rows, count, divisor.value, to))
      return;
    for (size_t first = 0; first < count; first += kBatch) {
      const size_t end = std::min(count, first + kBatch);
      if (divideInPairs(rows + first * kWords, end - first, divisor, to + first)) continue;
      for (size_t i = first; i < end; ++i)
        if (std::isnan(to[i])) to[i] = divideExactly(rows + i * kWords, scale);
    }
  }
};

inline void gatherDecimals(const Piece& piece, size_t row, size_t count, double* to) {
  const auto [words, scale] = piece.decimals;
  const auto round = words == 1   ? Units<1>::round
                     : words == 2 ? Units<2>::round
                     : words == 4 ? Units<4>::round
                                  : Units<kMostDecimalWords>::round;
  round(static_cast<const uint32_t*>(piece.values) + (row - piece.start) * words, count, scale, to);
}
