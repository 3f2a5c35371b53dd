// The exact total of the products of 128-bit units. Rows are cut into digits so short that doubles multiply them, and
// add up the products of each weight, without error.
#pragma once

#include "kernels/exact.h"
#include "kernels/packet_shuffles.h"

constexpr size_t kMultipliedWords = 4;

// The digits of a packet of rows, each at its weight. The last has the sign, and two more bits.
struct UnitDigits {
  using P = Packet<double>;
  using Bits = Vector<uint64_t, kWidth<double>>;
  static constexpr size_t kCount = 6, kBits = 21;
  // A packet adds at most 2^45 to a lane, in units of its weight.
  static constexpr size_t kMostRows = std::min(kTileLength, 256 * kWidth<double>);

  SAMEBITS_INLINE explicit UnitDigits(const uint32_t* rows) {
    const PacketPair<P> halves = tradeLanes(load<P>(rows), load<P>(rows + 2 * kWidth<double>));
    const Bits low = (Bits)halves.first, high = (Bits)halves.second;
    SAMEBITS_UNROLL
    for (size_t k = 0; k < kCount; ++k) {
      const size_t place = k * kBits;
      Bits bits = (place < 64 ? low : high) >> place % 64;
      if (place < 64 && place + kBits > 64) bits |= high << (64 - place);
      if (k + 1 < kCount) bits &= lowBits(kBits);
      const uint64_t sign = k + 1 < kCount ? 0 : uint64_t{1} << (127 - place);
      const uint64_t origin = bitCast<uint64_t>(twoToThe(52 + place)) | sign;
      at[k] = (P)(bits ^ origin) - bitCast<double>(origin);
    }
  }

  P at[kCount];
};

// Zeros follow the rows, up to a whole packet.
template <bool kIsSquare>
void addUnitProducts(WideTotal& total, const uint32_t* x, const uint32_t* y, size_t count) {
  using P = Packet<double>;
  constexpr size_t kWeights = 2 * UnitDigits::kCount - 1;
  P sums[kWeights] = {};
  for (size_t row = 0; row < count; row += kWidth<double>) {
    const UnitDigits a(x + row * kMultipliedWords), b((kIsSquare ? x : y) + row * kMultipliedWords);
    SAMEBITS_UNROLL
    for (size_t i = 0; i < UnitDigits::kCount; ++i) {
      SAMEBITS_UNROLL
      for (size_t j = 0; j < UnitDigits::kCount; ++j) {
        if (kIsSquare && j < i) continue;
        sums[i + j] = multiplyAdd(kIsSquare && j > i ? 2 * a.at[i] : a.at[i], b.at[j], sums[i + j]);
      }
    }
  }
  double lanes[kWeights * kWidth<double>];
  SAMEBITS_UNROLL
  for (size_t k = 0; k < kWeights; ++k) store(lanes + k * kWidth<double>, sums[k]);
  for (const double lane : lanes) deposit(total, lane);
}

// Reads some rows of one piece, and copies them if any is null or they fill no whole packets.
class UnitBlock {
 public:
  const uint32_t* units;
  Word present[kTileWords];

  void read(const Column& column, size_t row, size_t count) {
    const Piece& piece = *pieceAt(column, row);
    units = static_cast<const uint32_t*>(piece.values) + (row - piece.start) * kMultipliedWords;
    appendBits(present, 0, piece.validity, piece.validityOffset + (row - piece.start), count);
    if (!piece.validity && count % kWidth<double> == 0) return;
    std::copy_n(units, count * kMultipliedWords, copy_);
    units = copy_;
    for (size_t w = 0; w < wordsFor(count); ++w)
      for (Word absent = ~present[w]; absent; absent &= absent - 1)
        std::fill_n(copy_ + (w * kWordBits + __builtin_ctzll(absent)) * kMultipliedWords, kMultipliedWords, 0);
  }

 private:
  alignas(64) uint32_t copy_[UnitDigits::kMostRows * kMultipliedWords];
};

// Without y, of the squares of x. A row that is null in either is left out.
inline WideTotal decimalProducts(const Column& x, const Column* y, Range range) {
  return totalInParallel(range, /*cost=*/8, [&](Range part) {
    WideTotal total;
    UnitBlock a, b;
    for (size_t row = part.start, count; row < part.end; row += count) {
      const size_t end = std::min({part.end, pieceAt(x, row)->end(), pieceAt(y ? *y : x, row)->end()});
      count = std::min(UnitDigits::kMostRows, end - row);
      a.read(x, row, count);
      if (y) {
        b.read(*y, row, count);
        for (size_t w = 0; w < wordsFor(count); ++w) a.present[w] &= b.present[w];
        addUnitProducts</*kIsSquare=*/false>(total, a.units, b.units, count);
      } else {
        addUnitProducts</*kIsSquare=*/true>(total, a.units, nullptr, count);
      }
      total.count += countBits(a.present, count);
    }
    return total;
  });
}
