// The rows of a tile by group, for when the groups are few.
#pragma once

#include "kernels/gather.h"

// Lists the set bits of word `w` of a tile, and gives the list's end. It may write eight rows past that.
SAMEBITS_INLINE uint16_t* listRows(Word word, size_t w, uint16_t* to) {
  using Rows = Vector<uint16_t, 8>;
  Rows first = Rows{} + static_cast<uint16_t>(w * kWordBits);
  SAMEBITS_UNROLL
  for (size_t bit = 0; bit < kWordBits; bit += 8, first += 8) {
    const uint8_t byte = word >> bit;
    store(to, load<Rows>(kPacking<uint16_t, 8, 1>.rows[byte]) + first);
    to += __builtin_popcount(byte);
  }
  return to;
}

// Each group's rows as bits. `ids` fill whole words, and rows whose id is `groups` are in none.
class GroupMasks {
 public:
  // Each group takes a pass over the ids, and an addition for every packet of terms.
  static constexpr size_t kMostGroups = 16;

  static bool pays(size_t groups, size_t) { return groups <= kMostGroups; }

  __attribute__((noinline)) void take(const uint32_t* ids, size_t count, size_t groups) {
    SAMEBITS_ASSERT(groups <= kMostGroups);
    alignas(64) uint8_t bytes[kTileLength];
    convert(ids, 1, wordsFor(count) * kWordBits, bytes);
    for (size_t group = 0; group < groups; ++group) {
      size_t length = 0;
      for (size_t w = 0; w < wordsFor(count); ++w) {
        alignas(64) uint8_t differences[kWordBits];
        for (size_t i = 0; i < kWordBits; ++i) differences[i] = bytes[w * kWordBits + i] ^ static_cast<uint8_t>(group);
        const Word word = ~nonZeroBytes(differences);
        words_[group][w] = word;
        length += __builtin_popcountll(word);
      }
      lengths_[group] = length;
    }
  }

  size_t lengthOf(size_t group) const { return lengths_[group]; }
  const Word* wordsOf(size_t group) const { return words_[group]; }

 private:
  Word words_[kMostGroups][wordsFor(kTileLength)];
  size_t lengths_[kMostGroups];
};

// The same as lists. A packet's worth of zeros follows each.
class GroupLists {
 public:
  static bool pays(size_t groups, size_t pairs) { return groups <= std::min(kMostGroups, pairs * kGroupsWorthAPair); }

  __attribute__((noinline)) void take(const uint32_t* ids, size_t count, size_t groups) {
    SAMEBITS_ASSERT(groups <= kMostGroups);
    masks_.take(ids, count, groups);
    uint16_t* end = rows_;
    for (size_t group = 0; group < groups; ++group) {
      starts_[group] = end;
      for (size_t w = 0; w < wordsFor(count); ++w) end = listRows(masks_.wordsOf(group)[w], w, end);
      end = std::fill_n(end, kPadding, 0);
    }
  }

  size_t lengthOf(size_t group) const { return masks_.lengthOf(group); }
  const uint16_t* rowsOf(size_t group) const { return starts_[group]; }

 private:
  static constexpr size_t kMostGroups = 8;
  // Listing the rows of so many groups takes as long as adding a pair of each row to its cell.
  static constexpr size_t kGroupsWorthAPair = 3;
  static constexpr size_t kPadding = 8;
  static_assert(kWidth<double> <= kPadding);

  GroupMasks masks_;
  const uint16_t* starts_[kMostGroups];
  uint16_t rows_[kTileLength + kMostGroups * kPadding];
};

// Only AVX-512 adds under a mask at no further cost.
constexpr bool kAddsUnderMasks = kRegisterBytes == 64;
using RowsByGroup = std::conditional_t<kAddsUnderMasks, GroupMasks, GroupLists>;
