// The up-sweep and down-sweep of one tile. A level here is two of the binary tree: nodes, their pairs, and their fours.
#pragma once

#include "kernels/gather.h"
#include "kernels/output.h"
#include "kernels/packet_shuffles.h"
#include "kernels/prefetch.h"

enum class ScanOperator { Add, Multiply, Min, Max, Last = Max };

using SweepPacket = Packet<double>;
// The nodes that one step of a sweep takes.
constexpr size_t kSweepStep = 4 * kLengthOf<SweepPacket>;
constexpr size_t kSweepLevels = 4;
// The rows under each node that the up-sweep ends with.
constexpr size_t kSweptRows = size_t{1} << 2 * kSweepLevels;

enum class SweepOutput { Prefixes, Exclusive, Inclusive };

// By ScanOperator.
constexpr double kIdentities[] = {0, 1, std::numeric_limits<double>::infinity(),
                                  -std::numeric_limits<double>::infinity()};

constexpr double scanIdentity(ScanOperator op) { return kIdentities[static_cast<size_t>(op)]; }

template <ScanOperator kOperator, class V>
SAMEBITS_INLINE V scanCombine(V left, V right) {
  if constexpr (kOperator == ScanOperator::Add) return left + right;
  if constexpr (kOperator == ScanOperator::Multiply) return left * right;
  if constexpr (kOperator == ScanOperator::Min) return minimum(left, right);
  if constexpr (kOperator == ScanOperator::Max) return maximum(left, right);
}

// One step's nodes, in lanes. Each half of them is a packet of left children and a packet of right ones.
template <ScanOperator kOperator, bool kSegmented>
struct SweepStep {
  using V = SweepPacket;
  static constexpr size_t kLanes = kLengthOf<V>;
  static constexpr size_t kHalf = kSweepStep / 2;

  uint32_t heads;
  PacketPair<V> front, back;
  PacketPair<V> pairs;

  SAMEBITS_INLINE SweepStep(const double* nodes, const Word* headBits, size_t i)
      : heads(kSegmented ? headBits[i / kWordBits] >> i % kWordBits : 0),
        front(childrenAt(nodes + i)),
        back(childrenAt(nodes + i + kHalf)),
        pairs(splitPairs(joinNode<1>(front.first, front.second), joinNode<kHalf + 1>(back.first, back.second))) {}

  SAMEBITS_INLINE V fours() const { return joinPair<2>(pairs.first, pairs.second); }

  // `prefixes` are those of the fours. Calls put(node, packet) in order.
  template <SweepOutput kOutput, class Put>
  SAMEBITS_INLINE void writeOutputs(V prefixes, Put put) const {
    const auto [ofFront, ofBack] = weavePairs(prefixes, joinPair<0>(prefixes, pairs.first));
    writeHalf<kOutput, 0>(ofFront, front.first, front.second, put);
    writeHalf<kOutput, kHalf>(ofBack, back.first, back.second, put);
  }

 private:
  static SAMEBITS_INLINE PacketPair<V> childrenAt(const double* nodes) {
    return tradeLanes(inRegister(load<V>(nodes)), inRegister(load<V>(nodes + kLanes)));
  }

  template <SweepOutput kOutput, size_t kFirst, class Put>
  SAMEBITS_INLINE void writeHalf(V prefixes, V left, V right, Put put) const {
    const auto [first, second] = tradeLanes(output<kOutput, kFirst>(prefixes, left),
                                            output<kOutput, kFirst + 1>(joinNode<kFirst>(prefixes, left), right));
    put(kFirst, first);
    put(kFirst + kLanes, second);
  }

  template <SweepOutput kOutput, size_t kNode>
  SAMEBITS_INLINE V output(V prefix, V value) const {
    if constexpr (kOutput == SweepOutput::Prefixes) return prefix;
    const V before = choose<kNode, /*kIsPair=*/false>(splat<V>(scanIdentity(kOperator)), prefix);
    return kOutput == SweepOutput::Inclusive ? scanCombine<kOperator>(before, value) : before;
  }

  // Lane 0 of `right` is node kNode.
  template <size_t kNode>
  SAMEBITS_INLINE V joinNode(V left, V right) const {
    return choose<kNode, /*kIsPair=*/false>(right, scanCombine<kOperator>(left, right));
  }

  // Lane 0 of `right` is the pair that starts at node kNode.
  template <size_t kNode>
  SAMEBITS_INLINE V joinPair(V left, V right) const {
    return choose<kNode, /*kIsPair=*/true>(right, scanCombine<kOperator>(left, right));
  }

