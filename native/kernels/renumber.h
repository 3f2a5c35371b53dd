// Turns dense codes into ids through a list, and gives each code without one the next id.
#pragma once

#include "kernels/ids.h"
#include "kernels/register_lookup.h"

// See lib/kernels/interface/keys.ts.
struct Numbering {
  uint32_t* idsPlusOne;
  uint32_t* codes;
  size_t codeCount;
  size_t size;
  uint32_t nullId;
};

// A few small ids fit the nibbles of one word, and packets can shift that where they cannot load from a list.
constexpr uint32_t kMostPackedCodes = 8, kNibble = 15;

template <class Id>
bool lookUpPacked(const uint32_t* codes, size_t count, const Numbering& numbering, Id* ids) {
  uint32_t packed = 0;
  for (size_t code = 0; code < numbering.codeCount; ++code) {
    const uint32_t idPlusOne = numbering.idsPlusOne[code];
    packed |= (idPlusOne <= kNibble ? idPlusOne : 0) << 4 * code;
  }
  uint32_t allCodes = 0, signs = 0;
  for (size_t i = 0; i < count; ++i) {
    const uint32_t code = codes[i], id = (packed >> code % kMostPackedCodes * 4 & kNibble) - 1;
    allCodes |= code;
    signs |= id;
    ids[i] = id;
  }
  return allCodes < kMostPackedCodes && signs >> 31 == 0;
}

constexpr uint32_t kMostPermutedCodes = 512;

// For a whole tile, and ids of up to 16 bits.
template <class Id>
bool lookUpPermuted(const uint32_t* codes, const Numbering& numbering, Id* ids) {
  const uint32_t codeCount = numbering.codeCount;
  // A code that is out of range reads the zero after the others.
  alignas(64) uint16_t list[kMostPermutedCodes] = {}, shortCodes[kTileLength], found[kTileLength];
  convert(numbering.idsPlusOne, 1, codeCount, list);
  for (size_t i = 0; i < kTileLength; ++i) shortCodes[i] = std::min(codes[i], codeCount);
  lookUpTile(list, codeCount + 1, shortCodes, found);
  uint16_t least = UINT16_MAX;
  for (size_t i = 0; i < kTileLength; ++i) {
    least = std::min(least, found[i]);
    ids[i] = found[i] - 1;
  }
  return least != 0;
}

// The usual case, in a tight loop. Unless every code has an id already, it is false and its ids are wrong.
template <class Id>
bool lookUpAll(const uint32_t* tile, size_t count, const Numbering& numbering, Id* ids) {
  if constexpr (kLooksUpInRegisters && sizeof(Id) <= 2) {
    if (numbering.codeCount < kMostPermutedCodes && count == kTileLength) return lookUpPermuted(tile, numbering, ids);
  }
  if (numbering.codeCount <= kMostPackedCodes && lookUpPacked(tile, count, numbering, ids)) return true;
  const volatile uint32_t* codes = tile;
  const uint32_t* const idsPlusOne = numbering.idsPlusOne;
  const uint32_t codeCount = numbering.codeCount;
  uint32_t signs = 0;
#pragma GCC unroll 8
  for (size_t i = 0; i < count; ++i) {
    const uint32_t code = codes[i];
    if (__builtin_expect(code >= codeCount, false)) return false;
    const uint32_t id = idsPlusOne[code] - 1;
    signs |= id;
    ids[i] = id;
  }
  return signs >> 31 == 0;
}

// The codes of one column or, from two without nulls, first·2^lowBits + second.
struct Codes {
  Source first;
  std::optional<Source> second;
  unsigned lowBits;
};

class CodeReader {
 public:
  explicit CodeReader(const Source& source) : reader_(source), type_(source.columns->pieces->type) {}

  Tile<uint32_t> read(size_t row, size_t count) {
    if (elementSize(type_) < 8) return readWords(reader_, type_, row, count, scratch_);
    const Tile<uint64_t> wide = reader_.read<uint64_t>(row, count);
    for (size_t i = 0; i < count; ++i) scratch_[i] = std::min<uint64_t>(wide.values[i], kMostGroups);
    return {scratch_, wide.validity};
  }

 private:
  Reader reader_;
  const ElementType type_;
  alignas(64) uint32_t scratch_[kTileLength];
};

// Gives the first row whose code is out of range, or the end.
template <class Id>
size_t renumber(const Codes& source, Range range, Numbering& numbering, Id* ids) {
  CodeReader first(source.first);
  std::optional<CodeReader> second;
  if (source.second) second.emplace(*source.second);
  const uint32_t codeCount = numbering.codeCount;
  uint32_t* const idsPlusOne = numbering.idsPlusOne;
  alignas(64) uint32_t joined[kTileLength];
  size_t sizeBefore = numbering.size;
  for (size_t row = range.start; row < range.end; row += kTileLength) {
    const size_t count = std::min(kTileLength, range.end - row);
    Tile<uint32_t> tile = first.read(row, count);
    if (second) {
      const uint32_t *const high = tile.values, *const low = second->read(row, count).values;
      const unsigned shift = source.lowBits;
      for (size_t i = 0; i < count; ++i) joined[i] = high[i] << shift | low[i];
      tile.values = joined;
    }
    const bool hadNewCodes = std::exchange(sizeBefore, numbering.size) != numbering.size;
    if (!tile.validity && !hadNewCodes && lookUpAll(tile.values, count, numbering, ids + row)) continue;
    // Each code is read once, since another thread may rewrite it.
    const volatile uint32_t* codes = tile.values;
    for (size_t i = 0; i < count; ++i) {
      if (tile.validity && !isSet(tile.validity, i)) {
        ids[row + i] = numbering.nullId;
        continue;
      }
      const uint32_t code = codes[i];
      if (code >= codeCount) return row + i;
      if (__builtin_expect(idsPlusOne[code] == 0, false)) {
        if (numbering.size >= codeCount) return row + i;
        numbering.codes[numbering.size] = code;
        idsPlusOne[code] = ++numbering.size;
      }
      ids[row + i] = idsPlusOne[code] - 1;
    }
  }
  return range.end;
}
