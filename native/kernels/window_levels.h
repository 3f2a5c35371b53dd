// The totals of a tile's windows, in packets. Each term is split against grids that the tile's largest magnitude fixes,
// as in splitter.h, so that the parts on one level add up without error in any order. Only the last level can round.
#pragma once

#include "kernels/window_total.h"
#include "kernels/window_traffic.h"

// Lane j becomes the sum of the lanes up to j.
template <class V>
SAMEBITS_INLINE V sumsUpToEachLane(V v) {
#if defined(__x86_64__)
  if constexpr (kLengthOf<V> == 8) {
    v += _mm512_maskz_permutexvar_pd(0xfe, __m512i{0, 0, 1, 2, 3, 4, 5, 6}, v);
    v += _mm512_maskz_permutexvar_pd(0xfc, __m512i{0, 0, 0, 1, 2, 3, 4, 5}, v);
    return v + _mm512_maskz_permutexvar_pd(0xf0, __m512i{0, 0, 0, 0, 0, 1, 2, 3}, v);
  } else if constexpr (kLengthOf<V> == 4) {
    v += _mm256_unpacklo_pd(V{}, v);
    return v + _mm256_insertf128_pd(V{}, _mm_permute_pd(_mm256_castpd256_pd128(v), 0b11), 1);
  }
#endif
  if constexpr (kLengthOf<V> == 2) v += V{0, v[0]};
  return v;
}

// 2^11 terms and a seed's digits leave remainders below 2^(top − 41) to the second level, 2^(top − 83) to the
// third, and so on.
struct WindowGrid {
  static constexpr int kTermCountBits = 11;
  static constexpr int kLevelBits = 42;
  static constexpr int kMostLevels = 5;
  static constexpr int kSeedDigits = 8;
  // Within these, no level overflows, and what underflows is far less than the doubt.
  static constexpr int kLowestTop = -700;
  static constexpr int kHighestTop = 1021;
  // Additions alone lose nothing to underflow, so a sum needs only origins that are normal.
  static constexpr int kLowestTopOfSums = kLevelBits - 1022;

  int top;  // the first level's parts are multiples of 2^(top − 52)
  int levels;
  double doubt;  // the most by which the last level is off

  // Every term is below 2^termTop, and a multiple of 2^termLast.
  WindowGrid(const WideNumber& seed, int termTop, int termLast, int lowestTop = kLowestTop, int mostLevels = 3) {
    const bool hasSeed = seed.length > 0;
    top = std::max({termTop + kTermCountBits, hasSeed ? seed.topExponent() + 1 : lowestTop, lowestTop});
    const int depth = top - (hasSeed ? std::min(termLast, seed.lastExponent()) : termLast);
    const int needed = 1 + (depth - 52 + kLevelBits - 1) / kLevelBits;
    // Where they cannot be exact, three levels decide nearly as many windows as more would.
    levels = needed <= mostLevels ? std::max(needed, 2) : 3;
    // Fewer than 2^15 additions each lose at most 2^(top − 137).
    doubt = needed <= mostLevels || !isUsable() ? 0 : std::ldexp(1.0, top - 122);
  }

  bool isUsable() const { return top <= kHighestTop; }
  double origin(int level) const { return 1.5 * twoToThe(top - kLevelBits * level); }
};

template <int kLevels>
struct LevelParts {
  Packet<double> at[kLevels];
};

// Gives take(i, parts) the seed plus the entering terms up to each row, less the leaving ones if there are any.
// Returns the last of those totals, in every lane.
template <int kLevels, WindowTerms kTerms, class Take>
SAMEBITS_INLINE LevelParts<kLevels> scanLevels(const WindowGrid& grid, const double* seed, const double* entering,
                                               const double* leaving, size_t count, Take take) {
  using P = Packet<double>;
  P origins[kLevels - 1];
  SAMEBITS_UNROLL
  for (int level = 0; level < kLevels - 1; ++level) origins[level] = splat<P>(grid.origin(level));
  const auto takePart = [&](P & rest, int level) __attribute__((always_inline)) {
    const P part = subtractOnMultiplier(rest + origins[level], origins[level]);
    rest = subtractOnMultiplier(rest, part);
    return part;
  };
  const auto partsOf = [&](P value) __attribute__((always_inline)) {
    LevelParts<kLevels> parts;
    P rest = kTerms == WindowTerms::Squares ? value * value : value;
    SAMEBITS_UNROLL
    for (int level = 0; level < kLevels - 1; ++level) parts.at[level] = takePart(rest, level);
    if constexpr (kTerms == WindowTerms::Squares) {
      P error = productError(value, value, value * value);
      parts.at[1] += takePart(error, 1);
      rest += error;
    }
    parts.at[kLevels - 1] = rest;
    return parts;
  };
  LevelParts<kLevels> carried;
  SAMEBITS_UNROLL
  for (int level = 0; level < kLevels; ++level) carried.at[level] = splat<P>(seed[level]);
  for (size_t i = 0; i < count; i += kWidth<double>) {
    LevelParts<kLevels> parts = partsOf(inRegister(load<P>(entering + i)));
    if (leaving) {
      const LevelParts<kLevels> left = partsOf(inRegister(load<P>(leaving + i)));
      SAMEBITS_UNROLL
      for (int level = 0; level < kLevels; ++level) parts.at[level] -= left.at[level];
    }
    SAMEBITS_UNROLL
    for (int level = 0; level < kLevels; ++level) {
      const P sums = sumsUpToEachLane(parts.at[level]);
      parts.at[level] = sums + carried.at[level];
      carried.at[level] += splat<P>(sums[kWidth<double> - 1]);
    }
    take(i, parts);
  }
  return carried;
}

