// Adding to the totals of groups. A few doubles hold most totals, and the digits that they cannot hold are spilled.
#pragma once

#include "kernels/leading_digits.h"

// The layouts of both are those of lib/kernels/exact/group-totals.ts.
struct Spill {
  double group;
  double value;
  double exponent;  // of a power of two that multiplies the value or, if that is not finite, how often it occurred
  double part;      // the first that might take it, or kDigitsFollow
};

// A group has a count and `width` parts. Its total is their sum, with whatever it has spilled.
struct GroupTotals {
  // Parts come in pairs. The errors of products lie far below the products, and start at the second.
  static constexpr size_t kPair = 2;
  static constexpr size_t kMostParts = 64;

  double* slots;
  size_t groups;
  size_t width;
  // If set, what a group's parts cannot hold is dropped. Each group has a rounded sum of that, and one of its
  // magnitudes.
  double* dropped = nullptr;
  // If set, finite terms go to these, and not to the parts.
  LeadingDigits* leading = nullptr;

  double& countOf(size_t group) const { return slots[group * (1 + width)]; }
  double* partsOf(size_t group) const { return &countOf(group) + 1; }
};

using Spills = std::vector<Spill>;

__attribute__((noinline)) inline void spill(Spills& spills, size_t group, double value, double exponent, size_t part) {
  spills.push_back({static_cast<double>(group), value, exponent, static_cast<double>(part)});
}

// The value of such a spill is a number of digits, lowest first, which take the place of the next spills.
constexpr double kDigitsFollow = -1;

inline void spillDigits(Spills& spills, size_t group, const Digits& digits) {
  spills.push_back({static_cast<double>(group), static_cast<double>(digits.length),
                    static_cast<double>(digits.exponent), kDigitsFollow});
  const auto at = [&](size_t k) -> double { return k < digits.length ? digits.values[k] : 0; };
  for (size_t k = 0; k < digits.length; k += 4) spills.push_back({at(k), at(k + 1), at(k + 2), at(k + 3)});
}

// For what has passed through all the parts before `part`.
SAMEBITS_INLINE void spillOrDrop(GroupTotals into, Spills& spills, size_t group, double value, size_t part) {
  if (!std::isfinite(value)) return spill(spills, group, value, 1, part);
  if (!into.dropped) return spill(spills, group, value, 0, part);
  into.dropped[2 * group] += value;
  into.dropped[2 * group + 1] += std::fabs(value);
}

// Returns what the pair could not take.
SAMEBITS_INLINE double addToPair(double* pair, double value) {
  double high = pair[0], low = pair[1];
  const double left = addWithError(low, addWithError(high, value));
  if (__builtin_expect(!std::isfinite(left), false)) return value;
  pair[0] = high;
  pair[1] = low;
  return left;
}

SAMEBITS_INLINE void addToGroup(GroupTotals into, Spills& spills, size_t group, double value, size_t firstPart = 0) {
  double* const parts = into.partsOf(group);
  size_t part = firstPart;
  do {
    value = addToPair(parts + part, value);
    if (__builtin_expect(value == 0, true)) return;
  } while ((part += GroupTotals::kPair) < into.width);
  spillOrDrop(into, spills, group, value, part);
}

// For any two doubles, even if their product overflows or underflows.
inline void addProductToGroup(GroupTotals into, Spills& spills, size_t group, double a, double b) {
  const double product = a * b, error = productError(a, b, product);
  if (std::fabs(product) >= kLeastSafeProduct && std::isfinite(error)) {
    addToGroup(into, spills, group, product);
    addToGroup(into, spills, group, error, GroupTotals::kPair);
  } else if (!std::isfinite(a) || !std::isfinite(b)) {
    spill(spills, group, product, 1, 0);
  } else if (a != 0 && b != 0) {
    int aExponent, bExponent;
    a = std::frexp(a, &aExponent);
    b = std::frexp(b, &bExponent);
    for (const double half : {a * b, productError(a, b, a * b)}) spill(spills, group, half, aExponent + bExponent, 0);
  }
}
