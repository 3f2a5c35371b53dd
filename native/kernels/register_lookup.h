// AVX-512 looks a packet of codes up in two packets of entries at once. For a short list, a few such steps are quicker
// than a load for each row.
#pragma once

#include "kernels/gather.h"

constexpr bool kLooksUpInRegisters = kRegisterBytes == 64;

template <class V>
SAMEBITS_INLINE V pickFromTwo(V front, V back, V lanes) {
#if defined(__x86_64__)
  if constexpr (sizeof(V) == 64) {
    const __m512i a = (__m512i)front, b = (__m512i)back, at = (__m512i)lanes;
    if constexpr (kLengthOf<V> == 32) return (V)_mm512_permutex2var_epi16(a, at, b);
    if constexpr (kLengthOf<V> == 16) return (V)_mm512_permutex2var_epi32(a, at, b);
    if constexpr (kLengthOf<V> == 8) return (V)_mm512_permutex2var_epi64(a, at, b);
  }
#endif
  for (size_t j = 0; j < kLengthOf<V>; ++j)
    lanes[j] = (lanes[j] & kLengthOf<V> ? back : front)[lanes[j] % kLengthOf<V>];
  return lanes;
}

// Gives `to` the entries of a tile of codes, all below `length`. The list has room for whole pairs of packets.
template <class T, class Code>
SAMEBITS_INLINE void lookUpTile(const T* list, size_t length, const Code* codes, void* to) {
  using V = Packet<T>;
  constexpr size_t kStep = kWidth<T>, kPackets = 4;
  for (size_t i = 0; i < kTileLength; i += kPackets * kStep) {
    V own[kPackets], entries[kPackets];
    SAMEBITS_UNROLL
    for (size_t k = 0; k < kPackets; ++k) {
      own[k] = __builtin_convertvector(load<Vector<Code, kStep>>(codes + i + k * kStep), V);
      entries[k] = pickFromTwo(load<V>(list), load<V>(list + kStep), own[k]);
    }
    for (T first = 2 * kStep; first < length; first += 2 * kStep) {
      const V front = load<V>(list + first), back = load<V>(list + first + kStep);
      SAMEBITS_UNROLL
      for (size_t k = 0; k < kPackets; ++k)
        entries[k] = own[k] >= first ? pickFromTwo(front, back, own[k]) : entries[k];
    }
    SAMEBITS_UNROLL
    for (size_t k = 0; k < kPackets; ++k) store(static_cast<char*>(to) + (i + k * kStep) * sizeof(T), entries[k]);
  }
}