// A number that lies within `doubt`, and a rounding of `low` unless `isExact`, of high + low.
struct WindowEstimate {
  Packet<double> high, low, doubt;
  BitsOf<Packet<double>> isExact;
};

// The totals of a tile's windows, level by level.
class WindowLevels {
 public:
  using Seed = std::array<double, WindowGrid::kMostLevels>;

  void compute(const WindowGrid& grid, WindowTerms terms, const WideNumber& seed, const WindowTraffic& traffic,
               const WindowTile& tile, WindowLevels& spare) {
    const bool hasStarts = tile.hasStarts();
    levels_ = grid.levels;
    doubt_ = grid.doubt;
    scan(grid, terms, partsOfSeed(grid, seed).data(), traffic.entering, hasStarts ? nullptr : traffic.leaving,
         tile.count);
    if (!hasStarts || !traffic.leaving) return;
    spare.scan(grid, terms, Seed{}.data(), traffic.leaving, nullptr, tile.leaving);
    for (int level = 0; level < levels_; ++level) {
      const double* left = spare.totals(level) - 1;
      for (size_t i = 0; i < tile.count; ++i) totals(level)[i] -= left[tile.startAt(i) - tile.first];
    }
  }

  SAMEBITS_INLINE WindowEstimate at(size_t i) const {
    using P = Packet<double>;
    WindowEstimate total = {load<P>(rows_[0] + kMargin + i), load<P>(rows_[1] + kMargin + i), splat<P>(doubt_),
                            ~BitsOf<P>{}};
    if (levels_ == 2) return total;
    total.low = addWithError(total.high, total.low);
    for (int level = 2; level < levels_ - 1; ++level) {
      const P tail = addWithError(total.high, load<P>(rows_[level] + kMargin + i));
      total.doubt += magnitude(addWithError(total.low, tail));
    }
    const P lost = addWithError(total.low, load<P>(rows_[levels_ - 1] + kMargin + i));
    total.isExact = (BitsOf<P>)(magnitude(lost) + total.doubt == 0);
    return total;
  }

  static Seed partsOfSeed(const WindowGrid& grid, const WideNumber& seed) {
    Seed parts = {};
    for (int k = std::max(seed.place, seed.end() - WindowGrid::kSeedDigits); k < seed.end(); ++k) {
      double rest = std::ldexp((seed.isNegative ? -1.0 : 1.0) * seed.digitAt(k), WideNumber::kDigitBits * k);
      for (int level = 0; level < grid.levels - 1; ++level) {
        const double part = (rest + grid.origin(level)) - grid.origin(level);
        parts[level] += part;
        rest -= part;
      }
      parts[grid.levels - 1] += rest;
    }
    return parts;
  }

 private:
  // Holds the total of no rows.
  static constexpr size_t kMargin = 8;

  double* totals(int level) { return rows_[level] + kMargin; }

  template <int kLevels, WindowTerms kTerms>
  void scanAs(const WindowGrid& grid, const double* seed, const double* entering, const double* leaving, size_t count) {
    for (int level = 0; level < kLevels; ++level) totals(level)[-1] = 0;
    scanLevels<kLevels, kTerms>(grid, seed, entering, leaving, count, [this](size_t i, LevelParts<kLevels> parts) {
      SAMEBITS_UNROLL
      for (int level = 0; level < kLevels; ++level) store(totals(level) + i, parts.at[level]);
    });
  }

  __attribute__((noinline)) void scan(const WindowGrid& grid, WindowTerms terms, const double* seed,
                                      const double* entering, const double* leaving, size_t count) {
    if (terms == WindowTerms::Squares) return scanAs<3, WindowTerms::Squares>(grid, seed, entering, leaving, count);
    if (grid.levels == 5) return scanAs<5, WindowTerms::Values>(grid, seed, entering, leaving, count);
    if (grid.levels == 4) return scanAs<4, WindowTerms::Values>(grid, seed, entering, leaving, count);
    if (grid.levels == 3) return scanAs<3, WindowTerms::Values>(grid, seed, entering, leaving, count);
    scanAs<2, WindowTerms::Values>(grid, seed, entering, leaving, count);
  }

  int levels_;
  double doubt_;
  alignas(64) double rows_[WindowGrid::kMostLevels][kMargin + kTileLength];
};
