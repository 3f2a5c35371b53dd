// The shuffles of scans and compaction: a portable form of each, and the x86 instructions for it.
#pragma once

#include "kernels/bitmap.h"

// Four consecutive values in each lane.
template <class V>
struct Quads {
  V a, b, c, d;
};

template <class V>
SAMEBITS_INLINE Quads<V> loadQuads(const double* from) {
#if defined(__x86_64__)
  if constexpr (kLengthOf<V> == 4) {
    const V ab02 = _mm256_loadu2_m128d(from + 8, from), ab13 = _mm256_loadu2_m128d(from + 12, from + 4);
    const V cd02 = _mm256_loadu2_m128d(from + 10, from + 2), cd13 = _mm256_loadu2_m128d(from + 14, from + 6);
    return {_mm256_unpacklo_pd(ab02, ab13), _mm256_unpackhi_pd(ab02, ab13), _mm256_unpacklo_pd(cd02, cd13),
            _mm256_unpackhi_pd(cd02, cd13)};
  }
#endif
  Quads<V> quads{};
  SAMEBITS_UNROLL
  for (size_t j = 0; j < kLengthOf<V>; ++j, from += 4)
    quads.a[j] = from[0], quads.b[j] = from[1], quads.c[j] = from[2], quads.d[j] = from[3];
  return quads;
}

template <class V>
SAMEBITS_INLINE void storeQuads(double* to, Quads<V> quads) {
#if defined(__x86_64__)
  if constexpr (kLengthOf<V> == 4) {
    const V ab02 = _mm256_unpacklo_pd(quads.a, quads.b), ab13 = _mm256_unpackhi_pd(quads.a, quads.b);
    const V cd02 = _mm256_unpacklo_pd(quads.c, quads.d), cd13 = _mm256_unpackhi_pd(quads.c, quads.d);
    store(to, _mm256_insertf128_pd(ab02, _mm256_castpd256_pd128(cd02), 1));
    store(to + 4, _mm256_insertf128_pd(ab13, _mm256_castpd256_pd128(cd13), 1));
    store(to + 8, _mm256_permute2f128_pd(ab02, cd02, 0x31));
    store(to + 12, _mm256_permute2f128_pd(ab13, cd13, 0x31));
    return;
  }
#endif
  SAMEBITS_UNROLL
  for (size_t j = 0; j < kLengthOf<V>; ++j, to += 4)
    to[0] = quads.a[j], to[1] = quads.b[j], to[2] = quads.c[j], to[3] = quads.d[j];
}

// Bit i is set where byte i of 64 is not 0.
template <size_t kBytes = kRegisterBytes>
SAMEBITS_INLINE Word nonZeroBytes(const uint8_t* bytes) {
  Word word = 0;
#if defined(__x86_64__)
  if constexpr (kBytes >= 32) {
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
  if constexpr (kRegisterBytes >= 32 && sizeof(T) != 0) {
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
