// The number of rows that are not null.
#pragma once

#include "kernels/tree.h"

inline size_t count(const Source& source, Range range) {
  const auto subtree = [&](Range part) {
    Reader reader(source);
    size_t present = 0;
    for (size_t row = part.start; row < part.end; row += kTileLength) {
      const size_t length = std::min(kTileLength, part.end - row);
      const Word* validity = reader.validity(row, length);
      present += validity ? countBits(validity, length) : length;
    }
    return present;
  };
  // A bitmap alone is read too fast for threads to pay, until it is long.
  const size_t cost = source.isFormula() ? source.cost() : range.length() >= size_t{1} << 19;
  return reduceInParallel(range, cost, SplitAtTile(), subtree, Add());
}
