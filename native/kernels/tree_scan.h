// The two-sweep scan in one pass over memory. A thread sweeps a few tiles up, waits for its turn to pass their
// summaries through the ladder, which is the tree above the tiles, and sweeps them down while they are still in its
// cache.
#pragma once

#include "kernels/scan_rows.h"
#include "kernels/sweeps.h"

// The aligned power-of-two blocks that make up the rows so far, largest first: one for each set bit of their number.
struct ScanLadder {
  struct Block {
    double summary;
    bool hasHead;
    double prefix;  // of all rows up to its end
  };

  size_t depth;
  Block blocks[64];
};

// Replaces the summaries of a tile's top nodes with their prefixes.
template <ScanOperator kOperator>
void climbLadder(ScanLadder& ladder, size_t row, SweptTile& tile) {
  using Pair = Vector<double, 2>;
  const auto join = [](double left, const ScanLadder::Block& right) {
    return right.hasHead ? right.summary : scanCombine<kOperator>(Pair{left}, Pair{right.summary})[0];
  };
  double* top = tile.above(kSweepLevels - 1);
  size_t depth = ladder.depth;
  SAMEBITS_ASSERT(row % kTileLength == 0 && depth == static_cast<size_t>(__builtin_popcountll(row)));
  const auto prefix = [&] { return depth == 0 ? scanIdentity(kOperator) : ladder.blocks[depth - 1].prefix; };
  for (size_t k = 0; k < tile.nodesAt(kSweepLevels); ++k) {
    ScanLadder::Block block = {top[k], tile.isSegmented && isSet(tile.heads[kSweepLevels], k), 0};
    top[k] = prefix();
    for (size_t index = row / kSweptRows + k; index & 1; index >>= 1) {
      const ScanLadder::Block& left = ladder.blocks[--depth];
      block = {join(left.summary, block), left.hasHead || block.hasHead, 0};
    }
    block.prefix = join(prefix(), block);
    ladder.blocks[depth++] = block;
  }
  ladder.depth = depth;
}

struct TreeScanLoops {
  Sweeps sweeps[2];  // by whether a tile has heads
  void (*climb)(ScanLadder&, size_t row, SweptTile&);
};

template <ScanOperator kOperator>
constexpr TreeScanLoops kTreeScanLoops = {
    {kSweeps<kOperator, /*kSegmented=*/false>, kSweeps<kOperator, /*kSegmented=*/true>}, climbLadder<kOperator>};

// One thread's share of a scan.
class TreeScanner {
 public:
  struct Held {
    SweptTile swept;
    size_t row;
    bool hasNulls;
    Word validity[kTileWords];
    alignas(64) double leaves[kTileLength];
  };

  TreeScanner(const Scan& scan, ScanOperator op)
      : scan_(scan),
        loops_(kLoops[static_cast<size_t>(op)]),
        identity_(scanIdentity(op)),
        reader_(scan.values),
        heads_(scan) {}

  // `isHeldLong` says that other tiles are read before this one is swept down.
  void up(size_t row, size_t end, bool isHeldLong, Held& held) {
    SweptTile& swept = held.swept;
    const size_t count = swept.count = std::min(kTileLength, end - row);
    held.row = row;
    swept.isSegmented = heads_.read(row, count, swept.heads[0]);
    const Tile<double> tile = reader_.read<double>(row, count);
    held.hasNulls = tile.validity != nullptr;
    swept.leaves = held.leaves;
    if (held.hasNulls) {
      std::copy_n(tile.validity, wordsFor(count), held.validity);
      fillNulls(tile.values, tile.validity, count, identity_, held.leaves);
    } else if (isHeldLong && reader_.reach<double>(row) == kTileLength) {
      std::copy_n(tile.values, count, held.leaves);
    } else {
      swept.leaves = tile.values;
    }
    loops_.sweeps[swept.isSegmented].up(swept, identity_, reader_.lookahead(row + kTileLength));
  }

  void climb(ScanLadder& ladder, Held& held) const { loops_.climb(ladder, held.row, held.swept); }

