// The up-sweep and down-sweep of one tile. A level here is two of the binary tree: each lane takes four nodes.
#pragma once

#include "kernels/gather.h"
#include "targets/scans.h"

using SweepPacket = Vector<double, std::min<size_t>(kWidth<double>, 4)>;
// The nodes that one step of a sweep takes.
constexpr size_t kSweepStep = 4 * kLengthOf<SweepPacket>;
constexpr size_t kSweepLevels = 4;
// The rows under each node that the up-sweep ends with.
constexpr size_t kSweptRows = size_t{1} << 2 * kSweepLevels;

constexpr double scanIdentity(ScanOperator op) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  constexpr double kIdentities[] = {0, 1, kInfinity, -kInfinity};
  return kIdentities[static_cast<size_t>(op)];
}

template <ScanOperator kOperator, class V>
SAMEBITS_INLINE V scanCombine(V left, V right) {
  if constexpr (kOperator == ScanOperator::Add) return left + right;
  if constexpr (kOperator == ScanOperator::Multiply) return left * right;
  if constexpr (kOperator == ScanOperator::Min) return minimum(left, right);
  if constexpr (kOperator == ScanOperator::Max) return maximum(left, right);
}

// The head flags of one step's nodes. kNodes picks among a lane's four, a bit for each.
template <ScanOperator kOperator, bool kSegmented>
struct SweepHeads {
  using V = SweepPacket;
  uint32_t bits;

  SAMEBITS_INLINE SweepHeads(const Word* heads, size_t i)
      : bits(kSegmented ? heads[i / kWordBits] >> i % kWordBits : 0) {}

  template <uint32_t kNodes>
  SAMEBITS_INLINE V choose(V atHead, V elsewhere) const {
    if constexpr (!kSegmented) return elsewhere;
    using Halves = Vector<uint32_t, sizeof(V) / 4>;
    Halves own{};
    SAMEBITS_UNROLL
    for (size_t j = 0; j < kLengthOf<Halves>; ++j) own[j] = kNodes << j / 2 * 4;
    const Halves none = (Halves)((own & bits) == 0);
    return (V)(((Halves)elsewhere & none) | ((Halves)atHead & ~none));
  }

  // `right` is the summary of kNodes.
  template <uint32_t kNodes>
  SAMEBITS_INLINE V join(V left, V right) const {
    return choose<kNodes>(right, scanCombine<kOperator>(left, right));
  }
};

// Bit k is set if any of bits 4k to 4k + 3 is.
SAMEBITS_INLINE uint16_t anyOfFour(Word bits) {
  bits |= bits >> 1;
  bits = (bits | bits >> 2) & 0x1111111111111111;
  bits = (bits | bits >> 3) & 0x0303030303030303;
  bits = (bits | bits >> 6) & 0x000f000f000f000f;
  return bits * 0x0001001001001000 >> 48;
}

// A tile's tree between the two sweeps. Each level's nodes follow those of the one below.
struct SweptTile {
  static constexpr size_t nodesBelow(size_t level) { return (4 * kTileLength - (4 * kTileLength >> 2 * level)) / 3; }
  static constexpr size_t kHeadWords = wordsFor(kTileLength);

  Quads<SweepPacket> quads[(4 * kTileLength - (4 * kTileLength >> 2 * kSweepLevels)) / 3 / kSweepStep];
  // The summaries of the top nodes after the up-sweep, and their prefixes before the down-sweep.
  double top[kTileLength / kSweptRows];
  Word heads[kSweepLevels + 1][kHeadWords];
  bool isSegmented;
  size_t count;

  size_t nodesAt(size_t level) const { return ((count - 1) >> 2 * level) + 1; }
};

template <ScanOperator kOperator, bool kSegmented>
void sweepLevelUp(const double* nodes, const Word* heads, size_t count, Quads<SweepPacket>* kept, double* parents) {
  for (size_t i = 0; i < count; i += kSweepStep) {
    const SweepHeads<kOperator, kSegmented> flags(heads, i);
    const auto [a, b, c, d] = loadQuads<SweepPacket>(nodes + i);
    const SweepPacket ab = flags.template join<0b0010>(a, b), cd = flags.template join<0b1000>(c, d);
    *kept++ = {a, b, c, d};
    store(parents + i / 4, flags.template join<0b1100>(ab, cd));
  }
}

