// The blocks of some rows of a column, as docs/record-format.md defines them. They stay in a core's nearest cache.
#pragma once

#include "kernels/murmur.h"
#include "kernels/shortest_decimals.h"
#include "kernels/text_digits.h"

enum class CellKind { Null, Number, Time, Boolean, Text, Empty, Declined, Last = Declined };

constexpr int kNanosecondPlaces = 9;

// Fewer bytes than a block holds, a byte 1, and zeros. Bytes before `limit` may be read.
SAMEBITS_INLINE HashBlock paddedBlock(Span text, const uint8_t* limit) {
  using Bytes = Vector<uint8_t, sizeof(HashBlock)>;
  constexpr Bytes kPositions = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  Bytes bytes = {};
  if (static_cast<size_t>(limit - text.start) >= sizeof bytes) {
    bytes = load<Bytes>(text.start);
  } else {
    uint8_t copy[sizeof bytes] = {};
    std::copy(text.start, text.end, copy);
    bytes = load<Bytes>(copy);
  }
  const Bytes size = splat<Bytes>(static_cast<uint8_t>(text.size()));
  return bitCast<HashBlock>(static_cast<Bytes>((bytes & (Bytes)(kPositions < size)) - (Bytes)(kPositions == size)));
}

SAMEBITS_INLINE HashBlock blockOfText(Span text, const uint8_t* limit) {
  Murmur hash;
  for (; text.size() >= sizeof(HashBlock); text.start += sizeof(HashBlock)) hash.add(load<HashBlock>(text.start));
  hash.add(paddedBlock(text, limit));
  return hash.finish();
}

// The functions that give a kind set a row's block, and leave the kind to their caller.
struct CellTile {
  static constexpr size_t kRows = 512;

  size_t rows;
  // Laid out as BlockPlanes are. A cell that is null, empty or declined has zeros.
  alignas(64) uint32_t words[4][kRows];
  alignas(64) uint8_t kinds[kRows];

  SAMEBITS_INLINE HashBlock at(size_t row) const {
    return {words[0][row], words[1][row], words[2][row], words[3][row]};
  }

  SAMEBITS_INLINE void set(size_t row, HashBlock block) {
    words[0][row] = block.a, words[1][row] = block.b, words[2][row] = block.c, words[3][row] = block.d;
  }

  SAMEBITS_INLINE void setKind(size_t row, CellKind kind) {
    kinds[row] = static_cast<uint8_t>(kind);
    if (kind == CellKind::Null || kind == CellKind::Empty || kind == CellKind::Declined) set(row, {});
  }

  // For rows whose first three words are in place.
  SAMEBITS_INLINE void setKinds(Range range, CellKind kind) {
    std::fill(words[3] + range.start, words[3] + range.end, static_cast<uint32_t>(kind));
    std::fill(kinds + range.start, kinds + range.end, static_cast<uint8_t>(kind));
  }

  SAMEBITS_INLINE size_t count(CellKind kind) const {
    uint16_t found = 0;
    for (size_t row = 0; row < rows; ++row) found += kinds[row] == static_cast<uint8_t>(kind);
    return found;
  }

  // All ones for a cell that has a block.
  SAMEBITS_INLINE uint32_t valueMask(size_t row) const {
    return -uint32_t{kinds[row] - 1u < static_cast<uint32_t>(CellKind::Text)};
  }

  // All ones for a number.
  SAMEBITS_INLINE uint32_t numberMask(size_t row) const {
    return -uint32_t{kinds[row] == static_cast<uint8_t>(CellKind::Number)};
  }

  SAMEBITS_INLINE CellKind put(size_t row, CellKind kind, uint64_t whole, uint32_t part) {
    set(row, {static_cast<uint32_t>(whole), static_cast<uint32_t>(whole >> 32), part, static_cast<uint32_t>(kind)});
    return kind;
  }

  SAMEBITS_INLINE CellKind number(size_t row, bool isNegative, uint64_t units, int scale) {
    if (scale > 3) {
      if (units % 100 == 0) {
        dropZeros<16>(units, scale), dropZeros<8>(units, scale), dropZeros<4>(units, scale), dropZeros<2>(units, scale);
      }
      dropZeros<1>(units, scale);
      if (units == 0) scale = 0;
    } else if (scale > 0) {
      dropZeros<2>(units, scale), dropZeros<1>(units, scale);
    } else if (scale < 0) {
      if (scale < -kDigitsOfInt64 || __builtin_mul_overflow(units, kIntegerTens[-scale], &units))
        return CellKind::Declined;
      scale = 0;
    }
    if (units > INT64_MAX) return CellKind::Declined;
    const uint64_t sign = -static_cast<uint64_t>(isNegative);
    return put(row, CellKind::Number, (units ^ sign) - sign, scale);
  }

  SAMEBITS_INLINE CellKind integer(size_t row, int64_t units, int scale) {
    return number(row, units < 0, units < 0 ? -static_cast<uint64_t>(units) : units, scale);
  }

  SAMEBITS_INLINE CellKind time(size_t row, int64_t ticks, int places) {
    if (places == 0) return put(row, CellKind::Time, ticks, 0);
    if (places > kNanosecondPlaces) return CellKind::Declined;
    const int64_t second = kIntegerTens[places], rest = ticks % second;
    const int64_t fraction = rest < 0 ? rest + second : rest;
    return put(row, CellKind::Time, ticks / second - (rest < 0), fraction * kIntegerTens[kNanosecondPlaces - places]);
  }

  SAMEBITS_INLINE CellKind text(size_t row, Span cell, const uint8_t* limit) {
    set(row, blockOfText(cell, limit));
    return CellKind::Text;
  }

 private:
  template <int kZeros>
  SAMEBITS_INLINE static void dropZeros(uint64_t& units, int& scale) {
    const uint64_t shorter = units / kIntegerTens[kZeros];
    const uint64_t drops = -static_cast<uint64_t>((shorter * kIntegerTens[kZeros] == units) & (scale >= kZeros));
    units ^= (units ^ shorter) & drops;
    scale -= kZeros & drops;
  }
};

// Fills 64 rows from `start` on, but for those that it gives.
__attribute__((noinline)) inline Word readDoubles(const uint8_t* doubles, size_t start, CellTile& tile) {
  static_assert(ShortestDecimals::kRows == kWordBits);
  tile.setKinds({start, start + kWordBits}, CellKind::Number);
  ShortestDecimals decimals;
  return decimals.read(doubles, tile.words[0] + start, tile.words[1] + start, tile.words[2] + start);
}
