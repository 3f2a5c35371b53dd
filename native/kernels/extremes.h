// The least or greatest value and its first row. NaN wins, and −0 ranks below +0.
#pragma once

#include "kernels/tree.h"

struct Extreme {
  double value;
  size_t row;  // the end of the range when no row is present
};

template <bool kGreatest, class T>
SAMEBITS_INLINE bool outranks(T challenger, T holder) {
  if (holder != holder || challenger != challenger) return holder == holder;
  if (challenger == holder) return std::signbit(challenger) != kGreatest && std::signbit(holder) == kGreatest;
  return kGreatest ? challenger > holder : challenger < holder;
}

template <bool kGreatest, class T>
constexpr T kWeakest = kGreatest ? -std::numeric_limits<T>::infinity() : std::numeric_limits<T>::infinity();

constexpr size_t kLocatedStretch = 2 * kTileLength;

// The hardware's minimum loses NaN and the sign of zero, so both are tracked beside it. If the least value is a zero,
// no value is below it and any sign bit belongs to a −0; the greatest mirrors that.
// The extreme's first row is not before the row that it gives. With kLocates that is the start of its group of rows,
// unless it is NaN or ties with the other zero.
template <bool kGreatest, bool kLocates, class Rows, class T = typename Rows::Element>
Extreme extremeOfRows(Rows rows, size_t count) {
  constexpr size_t kGroup = std::max<size_t>(8, std::min<size_t>(32, 4 * kWidth<T>));
  using L = Lanes<T, kGroup>;
  using P = typename L::Part;
  const auto better = [](P a, P b) -> P { return kGreatest ? greater(a, b) : lesser(a, b); };
  const auto signs = [](BitsOf<P> a, BitsOf<P> b) { return kGreatest ? a & b : a | b; };

  P best[2] = {splat<P>(kWeakest<kGreatest, T>), splat<P>(kWeakest<kGreatest, T>)};
  BitsOf<P> sign = bitsOf(best[0]);
  BitsOf<P> unordered{};
  // Each lane's best, and the row at which the group that held it starts.
  P leader = best[0], since{};
  const auto noteLeader = [&](size_t i) __attribute__((always_inline)) {
    if constexpr (kLocates) {
      const P next = better(best[0], best[1]);
      since = greater(since, (P)(bitsOf<P>((P)(next != leader)) & bitsOf(splat<P>(static_cast<int32_t>(i)))));
      leader = next;
    }
  };
  const auto takeGroup = [&](size_t i) __attribute__((always_inline)) {
    if (rows.isFar) prefetchAhead(rows.values + i, kGroup);
    const L group = rows.template lanes<kGroup>(i);
    SAMEBITS_UNROLL
    for (size_t k = 0; k < L::kPackets; k += 2) {
      const P a = inRegister(group.parts[k]), b = inRegister(group.parts[k + 1]);
      best[k / 2 % 2] = better(best[k / 2 % 2], better(a, b));
      sign = signs(sign, signs(bitsOf(a), bitsOf(b)));
      unordered |= bitsOf<P>(eitherNaN(a, b));
    }
    noteLeader(i);
  };
  size_t i = 0;
  if constexpr (std::is_same_v<Rows, DenseRows<T>>) {
    // Taking a row twice does no harm, so whole groups cover both ends and the loads between them are aligned.
    if (count >= kGroup) {
      takeGroup(0);
      i = kGroup - L::kStep + elementsToBoundary<P>(rows.values);
      for (; i + kGroup <= count; i += kGroup) takeGroup(i);
      takeGroup(count - kGroup);
      i = count;
    }
  } else {
    for (; i + kGroup <= count; i += kGroup) takeGroup(i);
  }
  for (; i < count; ++i) {
    const P single = splat<P>(rows[i]);
    best[0] = better(best[0], single);
    sign = signs(sign, bitsOf(single));
    unordered |= bitsOf<P>(eitherNaN(single, single));
    noteLeader(i);
  }
  if (signBits((P)unordered)) return {std::numeric_limits<T>::quiet_NaN(), 0};
  const P merged = better(best[0], best[1]);
  T value = merged[0];
  for (size_t j = 1; j < L::kStep; ++j)
    value = kGreatest ? std::max<T>(value, merged[j]) : std::min<T>(value, merged[j]);
  const P starts = merged == value ? since : splat<P>(kLocatedStretch);
  T start = starts[0];
  for (size_t j = 1; j < L::kStep; ++j) start = std::min<T>(start, starts[j]);
  const size_t row = kLocates ? static_cast<int32_t>(start) : 0;
  if (value != 0) return {value, row};
  const bool negative = kGreatest ? signBits((P)~sign) == 0 : signBits((P)sign) != 0;
  return {negative ? -0.0 : 0.0, row};
}

