// Writing long results.
#pragma once

#include "kernels/packet_shuffles.h"

// Where rows go. Both buffers are indexed by row.
struct Destination {
  ElementType type;  // Float64, Float32 or Uint8
  void* values;
  uint8_t* validity;  // may be null
  bool streaming;     // too large for the cache, and not one of the operands
};

// For the ends of a streamed run. A plain store there would wait for its line, and hold up all those behind it.
SAMEBITS_INLINE void streamOne(double* to, double value) {
#if defined(__x86_64__)
  _mm_stream_si64(reinterpret_cast<long long*>(to), bitCast<long long>(value));
#else
  *to = value;
#endif
}

// A copy that bypasses the cache, which spares reading the destination first. `endStreaming` must follow.
inline void streamTo(double* to, const double* from, size_t count) {
  using P = Packet<double>;
  size_t i = 0;
  for (; i < std::min(count, elementsToBoundary<P>(to)); ++i) streamOne(to + i, from[i]);
  for (; i + kWidth<double> <= count; i += kWidth<double>) stream(to + i, load<P>(from + i));
  for (; i < count; ++i) streamOne(to + i, from[i]);
}

// The same for packets as they are computed, which keeps memory busy meanwhile. They must come in order, from row 0.
class PacketStream {
 public:
  using P = Packet<double>;

  explicit PacketStream(double* to) : to_(to), skew_(reinterpret_cast<uintptr_t>(to) % sizeof(P) / sizeof(double)) {}

  SAMEBITS_INLINE void put(size_t row, P packet) {
    if (row == 0) {
      streamLanes(to_, packet, {0, kWidth<double> - skew_});
    } else {
      stream(to_ + row - skew_, spliceLanes(last_, packet, skew_));
    }
    last_ = packet;
  }

  SAMEBITS_INLINE void finish(size_t rows) const {
    if (rows > 0) streamLanes(to_ + rows - kWidth<double>, last_, {kWidth<double> - skew_, kWidth<double>});
  }

 private:
  static SAMEBITS_INLINE void streamLanes(double* to, P packet, Range lanes) {
    for (size_t j = lanes.start; j < lanes.end; ++j) streamOne(to + j, packet[j]);
  }

  double* const to_;
  const size_t skew_;
  P last_ = {};
};
