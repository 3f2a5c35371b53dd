// The sum, mean, variance or standard deviation of each window of integers that doubles cannot hold, rounded once.
// The totals are exact in a few words, so a row is simply added when it enters and subtracted when it leaves.
#pragma once

#include "kernels/estimate.h"
#include "kernels/window_moments.h"

// Returns the next carry.
SAMEBITS_INLINE bool addWithCarry(uint64_t& word, uint64_t other, bool carry) {
#if defined(__x86_64__)
  unsigned long long sum;
  carry = _addcarry_u64(carry, word, other, &sum);
  word = sum;
  return carry;
#else
  const uint64_t sum = word + other;
  word = sum + carry;
  return (sum < other) | (word < sum);
#endif
}

// An integer in two's complement, lowest word first. It wraps around.
template <size_t kWords>
struct FixedInteger {
  using DoubleWord = unsigned __int128;

  bool isNegative() const { return words[kWords - 1] >> 63; }

  // Adds `other`, or subtracts it if `flip` is all ones.
  template <size_t kOwn>
  SAMEBITS_INLINE void add(const FixedInteger<kOwn>& other, uint64_t flip = 0) {
    bool carry = flip & 1;
    SAMEBITS_UNROLL
    for (size_t k = 0; k < kWords; ++k) {
      carry = addWithCarry(words[k], (k < kOwn ? other.words[k] : 0) ^ flip, carry);
    }
  }

  SAMEBITS_INLINE FixedInteger absolute() const {
    FixedInteger result;
    result.add(*this, -uint64_t{isNegative()});
    return result;
  }

  // The rest take integers as unsigned.
  template <size_t kOne, size_t kOther>
  SAMEBITS_INLINE static FixedInteger product(const FixedInteger<kOne>& a, const FixedInteger<kOther>& b) {
    FixedInteger result;
    SAMEBITS_UNROLL
    for (size_t i = 0; i < kOne; ++i) {
      uint64_t carry = 0;
      SAMEBITS_UNROLL
      for (size_t j = 0; j <= kOther; ++j) {
        if (i + j >= kWords) continue;
        const DoubleWord term = j < kOther ? DoubleWord{a.words[i]} * b.words[j] : 0;
        uint64_t low = static_cast<uint64_t>(term), high = static_cast<uint64_t>(term >> 64);
        high += addWithCarry(low, carry, false);
        carry = high + addWithCarry(result.words[i + j], low, false);
      }
    }
    return result;
  }

  WideNumber toWideNumber() const {
    const FixedInteger size = absolute();
    WideNumber number = WideNumber::ofTerms(
        0, 2 * kWords, [&](int k) { return static_cast<uint32_t>(size.words[k / 2] >> k % 2 * 32); });
    number.isNegative = isNegative();
    return number;
  }

  uint64_t words[kWords] = {};
};

constexpr size_t kMostWindowLimbs = 4;

// A row is Σ arrays[k]·2^(32k). The limbs are integers of 32 bits, of which only the last can have a sign.
struct WindowLimbs {
  const double* arrays[kMostWindowLimbs];
  size_t count;

  SAMEBITS_INLINE FixedInteger<3> unitsAt(size_t row) const {
    // An integer added to this double is added to its bits. Unlike a cast, that is defined for whatever a buffer holds.
    constexpr double kShifter = 0x1.8p52;
    uint64_t limbs[kMostWindowLimbs] = {};
    SAMEBITS_UNROLL
    for (size_t k = 0; k < kMostWindowLimbs; ++k)
      if (k < count) limbs[k] = bitCast<uint64_t>(arrays[k][row] + kShifter) - bitCast<uint64_t>(kShifter);
    uint64_t upper = limbs[2] + (limbs[3] << 32);
    if (count == 2) upper = -(limbs[1] >> 63);
    return {{limbs[0] + (limbs[1] << 32), upper, -(upper >> 63)}};
  }
};

template <bool kIsSpread>
class UnitWindows {
 public:
  UnitWindows(const WindowJob& job, const WindowLimbs& limbs, Range range)
      : job_(job), limbs_(limbs), tile_(job, range) {}

  void restore(const uint32_t* carry, size_t row) {
    totals_ = load<Totals>(carry);
    rows_ = {job_.startOf(row), row + 1};
  }

  void save(uint32_t* carry) const { store(carry, totals_); }

  void run() {
    while (tile_.advance()) {
      for (size_t first = 0; first < tile_.count; first += kBatch)
        runBatch(first, std::min(kBatch, tile_.count - first));
      tile_.blankShortWindows();
    }
  }

 private:
  using P = Packet<double>;
  // Rows have 128 bits and their counts 32, so nothing wraps: not even the count times the total of the squares.
  using Sum = FixedInteger<3>;
  using Square = FixedInteger<5>;
  static constexpr size_t kDividendWords = kIsSpread ? 5 : 3;
  using Dividend = FixedInteger<kDividendWords>;

  struct Totals {
    Sum values;
    Square squares;
  };
  static_assert(sizeof(Totals) <= kWindowCarryWords * sizeof(uint32_t));