// The first present row that nothing outranks, given that none outranks `value`.
template <bool kGreatest, class T>
size_t findExtreme(const Source& source, Range range, T value) {
  using P = Packet<T>;
  const bool isNaN = value != value;
  Reader reader(source);
  for (size_t row = range.start; row < range.end; row += kTileLength) {
    const size_t count = std::min(kTileLength, range.end - row);
    const Tile<T> tile = reader.read<T>(row, count);
    for (size_t first = 0; first < count; first += kWordBits) {
      const size_t length = std::min(kWordBits, count - first);
      const Word present = tile.validity ? tile.validity[first / kWordBits] : ~Word{0};
      if (present == 0) continue;
      Word equal = 0;
      isNaN ? bitsWhere(tile.values + first, length, &equal, [](P v) { return v != v; })
            : bitsWhere(tile.values + first, length, &equal, [value](P v) { return v == value; });
      for (equal &= present; equal; equal &= equal - 1) {
        const size_t i = first + __builtin_ctzll(equal);
        if (!outranks<kGreatest>(value, tile.values[i])) return row + i;
      }
    }
  }
  return range.end;
}

template <bool kGreatest, class T>
Extreme extremeOf(const Source& source, Range range, bool locate) {
  const auto first = [](Extreme a, Extreme b) { return outranks<kGreatest>(b.value, a.value) ? b : a; };
  // Until it is located, an extreme's row is where the search for it starts. Searching one of many stretches costs
  // less than tracking the row in all of them.
  const size_t stretch = locate ? kLocatedStretch : range.length();
  const bool tracks = locate && range.length() <= 2 * kLocatedStretch;
  const auto subtree = [&](Range part) {
    Reader reader(source);
    Extreme best = {kWeakest<kGreatest, T>, part.start};
    for (size_t row = part.start, count; row < part.end; row += count) {
      count = std::min({part.end - row, stretch, reader.visitReach<T>(row)});
      const auto reduce = [&](auto rows) {
        return tracks ? extremeOfRows<kGreatest, /*kLocates=*/true>(rows, count)
                      : extremeOfRows<kGreatest, /*kLocates=*/false>(rows, count);
      };
      const Extreme found = reader.visit<T, T>(row, count, kWeakest<kGreatest, T>, reduce);
      best = first(best, {found.value, row + found.row});
    }
    return best;
  };
  Extreme best = reduceInParallel(range, source.cost(), SplitAtTile(), subtree, first);
  // Nulls pass for the weakest value, so only a search tells whether any row is present.
  if (locate || best.value == kWeakest<kGreatest, T>) {
    best.row = findExtreme<kGreatest, T>(source, {best.row, range.end}, best.value);
  }
  return best;
}

template <class T>
Extreme extremeIn(const Source& source, Range range, bool greatest, bool locate) {
  if (greatest) return extremeOf</*kGreatest=*/true, T>(source, range, locate);
  return extremeOf</*kGreatest=*/false, T>(source, range, locate);
}

inline Extreme extreme(const Source& source, Range range, bool greatest, bool locate) {
  if (source.holds(ElementType::Float32)) return extremeIn<float>(source, range, greatest, locate);
  return extremeIn<double>(source, range, greatest, locate);
}
