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
};

// Up to a tile of rows as integers of 128 bits.
class WindowUnits {
 public:
  void read(const WindowLimbs& limbs, size_t row, size_t count) {
    static constexpr double kZeros[kTileLength] = {};
    const auto limbsAt = [&](size_t k) { return k < limbs.count ? limbs.arrays[k] + row : kZeros; };
    const double *const first = limbsAt(0), *const second = limbsAt(1), *const third = limbsAt(2),
                        *const last = limbsAt(3);
    for (size_t i = 0; i < count; ++i) {
      lows_[i] = integerOf(first[i]) + (integerOf(second[i]) << 32);
      highs_[i] = integerOf(third[i]) + (integerOf(last[i]) << 32) - (integerOf(second[i]) >> 63);
    }
  }

  SAMEBITS_INLINE FixedInteger<3> operator[](size_t i) const { return {{lows_[i], highs_[i], -(highs_[i] >> 63)}}; }

 private:
  // An integer added to this double is added to its bits. Unlike a cast, that is defined for whatever a buffer holds.
  static constexpr double kShifter = 0x1.8p52;

  SAMEBITS_INLINE static uint64_t integerOf(double limb) {
    return bitCast<uint64_t>(limb + kShifter) - bitCast<uint64_t>(kShifter);
  }

  alignas(64) uint64_t lows_[kTileLength], highs_[kTileLength];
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
      moveTo({tile_.first, tile_.row});
      entering_.read(limbs_, tile_.row, tile_.count);
      leaving_.read(limbs_, tile_.first, tile_.leaving);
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

  void passAll(Range rows, uint64_t direction) {
    for (size_t row = rows.start, count; row < rows.end; row += count) {
      count = std::min(kTileLength, rows.end - row);
      entering_.read(limbs_, row, count);
      for (size_t i = 0; i < count; ++i) pass(totals_, entering_[i], direction);
    }
  }

  void moveTo(Range rows) {
    if (rows.start >= rows_.end) totals_ = {}, rows_ = {rows.start, rows.start};
    passAll({rows_.end, rows.end}, kEnters);
    passAll({rows_.start, rows.start}, kLeaves);
    rows_ = rows;
  }

  // It works on copies, which can stay in registers.
  __attribute__((noinline)) void slide(size_t first, size_t length, uint64_t (*__restrict dividends)[kBatch]) {
    Totals totals = totals_;
    size_t start = rows_.start;
    for (size_t i = 0; i < length; ++i) {
      pass(totals, entering_[first + i], kEnters);
      for (const size_t next = tile_.startAt(first + i); start < next; ++start)
        pass(totals, leaving_[start - tile_.first], kLeaves);
      const Dividend dividend = dividendOf(totals, tile_.counts[first + i]);
      SAMEBITS_UNROLL
      for (size_t k = 0; k < kDividendWords; ++k) dividends[k][i] = dividend.words[k];
    }
    totals_ = totals;
    rows_ = {start, tile_.row + first + length};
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
  WindowUnits entering_, leaving_;
  Range rows_ = {0, 0};
  Totals totals_;
};

// Either carry may be null.
template <bool kIsSpread>
void slideUnits(const WindowJob& job, const WindowLimbs& limbs, Range part, const uint32_t* before, size_t rowBefore,
                uint32_t* after) {
  UnitWindows<kIsSpread> windows(job, limbs, part);
  if (before) windows.restore(before, rowBefore);
  windows.run();
  if (after) windows.save(after);
}

// `carry` is null if the range is all the rows.
inline void windowMomentsOfUnits(const WindowJob& job, const WindowLimbs& limbs, Range range, uint32_t* carry) {
  constexpr size_t kCost = 60;
  uint32_t carried[kWindowCarryWords];
  if (carry) std::copy_n(carry, kWindowCarryWords, carried);
  const auto slide = job.isSpread() ? slideUnits</*kIsSpread=*/true> : slideUnits</*kIsSpread=*/false>;
  forWindowParts(job, range, kCost, [&](Range part) {
    slide(job, limbs, part, carry && range.start > 0 ? carried : nullptr, range.start - 1,
          part.end == range.end ? carry : nullptr);
  });
}
