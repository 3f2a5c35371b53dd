// The values of Parquet's pages, moved into the layout of a column.
#pragma once

#include "kernels/bitmap.h"
#include "kernels/register_lookup.h"
#include "kernels/runs.h"

// `count` values of `size` bytes.
struct PackedValues {
  const uint8_t* bytes;
  size_t size;
  size_t count;
};

SAMEBITS_INLINE Word presentRows(const uint8_t* validity, size_t row, size_t count) {
  return validity ? readBits(validity, row, count) : lowBits(count);
}

// For each mask of rows, where each of their eight 32-bit units comes from, or -1 in a null.
template <size_t kRows>
struct SpreadingTable {
  static constexpr size_t kUnits = 8 / kRows;
  int8_t rows[1 << kRows][8] = {};

  constexpr SpreadingTable() {
    for (size_t mask = 0; mask < 1 << kRows; ++mask) {
      for (int unit = 0, next = 0; unit < 8; ++unit) rows[mask][unit] = mask >> (unit / kUnits) & 1 ? next++ : -1;
    }
  }
};

template <size_t kRows>
constexpr SpreadingTable<kRows> kSpreading;

// Fills 64 rows, and may read as many values.
template <class T>
SAMEBITS_INLINE void spreadWord(const uint8_t* from, Word present, uint8_t* to) {
#if defined(__x86_64__)
  if constexpr (kRegisterBytes == 64 && sizeof(T) != 0) {
    for (size_t i = 0; i < kWordBits; i += kWidth<T>) {
      const Word mask = present >> i & lowBits(kWidth<T>);
      const __m512i values = inRegister(load<__m512i>(from));
      store(to + i * sizeof(T),
            sizeof(T) == 8 ? _mm512_maskz_expand_epi64(mask, values) : _mm512_maskz_expand_epi32(mask, values));
      from += __builtin_popcountll(mask) * sizeof(T);
    }
    return;
  } else if constexpr (kRegisterBytes >= 32 && sizeof(T) != 0) {
    constexpr size_t kStep = sizeof(__m256i) / sizeof(T);
    for (size_t i = 0; i < kWordBits; i += kStep) {
      const size_t mask = present >> i & lowBits(kStep);
      const __m256i order = _mm256_cvtepi8_epi32(_mm_loadu_si64(kSpreading<kStep>.rows[mask]));
      const __m256i spread = _mm256_permutevar8x32_epi32(load<__m256i>(from), order);
      store(to + i * sizeof(T), _mm256_andnot_si256(_mm256_srai_epi32(order, 31), spread));
      from += __builtin_popcountll(mask) * sizeof(T);
    }
    return;
  }
#endif
  for (size_t i = 0; i < kWordBits; ++i, present >>= 1) {
    store(to + i * sizeof(T), static_cast<T>(load<T>(from) & -static_cast<T>(present & 1)));
    from += (present & 1) * sizeof(T);
  }
}

// Gives each row that is present the next value, and each null zeros. False if the values run out.
inline bool placeValues(const PackedValues from, Range rows, const uint8_t* validity, uint8_t* to) {
  const size_t size = from.size;
  if (!validity) {
    if (from.count < rows.length()) return false;
    std::memmove(to + rows.start * size, from.bytes, rows.length() * size);
    return true;
  }
  for (size_t row = rows.start, next = 0; row < rows.end; row += kWordBits) {
    const size_t count = std::min(kWordBits, rows.end - row);
    Word present = readBits(validity, row, count);
    const size_t used = __builtin_popcountll(present);
    if (next + used > from.count) return false;
    const bool hasRoom = count == kWordBits && next + kWordBits <= from.count;
    const uint8_t* value = from.bytes + next * size;
    uint8_t* out = to + row * size;
    if (hasRoom && size == sizeof(uint64_t)) {
      spreadWord<uint64_t>(value, present, out);
    } else if (hasRoom && size == sizeof(uint32_t)) {
      spreadWord<uint32_t>(value, present, out);
    } else {
      std::memset(out, 0, count * size);
      // A stretch of rows that are present at a time.
      while (present) {
        const Word carried = present + (present & -present);
        const size_t length = __builtin_popcountll(present & ~carried);
        std::memmove(out + __builtin_ctzll(present) * size, value, length * size);
        value += length * size;
        present &= carried;
      }
    }
    next += used;
  }
  return true;
}