enum class SweepOutput { Prefixes, Exclusive, Inclusive };

template <ScanOperator kOperator, bool kSegmented, SweepOutput kOutput>
void sweepLevelDown(const Quads<SweepPacket>* kept, const Word* heads, size_t count, const double* parents,
                    double* to) {
  using V = SweepPacket;
  for (size_t i = 0; i < count; i += kSweepStep) {
    const SweepHeads<kOperator, kSegmented> flags(heads, i);
    const auto [a, b, c, d] = *kept++;
    Quads<V> y;
    y.a = load<V>(parents + i / 4);
    y.b = flags.template join<0b0001>(y.a, a);
    y.c = flags.template join<0b0011>(y.a, flags.template join<0b0010>(a, b));
    y.d = flags.template join<0b0100>(y.c, c);
    if constexpr (kOutput != SweepOutput::Prefixes) {
      const V identity = splat<V>(scanIdentity(kOperator));
      y = {flags.template choose<0b0001>(identity, y.a), flags.template choose<0b0010>(identity, y.b),
           flags.template choose<0b0100>(identity, y.c), flags.template choose<0b1000>(identity, y.d)};
    }
    if constexpr (kOutput == SweepOutput::Inclusive) {
      y = {scanCombine<kOperator>(y.a, a), scanCombine<kOperator>(y.b, b), scanCombine<kOperator>(y.c, c),
           scanCombine<kOperator>(y.d, d)};
    }
    storeQuads(to + i, y);
  }
}

// One operator's loops, with or without heads.
struct Sweeps {
  using Down = void (*)(const Quads<SweepPacket>*, const Word*, size_t, const double*, double*);

  void (*levelUp)(const double*, const Word*, size_t, Quads<SweepPacket>*, double*);
  Down prefixes, exclusive, inclusive;

  // `values` has whole steps. What follows the tile's rows in them reaches none of its outputs.
  void up(const double* values, SweptTile& tile) const {
    alignas(64) double parents[kTileLength / 4 + kSweepStep];
    for (size_t level = 0; level < kSweepLevels; ++level) {
      const size_t count = tile.nodesAt(level);
      levelUp(level == 0 ? values : parents, tile.heads[level], count,
              tile.quads + SweptTile::nodesBelow(level) / kSweepStep, parents);
      if (tile.count < kTileLength) std::fill_n(parents + tile.nodesAt(level + 1), kSweepStep, 0.0);
      for (size_t w = 0; tile.isSegmented && w < wordsFor(count); ++w) {
        Word& word = tile.heads[level + 1][w / 4];
        word = (w % 4 == 0 ? 0 : word) | Word{anyOfFour(tile.heads[level][w])} << w % 4 * 16;
      }
    }
    std::memcpy(tile.top, parents, sizeof tile.top);
  }

  // Writes whole steps.
  void down(const SweptTile& tile, bool isExclusive, double* to) const {
    alignas(64) double levels[2][kTileLength / 4];
    const double* parents = tile.top;
    for (size_t level = kSweepLevels; level-- > 0; parents = levels[level % 2]) {
      const Down sweep = level > 0 ? prefixes : isExclusive ? exclusive : inclusive;
      sweep(tile.quads + SweptTile::nodesBelow(level) / kSweepStep, tile.heads[level], tile.nodesAt(level), parents,
            level > 0 ? levels[level % 2] : to);
    }
  }
};

template <ScanOperator kOperator, bool kSegmented>
constexpr Sweeps kSweeps = {
    sweepLevelUp<kOperator, kSegmented>, sweepLevelDown<kOperator, kSegmented, SweepOutput::Prefixes>,
    sweepLevelDown<kOperator, kSegmented, kSegmented ? SweepOutput::Exclusive : SweepOutput::Prefixes>,
    sweepLevelDown<kOperator, kSegmented, SweepOutput::Inclusive>};
