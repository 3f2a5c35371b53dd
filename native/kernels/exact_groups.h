// Group sums without rounding. Two doubles hold most totals, and the digits that they cannot hold are spilled.
#pragma once

#include "kernels/tree.h"

// a + b − sum, by Knuth's method. It is not finite if a step overflows.
SAMEBITS_INLINE double sumError(double a, double b, double sum) {
  const double taken = sum - a;
  return (a - (sum - taken)) + (b - taken);
}

// Returns what is left of the value: nearly always 0.
SAMEBITS_INLINE double addToGroup(GroupTotal& total, double value) {
  const double high = total.high + value;
  const double error = sumError(total.high, value, high);
  const double low = total.low + error;
  const double left = sumError(total.low, error, low);
  if (__builtin_expect(left != 0, false) && !std::isfinite(left)) return value;
  total.high = high;
  total.low = low;
  return left;
}

inline GroupProgress exactGroupSums(const Source& x, const Source& ids, Range range, GroupTotals& into) {
  Reader valueReader(x), idReader(ids);
  GroupTotal* const totals = into.totals;
  const size_t groups = into.groups;
  for (size_t row = range.start; row < range.end; row += kTileLength) {
    const size_t count = std::min(range.end - row, kTileLength);
    if (into.spillCount + count > into.spillCapacity) return {row, false};
    const Tile<double> tile = valueReader.read<double>(row, count);
    const int64_t* groupOf = idReader.read<int64_t>(row, count).values;
    for (size_t i = 0; i < count; ++i) {
      const size_t group = __atomic_load_n(groupOf + i, __ATOMIC_RELAXED);
      if (group >= groups) return {row + i, true};
      if (tile.validity && !isSet(tile.validity, i)) continue;
      totals[group].count += 1;
      const double left = addToGroup(totals[group], tile.values[i]);
      if (left != 0) into.spills[into.spillCount++] = {static_cast<double>(group), left};
    }
  }
  return {range.end, false};
}