  static constexpr size_t kBatch = 64;
  static constexpr uint64_t kEnters = 0, kLeaves = ~uint64_t{0};

  SAMEBITS_INLINE static void pass(Totals& totals, const Sum& value, uint64_t direction) {
    totals.values.add(value, direction);
    if (!kIsSpread) return;
    const Sum absolute = value.absolute();
    const FixedInteger<2> factor = {{absolute.words[0], absolute.words[1]}};
    totals.squares.add(FixedInteger<4>::product(factor, factor), direction);
  }

  // Σx, or n·Σx² − (Σx)².
  SAMEBITS_INLINE static Dividend dividendOf(const Totals& totals, double count) {
    if constexpr (kIsSpread) {
      const Sum sum = totals.values.absolute();
      const FixedInteger<1> n = {{static_cast<uint64_t>(static_cast<int64_t>(count))}};
      Square spread = Square::product(n, totals.squares);
      spread.add(Square::product(sum, sum), kLeaves);
      return spread;
    } else {
      return totals.values;
    }
  }

  // It works on copies, which can stay in registers.
  __attribute__((noinline)) void slide(size_t first, size_t length, uint64_t (*__restrict dividends)[kBatch]) {
    Totals totals = totals_;
    Range held = rows_;
    for (size_t i = 0; i < length; ++i) {
      const Range rows = tile_.windowAt(first + i);
      if (rows.start >= held.end) totals = {}, held = {rows.start, rows.start};
      for (; held.end < rows.end; ++held.end) pass(totals, limbs_.unitsAt(held.end), kEnters);
      for (; held.start < rows.start; ++held.start) pass(totals, limbs_.unitsAt(held.start), kLeaves);
      const Dividend dividend = dividendOf(totals, tile_.counts[first + i]);
      SAMEBITS_UNROLL
      for (size_t k = 0; k < kDividendWords; ++k) dividends[k][i] = dividend.words[k];
    }
    totals_ = totals;
    rows_ = held;
  }

  // NaN where the rounding is not decided.
  SAMEBITS_INLINE P estimate(P high, P low, P count) const {
    const Estimate units = Estimate::ofSum(splat<P>(job_.unitsInOne), P{});
    Estimate divisor = productOf(Estimate::ofSum(count, P{}), units);
    if (kIsSpread) divisor = productOf(divisor, productOf(Estimate::ofSum(count, splat<P>(-job_.ddof)), units));
    const Estimate quotient = quotientOf({high, low, P{}}, divisor);
    return high == 0 ? P{} : (job_.statistic == WindowStatistic::Std ? rootOf(quotient) : quotient).rounded();
  }

  void runBatch(size_t first, size_t length) {
    alignas(64) uint64_t dividends[kDividendWords][kBatch] = {};
    slide(first, length, dividends);
    alignas(64) double highs[kBatch], lows[kBatch], counts[kBatch], rounded[kBatch];
    const bool isSum = job_.statistic == WindowStatistic::Sum;
    isSum ? std::fill_n(counts, kBatch, 1) : std::copy_n(tile_.counts + first, kBatch, counts);
    for (size_t i = 0; i < kBatch; ++i)
      IntegerAsPair<kDividendWords>::convert([&](size_t k) { return dividends[k][i]; }, highs[i], lows[i]);
    BitsOf<P> undecided = {};
    for (size_t i = 0; i < length; i += kWidth<double>) {
      const P count = load<P>(counts + i), result = estimate(load<P>(highs + i), load<P>(lows + i), count);
      undecided |= bitsOf(eitherNaN(result, result));
      store(rounded + i, count > tooFew() ? result : splat<P>(kNoWindowResult));
    }
    for (size_t i = 0; signBits((P)undecided) != 0 && i < length; ++i) {
      if (!std::isnan(rounded[i]) || counts[i] <= tooFew()) continue;
      Dividend dividend;
      for (size_t k = 0; k < kDividendWords; ++k) dividend.words[k] = dividends[k][i];
      rounded[i] = roundWindowExactly(job_, dividend.toWideNumber(), counts[i]);
    }
    std::copy_n(rounded, length, job_.results + tile_.row + first);
  }

  double tooFew() const { return kIsSpread ? job_.ddof : 0; }

  const WindowJob& job_;
  const WindowLimbs limbs_;
  WindowTile tile_;
  Range rows_ = {0, 0};
  Totals totals_;
};

// `carry` is null if the range is all the rows.
inline void windowMomentsOfUnits(const WindowJob& job, const WindowLimbs& limbs, Range range, uint32_t* carry) {
  constexpr size_t kCost = 60;
  uint32_t carried[kWindowCarryWords];
  if (carry) std::copy_n(carry, kWindowCarryWords, carried);
  forWindowParts(job, range, kCost, [&](Range part) {
    const auto slide = [&](auto windows) {
      if (carry && range.start > 0) windows.restore(carried, range.start - 1);
      windows.run();
      if (carry && part.end == range.end) windows.save(carry);
    };
    job.isSpread() ? slide(UnitWindows</*kIsSpread=*/true>(job, limbs, part))
                   : slide(UnitWindows</*kIsSpread=*/false>(job, limbs, part));
  });
}