  // This thread's next rows lie `lead` further on.
  void down(Held& held, size_t lead) {
    const size_t count = held.swept.count;
    // Results that need no more work can leave during the sweep.
    const bool streams = scan_.to.streaming && scan_.to.type == ElementType::Float64 && !held.hasNulls;
    double* results =
        streams ? static_cast<double*>(scan_.to.values) + held.row : scanTarget(scan_.to, held.row, scratch_);
    loops_.sweeps[held.swept.isSegmented].down(held.swept, scan_.exclusive, results, streams,
                                               reader_.lookahead(held.row + lead));
    storeScanned(scan_, results, held.hasNulls ? held.validity : nullptr, held.row, count);
  }

 private:
  static constexpr TreeScanLoops kLoops[] = {kTreeScanLoops<ScanOperator::Add>, kTreeScanLoops<ScanOperator::Multiply>,
                                             kTreeScanLoops<ScanOperator::Min>, kTreeScanLoops<ScanOperator::Max>};

  const Scan& scan_;
  const TreeScanLoops& loops_;
  const double identity_;
  Reader reader_;
  HeadReader heads_;
  alignas(64) double scratch_[kTileLength];
};

inline bool treeScanOnOneThread(const Scan& scan, Range range, ScanOperator op, ScanLadder& ladder) {
  TreeScanner scanner(scan, op);
  TreeScanner::Held held;
  for (size_t row = range.start; row < range.end; row += kTileLength) {
    scanner.up(row, range.end, /*isHeldLong=*/false, held);
    scanner.climb(ladder, held);
    scanner.down(held, 2 * kTileLength);
  }
  if (scan.to.streaming) endStreaming();
  return takeRangeFlags();
}

// False only if no step has left the range of doubles.
inline bool treeScan(const Scan& scan, Range range, ScanOperator op, ScanLadder& ladder) {
  const size_t work = range.length() * (scan.values.cost() + (scan.heads ? scan.heads->cost() : 0));
  const size_t threads = threadsFor(work);
  if (threads == 1) return treeScanOnOneThread(scan, range, op, ladder);

  // A turn is a trip between cores, so threads take as few as they can, and as many as each other.
  constexpr size_t kMostHeldTiles = 20;
  const auto shareOf = [](size_t count, size_t parts) { return (count + parts - 1) / parts; };
  const size_t ownTiles = shareOf(range.length(), threads * kTileLength);
  const size_t heldRows = shareOf(ownTiles, shareOf(ownTiles, kMostHeldTiles)) * kTileLength;
  // Rows are claimed in order, and only by a thread that is running and can no longer throw, so every turn comes.
  alignas(64) std::atomic<size_t> unclaimed{range.start};
  alignas(64) std::atomic<size_t> turn{range.start};
  std::atomic<bool> leftRange{false};
  const auto claim = [&] { return unclaimed.fetch_add(heldRows, std::memory_order_relaxed); };
  parallelFor(threads, work, [&](size_t) {
    TreeScanner scanner(scan, op);
    thread_local const std::unique_ptr<TreeScanner::Held[]> held(new TreeScanner::Held[kMostHeldTiles]);
    for (size_t start = claim(), next; start < range.end; start = next) {
      const size_t tiles = shareOf(std::min(heldRows, range.end - start), kTileLength);
      for (size_t t = 0; t < tiles; ++t) scanner.up(start + t * kTileLength, range.end, /*isHeldLong=*/true, held[t]);
      for (unsigned spins = 0; turn.load(std::memory_order_acquire) != start; ++spins)
        spins < 1024 ? relax() : std::this_thread::yield();
      for (size_t t = 0; t < tiles; ++t) scanner.climb(ladder, held[t]);
      // Claiming in turn keeps the threads' order, so that a repeated call finds its rows in the same caches.
      next = claim();
      turn.store(start + heldRows, std::memory_order_release);
      for (size_t t = 0; t < tiles; ++t) scanner.down(held[t], next - start);
    }
    if (scan.to.streaming) endStreaming();
    if (takeRangeFlags()) leftRange = true;
  });
  return leftRange;
}
