// Exact arithmetic on the values of wide totals, and the double nearest to a quotient of two or to its root.
#pragma once

#include "kernels/wide_total.h"

// ±Σ digits[k]·2^(32·(place + k)). Neither the first digit nor the last is 0.
struct WideNumber {
  static constexpr int kDigitBits = WideTotal::kBinBits;
  static constexpr int kPlaceOfFirstBin = WideTotal::kLowestExponent / kDigitBits;
  // Room for the square of any total.
  static constexpr int kMostDigits = 2 * WideTotal::kBins + 16;

  uint32_t digits[kMostDigits];
  int length = 0;
  int place = 0;
  bool isNegative = false;

  // magnitude·2^exponent
  static WideNumber scaled(uint64_t magnitude, int exponent) {
    const unsigned __int128 shifted = static_cast<unsigned __int128>(magnitude) << (exponent & (kDigitBits - 1));
    const int place = (exponent - (exponent & (kDigitBits - 1))) / kDigitBits;
    return ofTerms(place, place + 1, [&](int) { return static_cast<__int128>(shifted); });
  }

  // Of a finite number that is not negative.
  static WideNumber of(double value) {
    const Unpacked parts(value);
    return scaled(parts.mantissa, static_cast<int>(parts.exponent) - Unpacked::kBias);
  }

  // Σ termAt(k)·2^(32k), for k from `first` up to `end`.
  template <class TermAt>
  static WideNumber ofTerms(int first, int end, TermAt termAt) {
    WideNumber number;
    number.place = first;
    __int128 carry = 0;
    for (int k = first; k < end || (carry != 0 && carry != -1); ++k, carry >>= kDigitBits) {
      if (k < end) carry += termAt(k);
      number.digits[number.length++] = static_cast<uint32_t>(carry);
    }
    if (carry < 0) number.undoComplement();
    number.trim();
    return number;
  }

  int sign() const { return isNegative ? -1 : 1; }
  int end() const { return place + length; }
  uint32_t digitAt(int k) const { return k >= place && k < end() ? digits[k - place] : 0; }

  // Its magnitude is below 2^topExponent, and a multiple of 2^lastExponent. Neither is for 0.
  int topExponent() const { return kDigitBits * end() - __builtin_clz(digits[length - 1]); }
  int lastExponent() const { return kDigitBits * place + __builtin_ctz(digits[0]); }

  // Roughly its magnitude over 2^(32·end).
  double leading() const {
    return ((digitAt(end() - 3) * 0x1p-32 + digitAt(end() - 2)) * 0x1p-32 + digitAt(end() - 1)) * 0x1p-32;
  }

  void trim() {
    while (length > 0 && digits[length - 1] == 0) --length;
    int zeros = 0;
    while (zeros < length && digits[zeros] == 0) ++zeros;
    if (zeros == 0) return;
    length -= zeros;
    place += zeros;
    std::memmove(digits, digits + zeros, length * sizeof(uint32_t));
  }

 private:
  void undoComplement() {
    isNegative = true;
    uint64_t carry = 1;
    for (int k = 0; k < length; ++k, carry >>= kDigitBits) digits[k] = static_cast<uint32_t>(carry += ~digits[k]);
    digits[length++] = static_cast<uint32_t>(carry);
  }
};

inline WideNumber productOfMagnitudes(const WideNumber& a, const WideNumber& b) {
  WideNumber product;
  product.place = a.place + b.place;
  product.length = a.length + b.length;
  SAMEBITS_ASSERT(product.length <= WideNumber::kMostDigits);
  std::fill_n(product.digits, b.length, 0);
  for (int i = 0; i < a.length; ++i) {
    uint64_t carry = 0;
    for (int j = 0; j < b.length; ++j, carry >>= WideNumber::kDigitBits) {
      carry += uint64_t{a.digits[i]} * b.digits[j] + product.digits[i + j];
      product.digits[i + j] = static_cast<uint32_t>(carry);
    }
    product.digits[i + b.length] = static_cast<uint32_t>(carry);
  }
  product.trim();
  return product;
}

// aSign·|a| + bSign·|b|
inline WideNumber signedSum(int64_t aSign, const WideNumber& a, int64_t bSign, const WideNumber& b) {
  const WideNumber &one = a.length == 0 ? b : a, &other = b.length == 0 ? one : b;
  return WideNumber::ofTerms(std::min(one.place, other.place), std::max(one.end(), other.end()),
                             [&](int k) { return aSign * a.digitAt(k) + bSign * b.digitAt(k); });
}

inline WideNumber differenceOfMagnitudes(const WideNumber& a, const WideNumber& b) { return signedSum(1, a, -1, b); }

// Has the sign of |a| − |b|. Neither is 0.
inline int compareMagnitudes(const WideNumber& a, const WideNumber& b) {
  if (a.end() != b.end()) return a.end() - b.end();
  for (int k = a.end() - 1; k >= std::max(a.place, b.place); --k)
    if (a.digitAt(k) != b.digitAt(k)) return a.digitAt(k) > b.digitAt(k) ? 1 : -1;
  return a.length - b.length;
}

enum class WideRounding { OfQuotient, OfRoot };

// Starts from a guess that is a few doubles off, and compares with the midpoints beside it. `divisor` is positive.
inline double roundWideQuotient(const WideNumber& dividend, const WideNumber& divisor, WideRounding rounding) {
  if (dividend.length == 0) return 0;
  const bool isRoot = rounding == WideRounding::OfRoot;
  const auto roundsAbove = [&](uint64_t bits) {
    const Unpacked below(bitCast<double>(bits));
    const WideNumber midpoint =
        WideNumber::scaled(2 * below.mantissa + 1, static_cast<int>(below.exponent) - Unpacked::kBias - 1);
    const WideNumber once = productOfMagnitudes(midpoint, divisor);
    const int side =
        isRoot ? compareMagnitudes(dividend, productOfMagnitudes(midpoint, once)) : compareMagnitudes(dividend, once);
    return side > 0 || (side == 0 && bits % 2 == 1);
  };
  const double ratio = dividend.leading() / divisor.leading();
  const int exponent = WideNumber::kDigitBits * (dividend.end() - divisor.end());
  const uint64_t guess =
      bitCast<uint64_t>(isRoot ? std::ldexp(std::sqrt(ratio), exponent / 2) : std::ldexp(ratio, exponent));
  constexpr uint64_t kInfinityBits = uint64_t{Unpacked::kNonFinite} << 52;
  uint64_t bits = guess;
  while (bits < kInfinityBits && roundsAbove(bits)) ++bits;
  if (bits == guess)
    while (bits > 0 && !roundsAbove(bits - 1)) --bits;
  return dividend.isNegative ? -bitCast<double>(bits) : bitCast<double>(bits);
}
