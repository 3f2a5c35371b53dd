// Keeps memory busy while a kernel computes. The processor's own look-ahead ends with every page, and with every
// stretch of work that loads nothing. Prefetches pay only when spread among that work: a burst of them stalls it.
#pragma once

#include "kernels/packet.h"

constexpr size_t kLineBytes = 64;

// For a loop that reads rows in place: asks for as many rows a little further on.
template <class T>
SAMEBITS_INLINE void prefetchAhead(const T* rows, size_t count) {
  constexpr uintptr_t kBytesAhead = 8192;
#pragma GCC unroll 16
  for (uintptr_t byte = 0; byte < count * sizeof(T); byte += kLineBytes)
    __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<uintptr_t>(rows) + kBytesAhead + byte));
}

// For a loop over a tile that may be a copy: the rows of a later tile where they are stored, or nothing.
struct Lookahead {
  // No more of them fit a cache line.
  static constexpr size_t kRows = kLineBytes / sizeof(double);

  uintptr_t first = 0;
  size_t rowBytes = 0;

  SAMEBITS_INLINE void prefetch(size_t i, size_t count = kRows) const {
    if (rowBytes == 0) return;
    SAMEBITS_UNROLL
    for (size_t j = 0; j < count; j += kRows)
      __builtin_prefetch(reinterpret_cast<const void*>(first + (i + j) * rowBytes));
  }
};

// Calls take(i) for each of `count` rows, and prefetches the same rows of the later tiles.
template <class Take, class... Later>
SAMEBITS_INLINE void forEachRow(size_t count, Take take, Later... later) {
  size_t i = 0;
  for (; i + Lookahead::kRows <= count; i += Lookahead::kRows) {
    (later.prefetch(i), ...);
    SAMEBITS_UNROLL
    for (size_t j = 0; j < Lookahead::kRows; ++j) take(i + j);
  }
  for (; i < count; ++i) take(i);
}
