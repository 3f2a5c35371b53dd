// The calls that hash cells and rows, for records and diffs.
#pragma once

#include "calls/text.h"
#include "kernels/cell_pass.h"
#include "kernels/row_pairs.h"

constexpr size_t kMostHashedRows = 2147483647;

inline BlockPlanes blockPlanes(Call& call, size_t rows) { return {call.array<uint32_t>(4 * rows), rows}; }

inline size_t bytesOfEntries(CellForm form, size_t entries) {
  switch (form) {
    case CellForm::Text:
    case CellForm::Spelling:
      return 0;
    case CellForm::Bits:
      return (entries + 7) / 8;
    case CellForm::Float32:
    case CellForm::Int32:
    case CellForm::Days:
      return 4 * entries;
    case CellForm::Int128:
      return 16 * entries;
    default:
      return 8 * entries;
  }
}

constexpr size_t kLargestCellScale = 1000;

inline CellColumn cellColumn(Call& call) {
  CellColumn column;
  column.rows = call.integer(1, kMostHashedRows);
  column.form = call.choice<CellForm>();
  column.entries = call.size(kMostHashedRows);
  column.bytes = wordList(call);
  call.require(column.bytes.size() >= bytesOfEntries(column.form, column.entries), "a value for each entry");
  column.offsets = column.form <= CellForm::Spelling ? call.array<uint32_t>(column.entries + 1) : nullptr;
  column.picks = call.flag() ? call.array<uint32_t>(column.rows) : nullptr;
  column.validity = call.flag() ? call.array<uint8_t>((column.rows + 7) / 8) : nullptr;
  column.scale = call.size(kLargestCellScale);
  column.mark = character(call);
  column.nulls = wordsOf(wordList(call));
  column.nullsComeFirst = call.flag();
  return column;
}

inline void addToSum(uint32_t* sum, HashBlock block) {
  block += load<HashBlock>(sum);
  store(sum, block);
}

inline double readColumnCells(Call& call) {
  constexpr size_t kMostRowSums = 2;
  const CellColumn column = cellColumn(call);
  const size_t rows = column.rows;
  CellTargets to;
  to.kinds = call.array<uint8_t>(rows);
  int64_t* const totals = call.array<int64_t>(2 * (kLargestCellScale + 1));
  if (call.flag()) to.blocks = blockPlanes(call, rows);
  if (call.flag()) to.units = call.array<int64_t>(rows), to.scales = call.array<int16_t>(rows);
  uint32_t *values = nullptr, *order = nullptr;
  if (call.flag()) {
    for (size_t count = call.integer(1, kMostRowSums); count > 0; --count)
      to.rowSums.push_back(blockPlanes(call, rows));
    to.name = load<HashBlock>(call.array<uint32_t>(4));
    values = call.array<uint32_t>(4);
    if (call.flag()) order = call.array<uint32_t>(4), to.position = call.size();
  }
  const CellSums sums = readColumnCells(column, to);
  if (values) addToSum(values, sums.values);
  if (order) addToSum(order, sums.order);
  const std::vector<WordSums>& byScale = sums.totals.byScale();
  call.require(byScale.size() <= kLargestCellScale + 1, "room for the totals");
  for (size_t scale = 0; scale < byScale.size(); ++scale) store(totals + 2 * scale, byScale[scale]);
  reportNumbers(call, sums.numbers);
  call.setResult(0, sums.nulls);
  call.setResult(7, sums.empties);
  call.setResult(8, sums.numberCount);
  call.setResult(9, byScale.size());
  return sums.declined;
}

inline double digestRows(Call& call) {
  const BlockPlanes rowSums = blockPlanes(call, call.integer(1, kMostHashedRows));
  uint32_t* const sum = call.array<uint32_t>(4);
  addToSum(sum, digestRows(rowSums));
  return 0;
}

constexpr size_t kPageRows = 1 << 16;

inline RowEntry* rowEntries(Call& call, size_t count) {
  return reinterpret_cast<RowEntry*>(call.array<uint32_t>(count * (sizeof(RowEntry) / sizeof(uint32_t))));
}

// Some rows of a batch, and as many entries of a page.
inline std::pair<RowWords, RowEntry*> entryRun(Call& call) {
  const size_t length = call.size(kMostHashedRows), start = call.size(length), rows = call.size(length - start);
  const uint32_t* const keys = call.array<uint32_t>(2 * length);
  const uint32_t* const hashes = call.array<uint32_t>(2 * length);
  const size_t entry = call.size(kPageRows);
  return {{keys + start, hashes + start, length, rows}, rowEntries(call, entry + rows) + entry};
}

inline double writeEntries(Call& call) {
  const auto [words, entries] = entryRun(call);
  writeEntries(words, entries, call.size(kMostHashedRows));
  return 0;
}

inline double shareEntries(Call& call) {
  const auto [words, entries] = entryRun(call);
  return shareEntries(words, entries);
}

inline double pairRows(Call& call) {
  const bool hasKeys = call.flag();
  const size_t shiftCount = call.size(kMostHashedRows);
  const RowShifts shifts = {call.array<uint32_t>(2 * shiftCount), shiftCount};
  std::array<RowSide, 2> sides;
  for (RowSide& side : sides) {
    side.rows = call.size(kMostHashedRows);
    side.fates = call.array<uint32_t>(side.rows);
    side.repeats = call.array<uint8_t>(side.rows);
    for (size_t entry = 0, entries = call.size(side.rows); entry < entries; entry += kPageRows) {
      const size_t size = std::min(kPageRows, entries - entry);
      side.pages.push_back({rowEntries(call, size), size, {}});
    }
  }
  RowPairer(sides, shifts, hasKeys).run();
  return 0;
}

constexpr Kernel kCellKernels[] = {
    {"readColumnCells", readColumnCells}, {"digestRows", digestRows}, {"writeEntries", writeEntries},
    {"shareEntries", shareEntries},       {"pairRows", pairRows},
};