  template <size_t kNode, bool kIsPair>
  SAMEBITS_INLINE V choose(V atHead, V elsewhere) const {
    if constexpr (!kSegmented) return elsewhere;
    // Halves of 32 bits, because SSE2 cannot compare wider integers.
    using Halves = Vector<uint32_t, 2 * kLanes>;
    Halves own{};
    SAMEBITS_UNROLL
    for (size_t half = 0; half < 2 * kLanes; ++half) {
      const size_t j = half / 2;
      own[half] = kIsPair ? 0b11u << (kNode + 4 * j) : 1u << (kNode + j % 2 * kLanes + j / 2 * 2);
    }
    const Halves none = (Halves)((own & heads) == 0);
    return (V)(((Halves)elsewhere & none) | ((Halves)atHead & ~none));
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

// A tile's tree between the two sweeps.
struct SweptTile {
  const double* leaves;
  size_t count;
  bool isSegmented;
  Word heads[kSweepLevels + 1][wordsFor(kTileLength)];
  // The levels above the leaves, one after the other. The down-sweep replaces each summary with its prefix.
  alignas(64) double summaries[kTileLength / 3 + kSweepStep];
  // The leaves that fill no step. What follows them reaches none of the tile's outputs.
  alignas(64) double lastStep[kSweepStep];

  size_t inWholeSteps() const { return count - count % kSweepStep; }
  Word lastHeads() const {
    return isSegmented ? heads[0][inWholeSteps() / kWordBits] >> inWholeSteps() % kWordBits : 0;
  }
  size_t nodesAt(size_t level) const { return ((count - 1) >> 2 * level) + 1; }
  double* above(size_t level) { return summaries + (kTileLength - (kTileLength >> 2 * level)) / 3; }
};

template <ScanOperator kOperator, bool kSegmented>
void sweepLevelUp(const double* nodes, const Word* heads, size_t count, double* parents, Lookahead later) {
  for (size_t i = 0; i < count; i += kSweepStep, parents += kSweepStep / 4) {
    later.prefetch(i, kSweepStep);
    store(parents, SweepStep<kOperator, kSegmented>(nodes, heads, i).fours());
  }
}

template <ScanOperator kOperator, bool kSegmented, SweepOutput kOutput>
void sweepLevelDown(const double* nodes, const Word* heads, size_t count, const double* parents, double* to,
                    bool streams, Lookahead later) {
  const auto sweep = [&](auto put) __attribute__((always_inline)) {
    for (size_t i = 0; i < count; i += kSweepStep) {
      later.prefetch(i, kSweepStep);
      const auto putInStep = [&](size_t node, SweepPacket packet) __attribute__((always_inline)) {
        put(i + node, packet);
      };
      SweepStep<kOperator, kSegmented>(nodes, heads, i)
          .template writeOutputs<kOutput>(load<SweepPacket>(parents + i / 4), putInStep);
    }
  };
  if (!streams) return sweep([&](size_t node, SweepPacket packet) { store(to + node, packet); });
  PacketStream results(to);
  sweep([&](size_t node, SweepPacket packet) __attribute__((always_inline)) { results.put(node, packet); });
  results.finish(count);
}

// One operator's loops, with or without heads.
struct Sweeps {
  using Down = void (*)(const double*, const Word*, size_t, const double*, double*, bool, Lookahead);

  void (*levelUp)(const double*, const Word*, size_t, double*, Lookahead);
  Down prefixes, exclusive, inclusive;

  void upFromLeaves(SweptTile& tile, double identity, Lookahead later) const {
    const size_t whole = tile.inWholeSteps();
    levelUp(tile.leaves, tile.heads[0], whole, tile.above(0), later);
    if (whole == tile.count) return;
    std::fill_n(tile.lastStep, kSweepStep, identity);
    std::copy(tile.leaves + whole, tile.leaves + tile.count, tile.lastStep);
    const Word heads = tile.lastHeads();
    levelUp(tile.lastStep, &heads, kSweepStep, tile.above(0) + whole / 4, {});
  }

  void up(SweptTile& tile, double identity, Lookahead later) const {
    upFromLeaves(tile, identity, later);
    for (size_t level = 0; level < kSweepLevels; ++level) {
      const size_t count = tile.nodesAt(level);
      if (level > 0) levelUp(tile.above(level - 1), tile.heads[level], count, tile.above(level), {});
      const size_t parents = tile.nodesAt(level + 1);
      if (parents % kSweepStep != 0) std::fill_n(tile.above(level) + parents, kSweepStep, 0.0);
      for (size_t w = 0; tile.isSegmented && w < wordsFor(count); ++w) {
        Word& word = tile.heads[level + 1][w / 4];
        word = (w % 4 == 0 ? 0 : word) | Word{anyOfFour(tile.heads[level][w])} << w % 4 * 16;
      }
    }
  }

  // The top nodes hold their prefixes by now.
  void down(SweptTile& tile, bool isExclusive, double* to, bool streams, Lookahead later) const {
    for (size_t level = kSweepLevels - 1; level > 0; --level)
      prefixes(tile.above(level - 1), tile.heads[level], tile.nodesAt(level), tile.above(level), tile.above(level - 1),
               /*streams=*/false, {});
    const Down toLeaves = isExclusive ? exclusive : inclusive;
    const size_t whole = tile.inWholeSteps();
    toLeaves(tile.leaves, tile.heads[0], whole, tile.above(0), to, streams, later);
    if (whole == tile.count) return;
    const Word heads = tile.lastHeads();
    toLeaves(tile.lastStep, &heads, kSweepStep, tile.above(0) + whole / 4, tile.lastStep, /*streams=*/false, {});
    std::copy_n(tile.lastStep, tile.count - whole, to + whole);
  }
};

template <ScanOperator kOperator, bool kSegmented>
constexpr Sweeps kSweeps = {
    sweepLevelUp<kOperator, kSegmented>, sweepLevelDown<kOperator, kSegmented, SweepOutput::Prefixes>,
    sweepLevelDown<kOperator, kSegmented, kSegmented ? SweepOutput::Exclusive : SweepOutput::Prefixes>,
    sweepLevelDown<kOperator, kSegmented, SweepOutput::Inclusive>};
