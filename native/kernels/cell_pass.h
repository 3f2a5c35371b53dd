// One pass over a batch of a column, a tile at a time: its cells are read, counted, totalled and hashed.
#pragma once

#include "kernels/cell_blocks.h"
#include "kernels/cell_digests.h"
#include "kernels/cell_totals.h"

// See CellTargets in lib/kernels/native/cells.ts. What is not wanted is null.
struct CellTargets {
  uint8_t* kinds;
  BlockPlanes blocks = {};
  int64_t* units = nullptr;
  int16_t* scales = nullptr;
  // Up to two. The cells are hashed if there are any.
  std::vector<BlockPlanes> rowSums;
  HashBlock name = {};
  // That of row 0 in the table, if the order of the rows is of interest.
  std::optional<uint32_t> position;
};

struct CellSums {
  NumberCensus numbers;
  size_t nulls = 0, empties = 0, declined = 0, numberCount = 0;
  CellTotals totals;
  HashBlock values = {}, order = {};

  void add(const CellSums& other) {
    numbers.add(other.numbers);
    nulls += other.nulls, empties += other.empties, declined += other.declined, numberCount += other.numberCount;
    totals.add(other.totals);
    values += other.values, order += other.order;
  }
};

// Also makes room in the census for these numbers.
inline void keepNumbers(const CellTile& tile, int64_t* units, int16_t* scales, NumberCensus& census) {
  constexpr int kLog10Of2 = 1233, kLogBits = 12;
  const size_t rows = tile.rows;
  int largestScale = census.scale, wholeDigits = census.wholeDigits;
  SAMEBITS_INDEPENDENT_ROWS
  for (size_t row = 0; row < rows; ++row) {
    const uint32_t mask = tile.numberMask(row), low = tile.words[0][row] & mask, high = tile.words[1][row] & mask;
    const int scale = tile.words[2][row] & mask;
    units[row] = uint64_t{high} << 32 | low;
    scales[row] = scale;
    // Rounding to a float never lowers an exponent, and converts in packets where counting zeros does not.
    const uint32_t sign = static_cast<int32_t>(high) >> 31;
    const float size = static_cast<int32_t>(high ^ sign) * 0x1p32f + static_cast<int32_t>((low ^ sign) >> 1) * 2.0f + 2;
    const int bits = (bitCast<int32_t>(size) >> 23) - 126;
    largestScale = std::max(largestScale, scale);
    wholeDigits = std::max(wholeDigits, (bits * kLog10Of2 >> kLogBits) + 1 - scale);
  }
  census.scale = largestScale, census.wholeDigits = wholeDigits;
}

// The tile starts at row `first`.
inline void takeTile(CellTile& tile, bool isHashed, size_t first, const CellTargets& to, CellSums& sums) {
  const size_t numbers = tile.count(CellKind::Number);
  sums.numberCount += numbers;
  sums.nulls += tile.count(CellKind::Null);
  sums.empties += tile.count(CellKind::Empty);
  sums.declined += tile.count(CellKind::Declined);
  std::copy_n(tile.kinds, tile.rows, to.kinds + first);
  for (size_t w = 0; to.blocks.words && w < 4; ++w) std::copy_n(tile.words[w], tile.rows, to.blocks.plane(w) + first);
  if (to.units) {
    keepNumbers(tile, to.units + first, to.scales + first, sums.numbers);
  } else if (numbers > 0) {
    sums.totals.add(tile);
  }
  if (to.rowSums.empty()) return;
  (isHashed ? addHashes<true> : addHashes<false>)(tile, to.name, to.rowSums[0], first, sums.values);
  if (to.position) addWithPositions(tile, *to.position + first, sums.order);
  if (to.rowSums.size() > 1) addToRows(tile, to.rowSums[1], first);
}

inline CellSums readColumnCells(const CellColumn& column, const CellTargets& to) {
  const CellBlocks blocks(column, to.rowSums.empty() || to.blocks.words ? nullptr : &to.name);
  const RowTasks tasks(column.rows, 50);
  std::vector<CellSums> parts(tasks.count());
  tasks.run([&](size_t task, Range range) {
    CellTile tile;
    CellSums sums;
    for (size_t first = range.start; first < range.end; first += CellTile::kRows) {
      tile.rows = std::min(CellTile::kRows, range.end - first);
      sums.numbers.add(blocks.read(first, tile));
      takeTile(tile, blocks.givesHashes(), first, to, sums);
    }
    parts[task] = std::move(sums);
  });
  CellSums sums;
  for (const CellSums& part : parts) sums.add(part);
  return sums;
}
