// The fast lane of lib/audit/tables/cell.ts: gives each plain cell its block, and declines the others.
#pragma once

#include "kernels/cell_digests.h"
#include "kernels/cell_spellings.h"
#include "kernels/shortest_decimal.h"

class CellBlocks {
 public:
  // `name` is that of a column of which only the hashes are wanted.
  CellBlocks(const CellColumn& column, const HashBlock* name) : column_(column) {
    constexpr size_t kRowsThatRepayAnEntry = 4;
    if (column.form == CellForm::Text && column.picks && column.entries * kRowsThatRepayAnEntry <= column.rows) {
      readDictionary(name);
      givesHashes_ = name != nullptr;
    }
  }

  // In place of blocks, since a dictionary's entries are hashed only once.
  bool givesHashes() const { return givesHashes_; }

  // Fills a tile from row `first` on. Gives how its numbers are written, if they are text.
  NumberCensus read(size_t first, CellTile& tile) const {
    if (column_.form == CellForm::Spelling) return CellSpellings(column_, first, tile).read();
    if (!entryBlocks_.empty()) {
      readPicked(first, tile);
    } else if (!column_.isInOrder({first, first + tile.rows}) || !readAtOnce(first, tile)) {
      readEach(first, {0, tile.rows}, tile);
    }
    column_.setNulls(first, tile);
    return {};
  }

 private:
  static constexpr int64_t kSecondsADay = 86400;

  // One more entry stands for all the picks that lie outside.
  void readDictionary(const HashBlock* name) {
    CellTile tile;
    for (size_t at = 0; at <= column_.entries; ++at) {
      tile.setKind(0, at < column_.entries ? text(0, at, tile) : CellKind::Declined);
      entryBlocks_.push_back(name ? hashOfCell(tile, 0, *name) : tile.at(0));
      entryKinds_.push_back(tile.kinds[0]);
    }
  }

  __attribute__((noinline)) void readPicked(size_t first, CellTile& tile) const {
    const uint32_t* const picks = column_.picks + first;
    const HashBlock* const blocks = entryBlocks_.data();
    const uint8_t* const kinds = entryKinds_.data();
    const size_t rows = tile.rows, outside = column_.entries;
    HashBlock picked[CellTile::kRows];
    for (size_t row = 0; row < rows; ++row) {
      const size_t at = std::min<size_t>(picks[row], outside);
      picked[row] = blocks[at];
      tile.kinds[row] = kinds[at];
    }
    for (size_t row = 0; row < rows; ++row) tile.set(row, picked[row]);
  }

  // The common columns, in loops that vectorize.
  __attribute__((noinline)) bool readAtOnce(size_t first, CellTile& tile) const {
    if (column_.scale != 0) return false;
    switch (column_.form) {
      case CellForm::Text:
        return !column_.nullsComeFirst && readTexts(first, tile);
      case CellForm::Float64:
        return readFloats(first, tile);
      case CellForm::Int32:
        return readWholeNumbers<int32_t>(first, CellKind::Number, 1, tile);
      case CellForm::Int64:
        return readWholeNumbers<int64_t>(first, CellKind::Number, 1, tile);
      case CellForm::Days:
        return readWholeNumbers<int32_t>(first, CellKind::Time, kSecondsADay, tile);
      default:
        return false;
    }
  }

  // Those that fit one block are hashed together.
  SAMEBITS_INLINE bool readTexts(size_t first, CellTile& tile) const {
    const TextEntries texts = column_.texts();
    const size_t rows = tile.rows;
    HashBlock padded[CellTile::kRows];
    uint16_t others[CellTile::kRows];
    size_t otherCount = 0;
    for (size_t row = 0; row < rows; ++row) {
      const Span cell = texts.content(first + row);
      const bool fits = cell.size() - 1 < sizeof(HashBlock) - 1;
      padded[row] = fits ? paddedBlock(cell, texts.text + texts.size) : HashBlock{};
      if (!fits) others[otherCount++] = row;
    }
    for (size_t row = 0; row < rows; ++row) tile.set(row, hashOfBlock(padded[row]));
    std::fill_n(tile.kinds, rows, static_cast<uint8_t>(CellKind::Text));
    for (size_t i = 0; i < otherCount; ++i) tile.setKind(others[i], text(others[i], first + others[i], tile));
    return true;
  }

