// Terms in fixed point. Adding 1.25·2^k to a value leaves a multiple of 2^(k−52) in the low bits of the sum, so a value
// becomes a pair of integers, one for each of two levels. A product is two such values.
#pragma once

#include "kernels/error_free.h"
#include "kernels/exact_terms.h"
#include "kernels/group_lists.h"
#include "kernels/packet_shuffles.h"
#include "kernels/prefetch.h"
#include "kernels/wide_total.h"

// The integers have signs, and wrap around.
using LevelPair = Vector<uint64_t, 2>;

// The pairs of a word of values.
struct alignas(64) LevelPairs {
  // Those of a packet's even rows come before those of its odd ones, which spares shuffles.
  static constexpr size_t placeOf(size_t row) {
    const size_t lane = row % kWidth<double>;
    return row - lane + lane % 2 * (kWidth<double> / 2) + lane / 2;
  }

  LevelPair pairs[kWordBits];
};

// Lane j is read only if bit j is set, and is otherwise that of `others`.
template <class V>
SAMEBITS_INLINE V loadWhere(uint8_t bits, const double* values, V others) {
#if defined(__x86_64__)
  if constexpr (sizeof(V) == 64) return _mm512_mask_loadu_pd(others, bits, values);
#endif
  for (size_t j = 0; j < kLengthOf<V>; ++j)
    if (bits >> j & 1) others[j] = values[j];
  return others;
}

template <class V>
SAMEBITS_INLINE V addWhere(uint8_t bits, V sums, V terms) {
#if defined(__x86_64__)
  if constexpr (sizeof(V) == 64) return (V)_mm512_mask_add_epi64((__m512i)sums, bits, (__m512i)sums, (__m512i)terms);
#endif
  return sums + blend(bits, 0, terms, V{});
}

class Levels {
 public:
  // An integer is at most 2^50.
  static constexpr int kLevelBits = 51;

  explicit Levels(bool multiplies) : multiplies_(multiplies) {}

  size_t pairCount() const { return multiplies_ ? 2 : 1; }
  int exponentOfUnit(size_t level) const { return topOf(level) - 52; }

  // Until there is a top, only zeros have been converted.
  bool hasTop() const { return hasTop_; }

  // These two take a word of terms: a[i], or a[i]·b[i].
  void chooseTop(const double* a, const double* b) {
    // Terms may be 2^10 times the largest of these.
    constexpr int kSlack = 13;
    // Within these, every level is normal and finite, and no product that fits has an error that underflows.
    constexpr int kLowestTop = -900, kLowestTopOfProducts = -700, kHighestTop = 1000;
    double greatest = 0;
    for (size_t i = 0; i < kWordBits; ++i) {
      const double term = std::fabs(multiplies_ ? a[i] * b[i] : a[i]);
      if (std::isfinite(term)) greatest = std::max(greatest, term);
    }
    hasTop_ = greatest > 0;
    const int top = static_cast<int>(Unpacked(greatest).exponent) - 1023 + kSlack;
    top_ = std::min(std::max(top, multiplies_ ? kLowestTopOfProducts : kLowestTop), +kHighestTop);
  }

  // Whether every term is the sum of its integers.
  SAMEBITS_INLINE bool convert(const double* a, const double* b, LevelPairs* to) const {
    return multiplies_ ? convertAs<2>(a, b, to) : convertAs<1>(a, b, to);
  }

  // The same for the kept rows of a tile, of which it gives only each group's totals, `stride` pairs apart.
  bool addUp(const TermTile& tile, const Word* kept, const RowsByGroup& rows, size_t groups, LevelPair* totals,
             size_t stride) const {
    const Adding adding = {tile, kept, groups, totals, stride};
    return multiplies_ ? addUpAs<2>(adding, rows) : addUpAs<1>(adding, rows);
  }

 private:
  using P = Packet<double>;
  using Bits = Vector<uint64_t, kWidth<double>>;

  int topOf(size_t level) const {
    // The error of a product lies so far below it.
    constexpr int kErrorBits = 53;
    return top_ - kErrorBits * static_cast<int>(level / 2) - kLevelBits * static_cast<int>(level % 2);
  }

  // Takes packets of terms apart, and notes whether they all fit.
  template <size_t kPairs>
  struct Converter {
    static constexpr size_t kLevels = 2 * kPairs;

    SAMEBITS_INLINE explicit Converter(const Levels& levels) {
      SAMEBITS_UNROLL
      for (size_t level = 0; level < kLevels; ++level) origins[level] = splat<P>(1.25 * twoToThe(levels.topOf(level)));
    }

    // Gives for each level its integers plus the bits of its origin. Only products use `y`.
    SAMEBITS_INLINE std::array<Bits, kLevels> split(P x, P y) {
      P values[kPairs] = {x};
      if constexpr (kPairs == 2) {
        values[0] = x * y;
        values[1] = productError(x, y, values[0]);
        leftOver |= (Bits)(values[0] == 0 ? lesser(magnitude(x), magnitude(y)) : P{});
      }
      std::array<Bits, kLevels> bits;
      SAMEBITS_UNROLL
      for (size_t k = 0; k < kPairs; ++k) {
        const P upperOrigin = origins[2 * k], lowerOrigin = origins[2 * k + 1];
        const P upper = values[k] + upperOrigin;
        const P rest = values[k] - subtractOnMultiplier(upper, upperOrigin);
        const P lower = rest + lowerOrigin;
        changed |= (Bits)upper ^ (Bits)upperOrigin;
        leftOver |= (Bits)subtractOnMultiplier(lower, lowerOrigin) ^ (Bits)rest;
        bits[2 * k] = (Bits)upper;
        bits[2 * k + 1] = (Bits)lower;
      }
      return bits;
    }

