// Sums and dot products without rounding. Integer addition is associative, so threads may cut the rows anywhere.
#pragma once

#include "kernels/splitter.h"
#include "kernels/tree.h"

template <class Part>
WideTotal totalInParallel(Range range, size_t cost, const Part& part) {
  return reduceInParallel(range, cost, SplitAtTile(), part, [](WideTotal left, const WideTotal& right) {
    mergeWideTotals(left, right);
    return left;
  });
}

inline WideTotal exactSumOfPart(const Source& source, Range range) {
  WideTotal total;
  Splitter splitter(total);
  Reader reader(source);
  alignas(64) double filled[kTileLength];
  for (size_t row = range.start, count; row < range.end; row += count) {
    count = std::min({range.end - row, reader.reach<double>(row), Splitter::kBlock});
    const Tile<double> tile = reader.read<double>(row, count);
    if (tile.validity) fillNulls(tile.values, tile.validity, count, 0.0, filled);
    // A short first block leaves the others aligned.
    const size_t head = elementsToBoundary<Packet<double>>(tile.values);
    if (row == range.start && count == Splitter::kBlock && head > 0) count = head;
    splitter.add(tile.validity ? filled : tile.values, count, !tile.validity && reader.isFar<double>(row));
    total.count += tile.validity ? countBits(tile.validity, count) : count;
  }
  return total;
}

inline WideTotal exactSum(const Source& source, Range range) {
  return totalInParallel(range, 1 + source.cost(), [&](Range part) { return exactSumOfPart(source, part); });
}

// a·b − product, by Dekker's method where nothing fuses. It is not finite if a step overflows.
template <class V>
SAMEBITS_INLINE V productError(V a, V b, V product) {
  if constexpr (kFuses<V>) {
    return multiplyAdd(a, b, -product);
  } else {
    const V aScaled = a * (0x1p27 + 1), bScaled = b * (0x1p27 + 1);
    const V aHigh = aScaled - (aScaled - a), bHigh = bScaled - (bScaled - b);
    const V aLow = a - aHigh, bLow = b - bHigh;
    return aHigh * bHigh - product + aHigh * bLow + aLow * bHigh + aLow * bLow;
  }
}

// Writes each product as a rounded one and its error, and tells whether those are exact. `count` is whole packets.
inline bool expandProducts(const double* x, const double* y, size_t count, double* products, double* errors) {
  using P = Packet<double>;
  constexpr double kLeastSafeProduct = 0x1p-900;
  BitsOf<P> underflowed = {};
  P allErrors = {};
  for (size_t i = 0; i < count; i += kWidth<double>) {
    const P a = inRegister(load<P>(x + i)), b = inRegister(load<P>(y + i));
    const P product = a * b;
    const P error = productError(a, b, product);
    underflowed |= (magnitude(product) < kLeastSafeProduct) & bitsOf(lesser(magnitude(a), magnitude(b)));
    allErrors += error;
    store(products + i, product);
    store(errors + i, error);
  }
  for (size_t j = 0; j < kWidth<double>; ++j)
    if (underflowed[j] != 0) return false;
  return std::isfinite(foldLanes(allErrors, Add()));
}

inline WideTotal exactDotOfPart(const Source& x, const Source& y, Range range) {
  WideTotal total;
  Splitter productSplitter(total), errorSplitter(total);
  Reader xReader(x), yReader(y);
  alignas(64) double products[kTileLength], errors[kTileLength], filled[2][kTileLength];
  for (size_t row = range.start; row < range.end; row += kTileLength) {
    const size_t count = std::min(range.end - row, kTileLength);
    Tile<double> a = xReader.read<double>(row, count);
    Tile<double> b = &x == &y ? a : yReader.read<double>(row, count);
    if (a.validity || b.validity) {
      // Both operands become 0, because the other one may be infinite.
      Word both[kTileWords] = {};
      for (size_t w = 0; w < wordsFor(count); ++w)
        both[w] = (a.validity ? a.validity[w] : ~Word{0}) & (b.validity ? b.validity[w] : ~Word{0});
      fillNulls(a.values, both, count, 0.0, filled[0]);
      fillNulls(b.values, both, count, 0.0, filled[1]);
      a.values = filled[0];
      b.values = filled[1];
    }
    size_t done = count / kWidth<double> * kWidth<double>;
    if (done > 0 && expandProducts(a.values, b.values, done, products, errors)) {
      productSplitter.add(products, done);
      errorSplitter.add(errors, done);
    } else {
      done = 0;
    }
    if (done < count) depositProducts(total, a.values + done, b.values + done, count - done);
  }
  return total;
}

inline WideTotal exactDot(const Source& x, const Source& y, Range range) {
  return totalInParallel(range, 4 + x.cost() + y.cost(), [&](Range part) { return exactDotOfPart(x, y, part); });
}