  SAMEBITS_INLINE bool readFloats(size_t first, CellTile& tile) const {
    size_t start = 0;
    for (; start + kWordBits <= tile.rows; start += kWordBits) {
      Word left = readDoubles(column_.bytes.start + (first + start) * sizeof(double), start, tile);
      for (; left != 0; left &= left - 1) {
        const size_t row = start + __builtin_ctzll(left);
        tile.setKind(row, floating(row, entry<double>(first + row), tile));
      }
    }
    readEach(first, {start, tile.rows}, tile);
    return true;
  }

  // Gives false if one needs all 64 bits.
  template <class T>
  SAMEBITS_INLINE bool readWholeNumbers(size_t first, CellKind kind, int64_t factor, CellTile& tile) const {
    const uint8_t* const from = column_.bytes.start + first * sizeof(T);
    const size_t rows = tile.rows;
    int64_t least = 0;
    SAMEBITS_INDEPENDENT_ROWS
    for (size_t row = 0; row < rows; ++row) {
      const int64_t units = load<T>(from + row * sizeof(T)) * factor;
      tile.put(row, kind, units, 0);
      if constexpr (sizeof(T) == sizeof units) least = std::min(least, units);
    }
    std::fill_n(tile.kinds, rows, static_cast<uint8_t>(kind));
    return least != INT64_MIN;
  }

  __attribute__((noinline)) void readEach(size_t first, Range range, CellTile& tile) const {
    const int scale = column_.scale;
#define SAMEBITS_EACH(kind) \
  return column_.each(      \
      first, range, tile, [&](size_t row, size_t at) __attribute__((always_inline)) { return kind; })
    switch (column_.form) {
      case CellForm::Text:
      case CellForm::Spelling:
        SAMEBITS_EACH(text(row, at, tile));
      case CellForm::Float64:
        SAMEBITS_EACH(floating(row, entry<double>(at), tile));
      case CellForm::Float32:
        SAMEBITS_EACH(floating(row, entry<float>(at), tile));
      case CellForm::Int32:
        SAMEBITS_EACH(tile.integer(row, entry<int32_t>(at), scale));
      case CellForm::Int64:
        SAMEBITS_EACH(tile.integer(row, entry<int64_t>(at), scale));
      case CellForm::Uint64:
        SAMEBITS_EACH(tile.number(row, false, entry<uint64_t>(at), 0));
      case CellForm::Int128:
        SAMEBITS_EACH(wide(row, entry<int64_t>(2 * at), entry<int64_t>(2 * at + 1), tile));
      case CellForm::Days:
        SAMEBITS_EACH(tile.time(row, entry<int32_t>(at) * kSecondsADay, 0));
      case CellForm::Ticks:
        SAMEBITS_EACH(tile.time(row, entry<int64_t>(at), scale));
      case CellForm::Bits:
        SAMEBITS_EACH(tile.put(row, CellKind::Boolean, column_.bytes.start[at / 8] >> at % 8 & 1, 0));
    }
#undef SAMEBITS_EACH
  }

  template <class T>
  SAMEBITS_INLINE T entry(size_t at) const {
    return load<T>(column_.bytes.start + at * sizeof(T));
  }

  SAMEBITS_INLINE CellKind wide(size_t row, int64_t low, int64_t high, CellTile& tile) const {
    return high == low >> 63 ? tile.integer(row, low, column_.scale) : CellKind::Declined;
  }

  template <class Float>
  SAMEBITS_INLINE CellKind floating(size_t row, Float x, CellTile& tile) const {
    if (x == 0) return tile.number(row, false, 0, 0);
    const ShortDecimal decimal = shortestDecimal(std::fabs(x), powers_);
    if (decimal.units != 0) return tile.number(row, x < 0, decimal.units, decimal.scale);
    if (x == x) return CellKind::Declined;
    static constexpr uint8_t kNotANumber[sizeof(HashBlock)] = "NaN";
    return tile.text(row, {kNotANumber, kNotANumber + 3}, std::end(kNotANumber));
  }

  SAMEBITS_INLINE CellKind text(size_t row, size_t at, CellTile& tile) const {
    const Span cell = column_.texts().content(at);
    if (cell.size() == 0) return CellKind::Empty;
    if (column_.nullsComeFirst && isNullCell(cell, column_.nulls)) return CellKind::Null;
    return tile.text(row, cell, column_.bytes.end);
  }

  const CellColumn& column_;
  const PowersOfFive& powers_ = PowersOfFive::table();
  // Of a dictionary that is short beside its rows.
  std::vector<HashBlock> entryBlocks_;
  std::vector<uint8_t> entryKinds_;
  bool givesHashes_ = false;
};
