// Exact running totals of decimals, each rounded once.
#pragma once

#include "kernels/running_scan.h"

constexpr size_t kMostScannedWords = 4;
static_assert(sizeof(ScanTotal) == kMostScannedWords * sizeof(uint32_t));

// Writes the rows' units, with 0 for nulls.
inline void readUnits(const Column& column, size_t row, size_t count, const Word* validity, ScanTotal* units) {
  for (size_t done = 0, taken; done < count; done += taken) {
    const Piece& piece = *pieceAt(column, row + done);
    const size_t words = piece.decimals.words;
    const uint32_t* const rows = static_cast<const uint32_t*>(piece.values) + (row + done - piece.start) * words;
    taken = std::min(count - done, piece.end() - (row + done));
    if (words == kMostScannedWords) {
      std::memcpy(units + done, rows, taken * sizeof(ScanTotal));
    } else {
      for (size_t i = 0; i < taken; ++i)
        units[done + i] = words == 1 ? load<int32_t>(rows + i) : load<int64_t>(rows + 2 * i);
    }
  }
  for (size_t w = 0; validity && w < wordsFor(count); ++w)
    for (Word absent = ~validity[w]; absent; absent &= absent - 1) units[w * kWordBits + __builtin_ctzll(absent)] = 0;
}

// Returns the row at which it stopped: the end, or the start of a tile in which the total passes 128 bits. `total` is
// that of the rows before it. The values are stored decimals of up to 128 bits.
inline size_t decimalScan(const Scan& scan, Range range, ScanTotal& total) {
  using Totals = Units<kMostScannedWords>;
  const Column& column = *scan.values.columns;
  Reader reader(scan.values);
  HeadReader headReader(scan);
  ScanTotal units[kTileLength];
  alignas(64) double scratch[kTileLength];
  Word headBits[kTileWords];
  size_t row = range.start;
  for (size_t count; row < range.end; row += count) {
    count = std::min(kTileLength, range.end - row);
    const Word* const heads = headReader.read(row, count, headBits) ? headBits : nullptr;
    const Word* const validity = reader.validity(row, count);
    readUnits(column, row, count, validity, units);
    ScanTotal running = total;
    bool overflows = false;
    for (size_t i = 0; i < count; ++i) {
      const ScanTotal before = heads && isSet(heads, i) ? 0 : running;
      overflows |= __builtin_add_overflow(before, units[i], &running);
      units[i] = scan.exclusive ? before : running;
    }
    if (overflows) break;
    total = running;
    double* const results = scanTarget(scan.to, row, scratch);
    Totals::round(reinterpret_cast<const uint32_t*>(units), count, column.pieces->decimals.scale, results);
    storeScanned(scan, results, validity, row, count);
  }
  if (scan.to.streaming) endStreaming();
  return row;
}
