// One batch of a column, as its format stores it.
#pragma once

#include "kernels/cell_tile.h"

enum class CellForm { Text, Spelling, Float64, Float32, Int32, Int64, Uint64, Int128, Days, Ticks, Bits, Last = Bits };

// A column's entries of text.
struct TextEntries {
  const uint8_t* text;
  size_t size;
  const uint32_t* offsets;

  // One that lies outside the bytes is empty, and an empty one lies at their start.
  SAMEBITS_INLINE Span content(size_t at) const {
    const size_t start = offsets[at], end = offsets[at + 1];
    if (start >= end || end > size) return {text, text};
    return {text + start, text + end};
  }

  SAMEBITS_INLINE Span written(size_t at) const { return content(at); }
};

struct CellColumn {
  size_t rows;
  CellForm form;
  size_t entries;
  Span bytes;
  const uint32_t* offsets;
  // The entry of each row. Without them, row i has entry i.
  const uint32_t* picks;
  const uint8_t* validity;
  // Of integers, and of ticks in seconds.
  int scale;
  uint8_t mark;
  std::vector<Span> nulls;
  // Whether a null may look like a value.
  bool nullsComeFirst;

  SAMEBITS_INLINE TextEntries texts() const { return {bytes.start, bytes.size(), offsets}; }

  // Whether each of the rows has the entry of its own number.
  bool isInOrder(Range range) const { return !picks && range.end <= entries; }

  // Sets the kinds of some rows of a tile that starts at row `first`. read(row of the tile, entry) gives one.
  template <class Read>
  SAMEBITS_INLINE void each(size_t first, Range range, CellTile& tile, Read read) const {
    const uint32_t* const ownPicks = picks;
    const uint8_t* const ownValidity = validity;
    const size_t ownEntries = entries;
    for (size_t i = range.start; i < range.end; ++i) {
      const size_t row = first + i, at = ownPicks ? ownPicks[row] : row;
      const bool isNull = ownValidity && !(ownValidity[row / 8] >> row % 8 & 1);
      tile.setKind(i, isNull ? CellKind::Null : at < ownEntries ? read(i, at) : CellKind::Declined);
    }
  }

  // For a tile that was filled without regard to nulls.
  SAMEBITS_INLINE void setNulls(size_t first, CellTile& tile) const {
    for (size_t i = 0; validity && i < tile.rows; i += kWordBits) {
      const size_t count = std::min(kWordBits, tile.rows - i);
      Word present = 0;
      if (count == kWordBits)
        present = load<Word>(validity + (first + i) / 8);
      else
        std::memcpy(&present, validity + (first + i) / 8, (count + 7) / 8);
      for (Word left = ~present & lowBits(count); left != 0; left &= left - 1) {
        tile.setKind(i + __builtin_ctzll(left), CellKind::Null);
      }
    }
  }
};
