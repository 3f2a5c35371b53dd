// The shuffles of scans and compaction: a portable form of each, and the x86 instructions for it.
#pragma once

#include "kernels/bitmap.h"

template <class V>
struct PacketPair {
  V first, second;
};

// Trades the odd lanes of `first` for the even ones of `second`. Doing it twice changes nothing.
template <class V>
SAMEBITS_INLINE PacketPair<V> tradeLanes(V first, V second) {
#if defined(__x86_64__)
  if constexpr (kLengthOf<V> == 8) {
    return {_mm512_maskz_unpacklo_pd(0xff, first, second), _mm512_maskz_unpackhi_pd(0xff, first, second)};
  } else if constexpr (kLengthOf<V> == 4) {
    return {_mm256_unpacklo_pd(first, second), _mm256_unpackhi_pd(first, second)};
  }
#endif
  if constexpr (kLengthOf<V> == 2) {
    return {V{first[0], second[0]}, V{first[1], second[1]}};
  } else {
    return {first, second};
  }
}

// Takes nodes in the lanes where tradeLanes has left their children, and gives the even and the odd ones in order.
template <class V>
SAMEBITS_INLINE PacketPair<V> splitPairs(V front, V back) {
#if defined(__x86_64__)
  if constexpr (kLengthOf<V> == 8) {
    return {_mm512_permutex2var_pd(front, __m512i{0, 4, 1, 5, 8, 12, 9, 13}, back),
            _mm512_permutex2var_pd(front, __m512i{2, 6, 3, 7, 10, 14, 11, 15}, back)};
  } else if constexpr (kLengthOf<V> == 4) {
    // A blend can run on more ports than a second shuffle.
    const V middle = _mm256_permute2f128_pd(front, back, 0x21);
    return {_mm256_blend_pd(front, middle, 0b1100), _mm256_blend_pd(middle, back, 0b1100)};
  }
#endif
  return tradeLanes(front, back);
}

// Undoes splitPairs, which up to four lanes is its own inverse.
template <class V>
SAMEBITS_INLINE PacketPair<V> weavePairs(V even, V odd) {
#if defined(__x86_64__)
  if constexpr (kLengthOf<V> == 8) {
    return {_mm512_permutex2var_pd(even, __m512i{0, 2, 8, 10, 1, 3, 9, 11}, odd),
            _mm512_permutex2var_pd(even, __m512i{4, 6, 12, 14, 5, 7, 13, 15}, odd)};
  }
#endif
  return splitPairs(even, odd);
}

// The last `count` lanes of `first`, which are not all of them, and then as many of `second` as fit.
template <class V>
SAMEBITS_INLINE V spliceLanes(V first, V second, size_t count) {
#if defined(__x86_64__)
  if constexpr (kLengthOf<V> == 8) {
    return _mm512_permutex2var_pd(first, laneNumbers<__m512i>() + static_cast<long long>(8 - count), second);
  } else if constexpr (kLengthOf<V> == 4) {
    const V turned = laneNumbers<BitsOf<V>>() >= static_cast<int64_t>(4 - count) ? first : second;
    const auto order = laneNumbers<Vector<uint32_t, 8>>() - static_cast<uint32_t>(2 * count);
    return (V)_mm256_permutevar8x32_ps((__m256)turned, (__m256i)order);
  }
#endif
  if constexpr (kLengthOf<V> == 2) {
    if (count == 1) return V{first[1], second[0]};
  }
  return second;
}

