// Adding to a GroupTotal. Two doubles hold most totals, and the digits that they cannot hold are spilled.
#pragma once

#include "kernels/packet.h"

// a + b − sum, by Knuth's method. It is not finite if a step overflows.
SAMEBITS_INLINE double sumError(double a, double b, double sum) {
  const double taken = sum - a;
  return (a - (sum - taken)) + (b - taken);
}

// A spill that finds no room is counted all the same, so that the caller can tell.
inline void spill(GroupTotals& into, Spill spilled) {
  if (into.spillCount < into.spillCapacity) into.spills[into.spillCount] = spilled;
  ++into.spillCount;
}

SAMEBITS_INLINE void addToGroup(GroupTotals& into, size_t group, double value) {
  GroupTotal& total = into.totals[group];
  const double high = total.high + value;
  const double error = sumError(total.high, value, high);
  const double low = total.low + error;
  const double left = sumError(total.low, error, low);
  if (__builtin_expect(left != 0, false)) {
    spill(into, {static_cast<double>(group), std::isfinite(left) ? left : value});
    if (!std::isfinite(left)) return;
  }
  total.high = high;
  total.low = low;
}
