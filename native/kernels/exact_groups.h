// Group sums without rounding.
#pragma once

#include "kernels/group_grid.h"
#include "kernels/ids.h"

inline void addTileToTotals(GroupTotals& into, const uint32_t* ids, Tile<double> tile, size_t count) {
  constexpr size_t kRowsAhead = 24;
  for (size_t i = 0; i < count; ++i) {
    if (i + kRowsAhead < count) __builtin_prefetch(into.totals + ids[i + kRowsAhead], 1);
    if (tile.validity && !isSet(tile.validity, i)) continue;
    into.totals[ids[i]].count += 1;
    addToGroup(into, ids[i], tile.values[i]);
  }
}

// With a grid, it may leave part of the totals there.
inline GroupProgress addGroupedRows(Reader& values, const Source& ids, Range range, GroupTotals& into,
                                    GroupGrid* grid) {
  GroupIdReader idReader(ids, into.groups);
  for (size_t row = range.start; row < range.end; row += kTileLength) {
    const size_t count = std::min(range.end - row, kTileLength);
    if (into.spillCount + count > into.spillCapacity) return {row, false};
    const uint32_t* groups = idReader.read(row, count);
    if (!groups) return {row, true};
    const Tile<double> tile = values.read<double>(row, count);
    const size_t done = grid ? grid->add(groups, tile, count) : 0;
    const Tile<double> rest = {tile.values + done, tile.validity ? tile.validity + done / kWordBits : nullptr};
    addTileToTotals(into, groups + done, rest, count - done);
  }
  return {range.end, false};
}

// Whether it got to the end, with room for every spill.
inline bool addThroughGrid(const Source& x, const Source& ids, Range range, GroupTotals& into) {
  Reader reader(x);
  GroupGrid grid(reader, range, into);
  if (addGroupedRows(reader, ids, range, into, &grid).row < range.end) return false;
  for (size_t group = 0; group < into.groups; ++group) grid.flush(group);
  return into.spillCount <= into.spillCapacity;
}

// Each thread takes a part of the rows. If the spills run out or an id is bad, it changes no total and returns false.
inline bool tryGrids(const Source& x, const Source& ids, Range range, size_t threads, size_t work, GroupTotals& into) {
  struct alignas(64) Share {
    std::vector<GroupTotal> totals;
    GroupTotals view;
    bool finished;
  };
  std::vector<Share> shares(threads);
  const size_t length = range.length() / threads, spillsEach = into.spillCapacity / threads;
  parallelFor(threads, work, [&](size_t t) {
    const Range part = {range.start + t * length, t + 1 == threads ? range.end : range.start + (t + 1) * length};
    Share& share = shares[t];
    if (t == 0) share.totals.assign(into.totals, into.totals + into.groups);
    share.totals.resize(into.groups);
    share.view = {share.totals.data(), into.groups, into.spills + t * spillsEach, spillsEach, 0};
    share.finished = addThroughGrid(x, ids, part, share.view);
  });
  for (const Share& share : shares)
    if (!share.finished) return false;

  GroupTotals merged = shares[0].view;
  merged.spillCapacity = into.spillCapacity;
  for (size_t t = 1; t < threads; ++t)
    for (size_t s = 0; s < shares[t].view.spillCount; ++s) spill(merged, shares[t].view.spills[s]);
  for (size_t t = 1; t < threads; ++t) {
    for (size_t group = 0; group < into.groups; ++group) {
      const GroupTotal other = shares[t].totals[group];
      merged.totals[group].count += other.count;
      addToGroup(merged, group, other.high);
      addToGroup(merged, group, other.low);
    }
  }
  if (merged.spillCount > merged.spillCapacity) return false;
  std::copy_n(merged.totals, into.groups, into.totals);
  into.spillCount = merged.spillCount;
  return true;
}

// `into` has no spills yet.
inline GroupProgress exactGroupSums(const Source& x, const Source& ids, Range range, GroupTotals& into) {
  // A grid must repay its setting up and flushing, and stay in the cache.
  constexpr size_t kFewestRowsAGroup = 6, kGroupsWorthTheSetUp = 64, kMostGridGroups = size_t{1} << 17;
  const size_t work = range.length() * (4 + x.cost());
  const size_t grids = std::min({threadsFor(work), into.spillCapacity / (2 * kTileLength),
                                 range.length() / kFewestRowsAGroup / (into.groups + kGroupsWorthTheSetUp)});
  if (grids > 0 && into.groups <= kMostGridGroups && tryGrids(x, ids, range, grids, work, into))
    return {range.end, false};
  Reader reader(x);
  return addGroupedRows(reader, ids, range, into, nullptr);
}
