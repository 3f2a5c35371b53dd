// A WideTotal for each group, for terms of any magnitude. It has memory only for the bins that some group uses.
#pragma once

#include "kernels/group_total.h"
#include "kernels/wide_total.h"

class GroupBins {
 public:
  GroupBins(size_t groups, size_t mostBins) : groups_(groups), mostBins_(mostBins) {}

  // Whether the groups together have needed more than the most bins. What it holds is then of no use.
  bool hasOverflowed() const { return hasOverflowed_; }

  SAMEBITS_INLINE void add(size_t group, int64_t mantissa, size_t place) {
    bin(place / WideTotal::kBinBits)[group] += withinBin(mantissa, place);
  }

  SAMEBITS_INLINE void addValue(size_t group, double value) {
    const Unpacked term(value);
    if (__builtin_expect(term.exponent == Unpacked::kNonFinite, false)) return tally(group, value);
    add(group, term.mantissa, term.exponent + kPlaceOfDoubles);
  }

  SAMEBITS_INLINE void addProduct(size_t group, double x, double y) {
    const Unpacked a(x), b(y);
    if (__builtin_expect(a.exponent == Unpacked::kNonFinite || b.exponent == Unpacked::kNonFinite, false))
      return tally(group, x * y);
    forHalvesOfProduct(a, b, [&](int64_t mantissa, size_t place) { add(group, mantissa, place); });
  }

  // It cannot overflow by this, and leaves the other one of no use.
  void take(GroupBins& other) {
    for (const size_t k : other.used_) {
      for (size_t group = 0; bins_[k] && group < groups_; ++group) bins_[k][group] += other.bins_[k][group];
      if (bins_[k]) continue;
      bins_[k] = std::move(other.bins_[k]);
      used_.push_back(k);
    }
  }

  void moveTo(GroupTotals into, Spills& spills) const {
    for (size_t group = 0; group < groups_ && !used_.empty(); ++group) {
      bool hasDigits = false;
      for (const size_t k : used_) {
        const __int128 held = bins_[k][group];
        if (k < WideTotal::kBins) {
          hasDigits |= held != 0;
        } else if (held != 0) {
          spill(spills, group, kNonFinite[k - WideTotal::kBins], static_cast<int64_t>(held), 0);
        }
      }
      if (hasDigits) rewriteParts(group, into, spills);
    }
  }

 private:
  // Each has a bin after the others, which counts it.
  static constexpr double kNonFinite[] = {INFINITY, -INFINITY, NAN};

  // Gives 0 unless digit·2^exponent is a double, with room for the lower digits to be added.
  SAMEBITS_INLINE static double asDouble(int32_t digit, int exponent) {
    if (std::abs(exponent) <= 960) return digit * twoToThe(exponent);
    const double value = std::ldexp(digit, exponent);
    return std::fabs(value) < 0x1p1023 && std::ldexp(value, -exponent) == digit ? value : 0;
  }

  // Whether they span more than all doubles do, and are so many that a remainder would give them room anyway.
  static bool outgrowParts(const Digits& digits) {
    constexpr size_t kDigitsOfDoubles = 68, kManyDigits = 32;
    const size_t zeros = std::count(digits.values, digits.values + digits.length, 0);
    return digits.length > kDigitsOfDoubles && digits.length - zeros > kManyDigits;
  }

  SAMEBITS_INLINE __int128* bin(size_t k) {
    return __builtin_expect(bins_[k] != nullptr, true) ? bins_[k].get() : open(k);
  }

  __attribute__((noinline)) __int128* open(size_t k) {
    hasOverflowed_ |= !used_.empty() && (used_.size() + 1) * groups_ > mostBins_;
    if (hasOverflowed_) return bins_[used_[0]].get();
    bins_[k].reset(new __int128[groups_]());
    used_.push_back(k);
    return bins_[k].get();
  }

  void tally(size_t group, double value) { ++bin(WideTotal::kBins + (value > 0 ? 0 : value < 0 ? 1 : 2))[group]; }

  // Adding digit after digit would take each through all the parts.
  void rewriteParts(size_t group, GroupTotals into, Spills& spills) const {
    WideTotal total;
    for (const size_t k : used_) {
      if (k >= WideTotal::kBins) continue;
      total.bins[k] = bins_[k][group];
      markBinsUsed(total, {k, k + 1});
    }
    double* const parts = into.partsOf(group);
    for (size_t part = 0; part < into.width; ++part) deposit(total, std::exchange(parts[part], 0));

    const Digits digits(total);
    if (outgrowParts(digits)) return spillDigits(spills, group, digits);

    size_t written = 0;
    const auto write = [&](double value) {
      if (written < into.width) {
        parts[written] = value;
      } else {
        spillOrDrop(into, spills, group, value, written);
      }
      ++written;
    };
    double pending = 0;
    for (size_t k = digits.length; k-- > 0;) {
      if (digits.values[k] == 0) continue;
      const int exponent = digits.exponent + static_cast<int>(k * WideTotal::kBinBits);
      const double digit = asDouble(digits.values[k], exponent);
      if (digit == 0) {
        spill(spills, group, digits.values[k], exponent, 0);
      } else if (const double left = addWithError(pending, digit); left != 0) {
        write(std::exchange(pending, left));
      }
    }
    write(pending);
  }

  const size_t groups_;
  const size_t mostBins_;
  bool hasOverflowed_ = false;
  std::unique_ptr<__int128[]> bins_[WideTotal::kBins + std::size(kNonFinite)];
  std::vector<size_t> used_;
};