// Bit i is set where byte i of 64 is not 0.
template <size_t kBytes = kRegisterBytes>
SAMEBITS_INLINE Word nonZeroBytes(const uint8_t* bytes) {
  Word word = 0;
#if defined(__x86_64__)
  if constexpr (kBytes == 64) {
    return _mm512_test_epi8_mask(load<__m512i>(bytes), load<__m512i>(bytes));
  } else if constexpr (kBytes == 32) {
    for (size_t i = 0; i < kWordBits; i += 32)
      word |= Word{uint32_t(_mm256_movemask_epi8(_mm256_cmpeq_epi8(load<__m256i>(bytes + i), __m256i{})))} << i;
    return ~word;
  } else if constexpr (kBytes == 16) {
    for (size_t i = 0; i < kWordBits; i += 16)
      word |= Word(_mm_movemask_epi8(_mm_cmpeq_epi8(load<__m128i>(bytes + i), __m128i{}))) << i;
    return ~word;
  }
#endif
  // The addition carries any low bit into the top one, and the product lines the eight top bits up.
  constexpr Word kLow = 0x7f7f7f7f7f7f7f7f;
  for (size_t i = 0; i < kWordBits; i += 8) {
    const Word eight = load<Word>(bytes + i);
    word |= ((((eight & kLow) + kLow) | eight) & ~kLow) * 0x0002040810204081 >> 56 << i;
  }
  return word;
}

// For each mask of kBits bits, the positions of its set bits, each as kUnits consecutive indices.
template <class Index, size_t kBits, size_t kUnits>
struct PackingTable {
  alignas(32) Index rows[1 << kBits][kBits * kUnits] = {};

  constexpr PackingTable() {
    for (size_t mask = 0; mask < 1 << kBits; ++mask) {
      for (size_t unit = 0, at = 0; unit < kBits * kUnits; ++unit)
        if (mask >> (unit / kUnits) & 1) rows[mask][at++] = unit;
    }
  }
};

template <class Index, size_t kBits, size_t kUnits>
constexpr PackingTable<Index, kBits, kUnits> kPacking;

// The elements that packWord may write after those that it keeps.
constexpr size_t kPackingSlack = 8;

// Packs those of 64 elements whose bit is set. `to` may be `from`, or lie before it.
template <class T>
SAMEBITS_INLINE void packWord(const T* from, Word kept, T* to) {
#if defined(__x86_64__)
  if constexpr (kRegisterBytes == 64 && sizeof(T) == 8) {
    SAMEBITS_UNROLL
    for (size_t i = 0; i < kWordBits; i += 8) {
      const uint8_t mask = kept >> i;
      const __m512i elements = load<__m512i>(from + i);
      // The zeroing form waits for the register's last value on some processors.
      store(to, _mm512_mask_compress_epi64(elements, mask, elements));
      to += __builtin_popcount(mask);
    }
    return;
  } else if constexpr (kRegisterBytes >= 32 && sizeof(T) != 0) {
    constexpr size_t kStep = sizeof(T) == 8 ? 4 : 8;
    SAMEBITS_UNROLL
    for (size_t i = 0; i < kWordBits; i += kStep) {
      const size_t mask = kept >> i & lowBits(kStep);
      if constexpr (sizeof(T) == 8) {
        const __m256i order = load<__m256i>(kPacking<uint32_t, 4, 2>.rows[mask]);
        store(to, _mm256_permutevar8x32_epi32(load<__m256i>(from + i), order));
      } else if constexpr (sizeof(T) == 4) {
        const __m256i order = _mm256_cvtepu8_epi32(_mm_loadu_si64(kPacking<uint8_t, 8, 1>.rows[mask]));
        store(to, _mm256_permutevar8x32_epi32(load<__m256i>(from + i), order));
      } else if constexpr (sizeof(T) == 2) {
        store(to, _mm_shuffle_epi8(load<__m128i>(from + i), load<__m128i>(kPacking<uint8_t, 8, 2>.rows[mask])));
      } else {
        const __m128i order = _mm_loadu_si64(kPacking<uint8_t, 8, 1>.rows[mask]);
        _mm_storeu_si64(to, _mm_shuffle_epi8(_mm_loadu_si64(from + i), order));
      }
      to += __builtin_popcountll(mask);
    }
    return;
  }
#endif
#pragma GCC unroll 8
  for (size_t i = 0; i < kWordBits; ++i, kept >>= 1) {
    store(to, load<T>(from + i));
    to += kept & 1;
  }
}
