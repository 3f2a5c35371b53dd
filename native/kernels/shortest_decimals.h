// `shortestDecimal` for many doubles, a packet at a time. It takes those whose power of ten is a double, so that the
// scaled value is exactly a product and its error.
#pragma once

#include "kernels/error_free.h"

// Each step is a loop of its own, since a CPU overlaps the packets of a short loop and not those of a long one.
class ShortestDecimals {
 public:
  static constexpr size_t kRows = 64;

  // Writes the two words of each row's units, and its least scale from 0 up. Gives the rows that it has left with any
  // value: those out of its range, and where a tie or an end of the interval decides.
  SAMEBITS_INLINE uint64_t read(const uint8_t* doubles, uint32_t* lows, uint32_t* highs, uint32_t* scales) {
    const auto at = [&](size_t i) __attribute__((always_inline)) { return load<P>(doubles + i * sizeof(double)); };
    if (areAmounts(doubles)) {
      for (size_t i = 0; i < kRows; i += kLanes) {
        P units = load<P>(tens_ + i), scale = P{} + kAmountPlaces;
        dropZeros(2, 1e2, units, scale), dropZeros(1, 1e1, units, scale);
        write(integersOf(units), scale, lows + i, highs + i, scales + i);
      }
      return 0;
    }
    uint64_t left = 0;
    for (size_t i = 0; i < kRows; i += kLanes) chooseScale(magnitude(at(i)), i);
    for (size_t i = 0; i < kRows; i += kLanes) left |= uint64_t{round(at(i), i)} << i;
    dropZeros(8, 1e8), dropZeros(4, 1e4), dropZeros(2, 1e2), dropZeros(1, 1e1);
    for (size_t i = 0; i < kRows; i += kLanes) {
      // The units may have more bits than a double.
      const P tens = load<P>(tens_ + i), digit = load<P>(digits_ + i), factor = digit == 0 ? P{} + 1 : P{} + 10;
      const P high = nearestWhole(tens * 0x1p-32), low = (tens - high * 0x1p32) * factor + digit;
      const Integers units = (integersOf(high * factor) << 32) + integersOf(low);
      write(units, load<P>(scales_ + i), lows + i, highs + i, scales + i);
    }
    return left;
  }

 private:
  static constexpr size_t kLanes = std::max<size_t>(kWidth<double>, 2);
  using P = Vector<double, kLanes>;
  using Integers = Vector<uint64_t, kLanes>;
  using Words = Vector<uint32_t, kLanes>;

  // Adding this rounds a number under 2^51 to an integer, which is then the low bits of the sum.
  static constexpr double kRounder = 0x1.8p52;
  static constexpr double kAmountPlaces = 3;
  static constexpr double kLeast = 0x1p-20, kLimit = 0x1p52;
  static constexpr uint64_t kExponentBits = uint64_t{0x7ff} << 52;

  SAMEBITS_INLINE static P nearestWhole(P x) { return (x + kRounder) - kRounder; }

  SAMEBITS_INLINE static Integers integersOf(P x) { return (Integers)(x + kRounder) - bitCast<uint64_t>(kRounder); }

  SAMEBITS_INLINE static void write(Integers units, P scale, uint32_t* lows, uint32_t* highs, uint32_t* scales) {
    store(lows, __builtin_convertvector(units, Words));
    store(highs, __builtin_convertvector(units >> 32, Words));
    store(scales, __builtin_convertvector(integersOf(scale), Words));
  }

  // Whether all have up to three places and 15 digits. No two such decimals round to one double, so it is the shortest.
  SAMEBITS_INLINE bool areAmounts(const uint8_t* doubles) {
    for (size_t i = 0; i < kRows; i += kLanes) {
      const P x = load<P>(doubles + i * sizeof(double)), units = nearestWhole(x * 1e3);
      if (signBits((P)((units / 1e3 != x) | (magnitude(x) >= 1e12))) != 0) return false;
      store(tens_ + i, units);
    }
    return true;
  }

  SAMEBITS_INLINE static void dropZeros(double zeros, double power, P& units, P& scale) {
    const P shorter = nearestWhole(units * (1 / power));
    const auto drops = shorter * power == units;
    units = drops ? shorter : units;
    scale = drops ? scale - zeros : scale;
  }

  // The scale that brings a unit in the last place to between 1 and 10.
  SAMEBITS_INLINE void chooseScale(P size, size_t i) {
    constexpr double kLog10Of2 = 0.30102999566398120, kBiasOfLastPlace = 1075;
    const P biased = (P)((Integers)size >> 52 | bitCast<uint64_t>(kLimit)) - kLimit;
    const P scale = size == 0 ? P{} + 1 : nearestWhole((kBiasOfLastPlace - biased) * kLog10Of2 + 0.5);
    const Integers bits = integersOf(scale);
    const auto part = [&](uint64_t bit, double power) __attribute__((always_inline)) {
      return (bits & bit) == 0 ? P{} + 1 : P{} + power;
    };
    store(scales_ + i, scale);
    store(powers_ + i, (part(1, 1e1) * part(2, 1e2)) * (part(4, 1e4) * part(8, 1e8)) * part(16, 1e16));
  }

  // Gives the lanes that are in doubt.
  SAMEBITS_INLINE uint32_t round(P x, size_t i) {
    // Far more than the error of `offset`.
    constexpr double kDoubt = 0x1p-40;
    const P size = magnitude(x), power = load<P>(powers_ + i), scaled = size * power;
    const P roughTens = (scaled * 0.1 + kLimit) - kLimit;
    // Both subtractions are exact.
    const P rest = ((scaled - 8 * roughTens) - 2 * roughTens) + productError(size, power, scaled);
    const P moreTens = nearestWhole(rest * 0.1), offset = rest - 10 * moreTens, distance = magnitude(offset);
    const P binade = (P)((Integers)size & kExponentBits), reach = binade * 0x1p-53 * power;
    const P digit = distance < reach ? P{} : nearestWhole(offset);
    const Integers sign = (Integers)x ^ (Integers)size;
    store(tens_ + i, (Integers)(roughTens + moreTens) ^ sign);
    store(digits_ + i, (Integers)digit ^ sign);
    const P scale = load<P>(scales_ + i);
    store(scales_ + i, digit == 0 ? scale - 1 : scale);
    // The interval reaches only half as far below a power of two.
    const P fromEnd = size == binade ? reach * 0.5 - distance : magnitude(distance - reach);
    const P fromTie = digit == 0 ? fromEnd : 0.5 - magnitude(offset - digit);
    const P margin = ((size >= kLeast) & (size < kLimit)) ? lesser(fromEnd, fromTie) : P{};
    return signBits(size == 0 ? P{} : margin - kDoubt);
  }

  SAMEBITS_INLINE void dropZeros(double zeros, double power) {
    for (size_t i = 0; i < kRows; i += kLanes) {
      const P tens = load<P>(tens_ + i), scale = load<P>(scales_ + i), shorter = nearestWhole(tens * (1 / power));
      const auto drops = (shorter * power == tens) & (load<P>(digits_ + i) == 0) & (scale >= zeros);
      store(tens_ + i, drops ? shorter : tens);
      store(scales_ + i, drops ? scale - zeros : scale);
    }
  }

  alignas(64) double powers_[kRows];
  // The units are 10 × tens + digit, but just the tens where the digit is 0.
  alignas(64) double tens_[kRows];
  alignas(64) double digits_[kRows];
  alignas(64) double scales_[kRows];
};
