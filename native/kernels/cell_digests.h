// The sums of hashes that docs/record-format.md defines. Sums do not depend on how rows are shared among threads.
#pragma once

#include "kernels/cell_tile.h"

// Zeros for a cell without a block.
SAMEBITS_INLINE HashBlock hashOfCell(const CellTile& tile, size_t row, HashBlock name) {
  HashBlock cell = tile.at(row);
  cell += name;
  return hashOfBlock(cell) & tile.valueMask(row);
}

// Leaves a tile of hashes, and adds those to `total` and to the sums of the rows from `first` on. A sum that is
// returned or passed by value has its words packed in pairs, which stops Clang from vectorizing its loop.
template <bool kIsHashed>
__attribute__((noinline)) void addHashes(CellTile& tile, HashBlock name, BlockPlanes rowSums, size_t first,
                                         HashBlock& total) {
  HashBlock sum = {};
  SAMEBITS_INDEPENDENT_ROWS
  for (size_t row = 0, rows = tile.rows; row < rows; ++row) {
    const HashBlock hash = kIsHashed ? tile.at(row) : hashOfCell(tile, row, name);
    if (!kIsHashed) tile.set(row, hash);
    HashBlock ofRow = rowSums.at(first + row);
    ofRow += hash;
    rowSums.set(first + row, ofRow);
    sum += hash;
  }
  total += sum;
}

// Of a tile of hashes whose first row has this position in the table.
__attribute__((noinline)) inline void addWithPositions(const CellTile& tile, uint32_t position, HashBlock& total) {
  HashBlock sum = {};
  for (size_t row = 0, rows = tile.rows; row < rows; ++row, ++position) {
    const HashBlock hash = tile.at(row);
    sum += hashOfBlock({hash.a + position, hash.b, hash.c, hash.d}) & tile.valueMask(row);
  }
  total += sum;
}

// Adds a tile of hashes to the sums of the rows from `first` on.
__attribute__((noinline)) inline void addToRows(const CellTile& tile, BlockPlanes sums, size_t first) {
  for (size_t w = 0, rows = tile.rows; w < 4; ++w) {
    uint32_t* const to = sums.plane(w) + first;
    SAMEBITS_INDEPENDENT_ROWS
    for (size_t row = 0; row < rows; ++row) to[row] += tile.words[w][row];
  }
}

// Replaces each row's sum with its hash, and gives the sum of those.
inline HashBlock digestRows(BlockPlanes rowSums) {
  const RowTasks tasks(rowSums.rows, 10);
  std::vector<HashBlock> parts(tasks.count());
  tasks.run([&](size_t task, Range range) {
    const BlockPlanes rows = rowSums;
    HashBlock sum = {};
    SAMEBITS_INDEPENDENT_ROWS
    for (size_t row = range.start; row < range.end; ++row) {
      const HashBlock hash = hashOfBlock(rows.at(row));
      rows.set(row, hash);
      sum += hash;
    }
    parts[task] = sum;
  });
  HashBlock sum = {};
  for (const HashBlock& part : parts) sum += part;
  return sum;
}