// For a whole tile of ids that are in range. False unless the dictionary is short enough for registers.
template <size_t kSize>
SAMEBITS_INLINE bool placePermuted(const PackedValues dictionary, const uint32_t* ids, uint8_t* to) {
  if constexpr (kLooksUpInRegisters && kSize != 0) {
    constexpr size_t kMostEntries = 8 * kRegisterBytes / kSize;
    if (dictionary.count > kMostEntries) return false;
    alignas(64) std::conditional_t<kSize == 8, uint64_t, uint32_t> list[kMostEntries] = {};
    std::memcpy(list, dictionary.bytes, dictionary.count * kSize);
    lookUpTile(list, dictionary.count, ids, to);
    return true;
  }
  return false;
}

// A kSize of 0 stands for any size.
template <size_t kSize>
bool placeEntriesOfSize(const PackedValues dictionary, Runs& runs, Range rows, const uint8_t* validity, uint8_t* to) {
  const size_t size = kSize ? kSize : dictionary.size;
  alignas(64) uint32_t ids[kTileLength];
  Word present[wordsFor(kTileLength)];
  for (size_t start = rows.start; start < rows.end; start += kTileLength) {
    const size_t count = std::min(kTileLength, rows.end - start);
    for (size_t i = 0; i < count; i += kWordBits)
      present[i / kWordBits] = presentRows(validity, start + i, std::min(kWordBits, count - i));
    const size_t used = countBits(present, count);
    const int64_t largest = unpackRuns(runs, used, ids);
    if (used > 0 && (largest == kMalformed || static_cast<size_t>(largest) >= dictionary.count)) return false;
    uint8_t* out = to + start * size;
    if (used == kTileLength && placePermuted<kSize>(dictionary, ids, out)) continue;
    const auto place = [&](size_t row, size_t id) {
      std::memmove(out + row * size, dictionary.bytes + id * size, size);
    };
    if (used == count) {
#pragma GCC unroll 4
      for (size_t i = 0; i < count; ++i) place(i, ids[i]);
      continue;
    }
    std::memset(out, 0, count * size);
    for (size_t i = 0, next = 0; i < count; i += kWordBits) {
      for (Word left = present[i / kWordBits]; left; left &= left - 1) place(i + __builtin_ctzll(left), ids[next++]);
    }
  }
  return true;
}

// Gives each row that is present the entry with the next id, and each null zeros. False if an id is missing or too
// large.
inline bool placeEntries(const PackedValues& dictionary, Runs& ids, Range rows, const uint8_t* validity, uint8_t* to) {
  const size_t size = dictionary.size;
  const auto place = size == 4 ? placeEntriesOfSize<4> : size == 8 ? placeEntriesOfSize<8> : placeEntriesOfSize<0>;
  return place(dictionary, ids, rows, validity, to);
}

// Turns signed big-endian integers into little-endian ones of `size` bytes, a multiple of 8 and no narrower.
inline void widenIntegers(const PackedValues from, size_t size, uint8_t* to) {
  const size_t lowWords = (from.size - 1) / sizeof(Word);
  const size_t topBytes = from.size - lowWords * sizeof(Word);
  const uint8_t* const end = from.bytes + from.count * from.size;
  for (const uint8_t* first = from.bytes; first < end; first += from.size, to += size) {
    Word top = 0;
    if (static_cast<size_t>(end - first) >= sizeof(Word)) {
      top = __builtin_bswap64(load<Word>(first));
    } else {
      for (size_t byte = 0; byte < topBytes; ++byte) top |= Word{first[byte]} << (56 - 8 * byte);
    }
    size_t at = 0;
    for (; at < lowWords * sizeof(Word); at += sizeof(Word))
      store(to + at, __builtin_bswap64(load<Word>(first + from.size - sizeof(Word) - at)));
    // After the top word, the shift leaves only the sign.
    int64_t word = static_cast<int64_t>(top) >> (kWordBits - 8 * topBytes);
    for (; at < size; at += sizeof(Word), word >>= kWordBits - 1) store(to + at, word);
  }
}

// Copies up to `most` texts that each follow their length into `to`, which is as long as the page. Returns how many.
inline size_t splitTexts(const uint8_t* page, size_t size, size_t most, int32_t* offsets, uint8_t* to) {
  // A copy of a fixed length needs no call.
  constexpr size_t kShort = 16;
  size_t count = 0;
  offsets[0] = 0;
  for (size_t at = 0, used = 0; count < most && at + sizeof(uint32_t) <= size;) {
    const size_t length = load<uint32_t>(page + at);
    at += sizeof(uint32_t);
    if (length > size - at) break;
    if (length <= kShort && at + kShort <= size) {
      std::memmove(to + used, page + at, kShort);
    } else {
      std::memmove(to + used, page + at, length);
    }
    at += length;
    used += length;
    offsets[++count] = static_cast<int32_t>(used);
  }
  return count;
}
