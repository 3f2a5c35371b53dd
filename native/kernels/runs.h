// Parquet's mixture of run-length and bit-packed runs, which holds levels and dictionary ids.
#pragma once

#include "kernels/bitmap.h"

struct Runs {
  const uint8_t* bytes;
  size_t size;
  // The bits of a value, up to 32.
  size_t width;
  // Where the current run's header starts, and how many of its values have been read.
  size_t offset;
  size_t taken;
};

constexpr int64_t kMalformed = -1;

// Gives the next `count` values to repeated(value, count) and packed(first bit, count). False if they are not there.
template <class Repeated, class Packed>
bool visitRuns(Runs& runs, size_t count, Repeated repeated, Packed packed) {
  constexpr size_t kLongestHeader = 5;
  while (count > 0) {
    size_t at = runs.offset;
    uint64_t header = 0;
    for (uint8_t byte = 0x80; byte >= 0x80; ++at) {
      if (at >= runs.size || at - runs.offset == kLongestHeader) return false;
      byte = runs.bytes[at];
      header |= uint64_t{byte & 0x7fu} << 7 * (at - runs.offset);
    }
    const bool isPacked = header & 1;
    const size_t length = header / 2 * (isPacked ? 8 : 1);
    if (runs.taken > length) return false;
    const size_t used = std::min(length - runs.taken, count);
    const size_t size = ((isPacked ? length * runs.width : runs.width) + 7) / 8;
    if (isPacked) {
      // Some writers do not pad their last run, so only the values that are read must be there.
      if (8 * at + (runs.taken + used) * runs.width > 8 * runs.size) return false;
      packed(8 * at + runs.taken * runs.width, used);
    } else {
      if (at + size > runs.size) return false;
      if (used > 0) repeated(size == 0 ? 0 : static_cast<uint32_t>(readBits(runs.bytes, 8 * at, 8 * size)), used);
    }
    count -= used;
    runs.taken += used;
    if (runs.taken == length) {
      runs.offset = at + size;
      runs.taken = 0;
    }
  }
  return true;
}

// Unpacks eight values at a time for as long as its loads stay inside the bytes, and returns how many it did. Eight
// values fill whole bytes, so each eight lie in theirs as the first did.
template <size_t kBytes = kRegisterBytes>
SAMEBITS_INLINE size_t unpackEights(const uint8_t* bytes, size_t size, size_t shift, size_t width, size_t count,
                                    uint32_t* to) {
  using Eight = uint32_t __attribute__((vector_size(32)));
  const uint32_t mask = static_cast<uint32_t>(lowBits(width));
  size_t i = 0;
#if defined(__x86_64__)
  if constexpr (kBytes == 64) {
    // Such a value lies within two neighbouring halves of 16 bits.
    if (width <= 17 && size >= count * width / 8 + kBytes) {
      using Sixteen = Vector<uint32_t, 16>;
      const Sixteen firsts = laneNumbers<Sixteen>() * static_cast<uint32_t>(width) + static_cast<uint32_t>(shift);
      const Sixteen order = (firsts >> 4) * 0x00010001 + 0x00010000;
      for (size_t at = 0; i + 16 <= count; i += 16, at += 2 * width)
        store(to + i,
              (Sixteen)_mm512_permutexvar_epi16((__m512i)order, load<__m512i>(bytes + at)) >> (firsts & 15) & mask);
      if (i > 0) return i;
    }
  }
  if constexpr (kBytes >= 32) {
    // At any shift, such a value lies within four bytes.
    if (width > 25) return 0;
    const size_t half = (shift + 4 * width) / 8;
    const Eight firsts = Eight{0, 1, 2, 3, 4, 5, 6, 7} * static_cast<uint32_t>(width) + static_cast<uint32_t>(shift) -
                         Eight{0, 0, 0, 0, 8, 8, 8, 8} * static_cast<uint32_t>(half);
    const Eight order = (firsts >> 3) * 0x01010101 + 0x03020100;
    for (size_t at = 0; i + 8 <= count && at + half + sizeof(__m128i) <= size; i += 8, at += width) {
      const __m256i halves = _mm256_set_m128i(load<__m128i>(bytes + at + half), load<__m128i>(bytes + at));
      store(to + i, (Eight)_mm256_shuffle_epi8(halves, (__m256i)order) >> (firsts & 7) & mask);
    }
    return i;
  }
#endif
  if (width > 16) return 0;
  using Four = Word __attribute__((vector_size(32)));
  const Eight shifts = Eight{0, 1, 0, 1, 0, 1, 0, 1} * static_cast<uint32_t>(width);
  const Four firsts = Four{0, 2, 4, 6} * width + shift;
  for (size_t at = 0; i + 8 <= count && at + width + sizeof(Word) < size; i += 8, at += width) {
    const auto pair = [&](size_t number) { return load<Word>(bytes + at + firsts[number] / 8); };
    const Four pairs = Four{pair(0), pair(1), pair(2), pair(3)} >> (firsts & 7) & UINT32_MAX;
    store(to + i, (Eight)(pairs | pairs << 32) >> shifts & mask);
  }
  return i;
}

