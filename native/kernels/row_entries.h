// The entries that stand for rows in a diff: see lib/kernels/js/row-entries.ts.
#pragma once

#include "kernels/text_bytes.h"

struct RowEntry {
  uint32_t key[2];
  uint32_t hash[2];
  uint32_t row;
};

constexpr uint32_t kSharedEntry = 2147483648;

// Some rows of a batch. Each of their words has a plane, and the planes are `stride` apart.
struct RowWords {
  const uint32_t* keys;
  const uint32_t* hashes;
  size_t stride;
  size_t rows;

  SAMEBITS_INLINE RowEntry at(size_t row, uint32_t number) const {
    return {{keys[row], keys[stride + row]}, {hashes[row], hashes[stride + row]}, number};
  }
};

inline void writeEntries(RowWords words, RowEntry* entries, uint32_t first) {
  RowTasks(words.rows, 10).run([&](size_t, Range range) {
    for (size_t row = range.start; row < range.end; ++row) entries[row] = words.at(row, first + row);
  });
}

inline size_t shareEntries(RowWords words, RowEntry* entries) {
  for (size_t row = 0; row < words.rows; ++row) {
    const RowEntry own = words.at(row, 0);
    RowEntry& entry = entries[row];
    const uint32_t inKey = (own.key[0] ^ entry.key[0]) | (own.key[1] ^ entry.key[1]);
    if ((inKey | (own.hash[0] ^ entry.hash[0]) | (own.hash[1] ^ entry.hash[1])) != 0) return row;
    entry.row |= kSharedEntry;
  }
  return words.rows;
}
