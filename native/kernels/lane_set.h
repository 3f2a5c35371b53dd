// N lanes in as many packets as the target needs. An order fixes N, so its bits do not depend on the register width.
#pragma once

#include "kernels/packet.h"

template <class T, size_t N>
struct Lanes {
  static constexpr size_t kStep = N < kWidth<T> ? N : kWidth<T>;
  static constexpr size_t kPackets = N / kStep;
  using Part = Vector<T, kStep>;

  Part parts[kPackets];

  template <class Stored>
  static SAMEBITS_INLINE Lanes from(const Stored* values) {
    Lanes lanes;
    SAMEBITS_UNROLL
    for (size_t k = 0; k < kPackets; ++k) lanes.parts[k] = loadAs<Part>(values + k * kStep);
    return lanes;
  }

  static SAMEBITS_INLINE Lanes all(T value) {
    Lanes lanes;
    SAMEBITS_UNROLL
    for (size_t k = 0; k < kPackets; ++k) lanes.parts[k] = splat<Part>(value);
    return lanes;
  }

  SAMEBITS_INLINE T operator[](size_t j) const { return parts[j / kStep][j % kStep]; }

  SAMEBITS_INLINE Lanes operator+(Lanes other) const {
    SAMEBITS_UNROLL
    for (size_t k = 0; k < kPackets; ++k) other.parts[k] = parts[k] + other.parts[k];
    return other;
  }

  SAMEBITS_INLINE Lanes operator*(Lanes other) const {
    SAMEBITS_UNROLL
    for (size_t k = 0; k < kPackets; ++k) other.parts[k] = parts[k] * other.parts[k];
    return other;
  }

  SAMEBITS_INLINE Lanes operator-(Lanes other) const {
    SAMEBITS_UNROLL
    for (size_t k = 0; k < kPackets; ++k) other.parts[k] = parts[k] - other.parts[k];
    return other;
  }

  SAMEBITS_INLINE Lanes magnitudes() const {
    Lanes lanes;
    SAMEBITS_UNROLL
    for (size_t k = 0; k < kPackets; ++k) lanes.parts[k] = magnitude(parts[k]);
    return lanes;
  }

  // Lane j plus lane j + N/2.
  SAMEBITS_INLINE auto addHalves() const { return half<0>() + half<1>(); }

 private:
  template <size_t kIndex>
  SAMEBITS_INLINE auto half() const {
    Lanes<T, N / 2> lanes;
    if constexpr (kPackets == 1) {
      lanes.parts[0] = halfOf<kIndex>(parts[0]);
    } else {
      SAMEBITS_UNROLL
      for (size_t k = 0; k < kPackets / 2; ++k) lanes.parts[k] = parts[kIndex * kPackets / 2 + k];
    }
    return lanes;
  }
};