    // From the sum of what `split` gave for so many terms.
    SAMEBITS_INLINE uint64_t totalOf(Bits sum, size_t level, uint64_t terms) const {
      return foldLanes(sum, [](auto a, auto b) { return a + b; }) - ((Bits)origins[level])[0] * terms;
    }

    // A term that fits changes only the low bits of the upper origins, and leaves nothing over but the sign of a zero.
    SAMEBITS_INLINE bool allFit() const {
      const Bits misfits = changed >> kLevelBits | leftOver << 1;
      return signBits((P)(misfits | -misfits)) == 0;
    }

    P origins[kLevels];
    Bits changed = {}, leftOver = {};
  };

  template <size_t kPairs>
  bool convertAs(const double* a, const double* b, LevelPairs* to) const {
    Converter<kPairs> converter(*this);
#pragma GCC unroll 2
    for (size_t i = 0; i < kWordBits; i += kWidth<double>) {
      if (i % Lookahead::kRows == 0) prefetchAhead(a + i, 1);
      const auto bits = converter.split(inRegister(load<P>(a + i)), kPairs == 2 ? inRegister(load<P>(b + i)) : P{});
      SAMEBITS_UNROLL
      for (size_t k = 0; k < kPairs; ++k) {
        const PacketPair<P> woven = tradeLanes((P)(bits[2 * k] - (Bits)converter.origins[2 * k]),
                                               (P)(bits[2 * k + 1] - (Bits)converter.origins[2 * k + 1]));
        unsigned char* const bytes = reinterpret_cast<unsigned char*>(to[k].pairs + i);
        store(bytes, woven.first);
        store(bytes + sizeof(P), woven.second);
      }
    }
    return converter.allFit();
  }

  struct Adding {
    const TermTile& tile;
    const Word* kept;
    size_t groups;
    LevelPair* totals;
    size_t stride;

    SAMEBITS_INLINE void put(size_t group, size_t level, uint64_t total) const {
      totals[group * stride + level / 2][level % 2] = total;
    }
  };

  SAMEBITS_INLINE static P picked(const double* values, const uint16_t* rows) {
    P packet = {};
    SAMEBITS_UNROLL
    for (size_t j = 0; j < kWidth<double>; ++j) packet[j] = values[rows[j]];
    return packet;
  }

  template <size_t kPairs>
  bool addUpAs(const Adding& adding, const GroupLists& lists) const {
    const double *const a = adding.tile.a, *const b = adding.tile.b;
    Converter<kPairs> converter(*this);
    for (size_t group = 0; group < adding.groups; ++group) {
      const uint16_t* const rows = lists.rowsOf(group);
      const size_t length = lists.lengthOf(group);
      Bits sums[2 * kPairs] = {};
      const auto add = [&](const std::array<Bits, 2 * kPairs>& bits) {
        SAMEBITS_UNROLL
        for (size_t level = 0; level < 2 * kPairs; ++level) sums[level] += bits[level];
      };
      size_t i = 0;
      for (; i + kWidth<double> <= length; i += kWidth<double>) {
        prefetchAhead(a + rows[i], 1);
        add(converter.split(picked(a, rows + i), kPairs == 2 ? picked(b, rows + i) : P{}));
      }
      const auto last = [&](const double* values) {
        return blend(lowBits(length - i), 0, picked(values, rows + i), P{});
      };
      add(converter.split(last(a), kPairs == 2 ? last(b) : P{}));
      SAMEBITS_UNROLL
      for (size_t level = 0; level < 2 * kPairs; ++level)
        adding.put(group, level, converter.totalOf(sums[level], level, i + kWidth<double>));
    }
    return converter.allFit();
  }

  // Takes kGroups groups from `first` on, or all that are left, and at most as many as the registers hold.
  template <size_t kPairs, size_t kGroups = 12 / kPairs>
  bool addUpAs(const Adding& adding, const GroupMasks& masks, size_t first = 0) const {
    if constexpr (kGroups > 1) {
      if (adding.groups - first < kGroups) return addUpAs<kPairs, kGroups - 1>(adding, masks, first);
    }
    const double *const a = adding.tile.a, *const b = adding.tile.b;
    const auto bitsAt = [](const Word* words, size_t packet) {
      return reinterpret_cast<const uint8_t*>(words)[packet];
    };
    Converter<kPairs> converter(*this);
    Bits sums[kGroups][2 * kPairs] = {};
    for (size_t packet = 0, i = 0; i < adding.tile.count; ++packet, i += kWidth<double>) {
      prefetchAhead(a + i, 1);
      const uint8_t kept = bitsAt(adding.kept, packet);
      const auto bits = converter.split(loadWhere(kept, a + i, P{}), kPairs == 2 ? loadWhere(kept, b + i, P{}) : P{});
      SAMEBITS_UNROLL
      for (size_t g = 0; g < kGroups; ++g) {
        const uint8_t own = bitsAt(masks.wordsOf(first + g), packet);
        SAMEBITS_UNROLL
        for (size_t level = 0; level < 2 * kPairs; ++level) sums[g][level] = addWhere(own, sums[g][level], bits[level]);
      }
    }
    SAMEBITS_UNROLL
    for (size_t g = 0; g < kGroups; ++g) {
      SAMEBITS_UNROLL
      for (size_t level = 0; level < 2 * kPairs; ++level)
        adding.put(first + g, level, converter.totalOf(sums[g][level], level, masks.lengthOf(first + g)));
    }
    return converter.allFit() && (first + kGroups == adding.groups || addUpAs<kPairs>(adding, masks, first + kGroups));
  }

  const bool multiplies_;
  bool hasTop_ = false;
  int top_ = 0;
};
