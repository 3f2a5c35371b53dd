// polars' sum: a running sum of the first length mod 128 rows, and a balanced tree over the blocks of 128 that follow.
#pragma once

#include "kernels/reader.h"
#include "kernels/tree.h"

constexpr size_t kStripe = 16;
constexpr size_t kRecursionLimit = 128;

template <class T>
SAMEBITS_INLINE T horizontalSum(Lanes<T, kStripe> v) {
  const Lanes<T, 8> t = v.addHalves();
  const Lanes<T, 4> u = t.addHalves();
  const Lanes<T, 2> pairs = u.addHalves();  // u0 + u2 and u1 + u3
  return pairs[0] + pairs[1];
}

template <class Rows, class T = typename Rows::Element>
SAMEBITS_INLINE T sumBlock128(Rows f) {
  auto vsum = Lanes<T, kStripe>::all(0);
  SAMEBITS_UNROLL
  for (size_t s = 0; s < kRecursionLimit / kStripe; ++s) vsum = vsum + f.template lanes<kStripe>(s * kStripe);
  return horizontalSum(vsum);
}

SAMEBITS_INLINE size_t leftLength(size_t length) { return length / kRecursionLimit / 2 * kRecursionLimit; }

template <class Rows, class T = typename Rows::Element>
T pairwiseSum(Rows f, size_t length) {
  if (length == kRecursionLimit) return sumBlock128(f);
  if (length == 2 * kRecursionLimit) return sumBlock128(f) + sumBlock128(f + kRecursionLimit);
  const size_t left = leftLength(length);
  const T leftSum = pairwiseSum(f, left);
  return leftSum + pairwiseSum(f + left, length - left);
}

template <class T, class Stored>
T sum(const Source& source, Range range) {
  const size_t remainder = range.length() % kRecursionLimit;
  T rest = 0;
  if (remainder > 0) {
    Reader reader(source);
    const Stored* f = reader.readFilled<Stored>(range.start, remainder, 0);
    for (size_t i = 0; i < remainder; ++i) rest += f[i];
  }
  T main = 0;
  if (range.length() > remainder) {
    const auto split = [](Range part) { return part.start + leftLength(part.length()); };
    const auto subtree = [&](Range part) {
      return reduceReads<T, Stored>(source, part, split, [](auto f, size_t length) { return pairwiseSum(f, length); });
    };
    main = reduceInParallel({range.start + remainder, range.end}, source.cost(), split, subtree, Add());
  }
  return main + rest;
}

inline double pairwise(const Source& source, Range range, bool single) {
  if (single) return sum<float, float>(source, range);
  return source.holds(ElementType::Float32) ? sum<double, float>(source, range) : sum<double, double>(source, range);
}