// Unpacks values that visitRuns has found to be there.
inline void unpackBits(const Runs& runs, size_t bit, size_t count, uint32_t* to) {
  const uint8_t* bytes = runs.bytes;
  const size_t width = runs.width;
  const Word mask = lowBits(width);
  if (width == 0) return void(std::fill_n(to, count, 0));
  size_t i = unpackEights(bytes + bit / 8, runs.size - bit / 8, bit % 8, width, count, to);
  bit += i * width;
  for (; i < count && bit / 8 + sizeof(Word) <= runs.size; ++i, bit += width)
    to[i] = load<Word>(bytes + bit / 8) >> bit % 8 & mask;
  for (; i < count; ++i, bit += width) to[i] = readBits(bytes, bit, width);
}

// Returns the largest value.
inline int64_t unpackRuns(Runs& runs, size_t count, uint32_t* to) {
  uint32_t* next = to;
  const bool isWhole = visitRuns(
      runs, count, [&](uint32_t value, size_t used) { next = std::fill_n(next, used, value); },
      [&](size_t bit, size_t used) {
        unpackBits(runs, bit, used, next);
        next += used;
      });
  if (!isWhole) return kMalformed;
  uint32_t largest = 0;
  for (size_t i = 0; i < count; ++i) largest = std::max(largest, to[i]);
  return largest;
}

// Appends to a bitmap, and counts the bits that it sets. It touches no byte past the one with its last bit.
class BitWriter {
 public:
  static constexpr size_t kMostBits = 56;

  BitWriter(uint8_t* bitmap, size_t first)
      : next_(bitmap + first / 8), used_(first % 8), pending_(*next_ & lowBits(used_)) {}

  void append(Word bits, size_t count) {
    set_ += __builtin_popcountll(bits);
    pending_ |= bits << used_;
    for (used_ += count; used_ >= 8; used_ -= 8, pending_ >>= 8) *next_++ = static_cast<uint8_t>(pending_);
  }

  void repeat(bool bit, size_t count) {
    const size_t head = std::min(count, 8 - used_);
    append(bit ? lowBits(head) : 0, head);
    const size_t bytes = (count - head) / 8;
    next_ = std::fill_n(next_, bytes, bit ? 0xff : 0);
    set_ += bit ? 8 * bytes : 0;
    const size_t tail = (count - head) % 8;
    append(bit ? lowBits(tail) : 0, tail);
  }

  size_t finish() {
    if (used_ > 0) *next_ = static_cast<uint8_t>(pending_);
    return set_;
  }

 private:
  uint8_t* next_;
  size_t used_;
  Word pending_;
  size_t set_ = 0;
};

// Sets the bits of the rows whose level is `level`, which is at least 1, and returns how many those are.
inline int64_t unpackValidity(Runs& runs, uint32_t level, Range rows, uint8_t* validity) {
  BitWriter writer(validity, rows.start);
  uint32_t largest = 0;
  const auto repeated = [&](uint32_t value, size_t count) {
    largest = std::max(largest, value);
    writer.repeat(value == level, count);
  };
  const auto packed = [&](size_t bit, size_t count) {
    for (size_t step; count > 0; count -= step, bit += step * runs.width) {
      step = std::min(count, BitWriter::kMostBits);
      if (runs.width == 1 && level == 1) {
        writer.append(readBits(runs.bytes, bit, step), step);
        continue;
      }
      uint32_t levels[BitWriter::kMostBits];
      unpackBits(runs, bit, step, levels);
      Word bits = 0;
      for (size_t i = 0; i < step; ++i) {
        largest = std::max(largest, levels[i]);
        bits |= Word{levels[i] == level} << i;
      }
      writer.append(bits, step);
    }
  };
  if (!visitRuns(runs, rows.length(), repeated, packed) || largest > level) return kMalformed;
  return writer.finish();
}
