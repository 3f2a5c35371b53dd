// Pairs the rows of two tables by their hashes: see lib/kernels/js/row-pairs.ts. Each page is first sorted into
// buckets by key, so that one bucket's tables fit a core's cache and no two threads meet.
#pragma once

#include "kernels/row_entries.h"

// See Pairing in lib/kernels/interface/cells.ts.
struct RowShifts {
  const uint32_t* pairs;
  size_t count;

  // Searches from `shift` on, and leaves it at the one that it used.
  uint32_t rowOfB(uint32_t rowOfA, size_t& shift) const {
    for (size_t end = count; end - shift > 1;) {
      const size_t middle = (shift + end) / 2;
      if (pairs[2 * middle] <= rowOfA)
        shift = middle;
      else
        end = middle;
    }
    return count == 0 ? UINT32_MAX : rowOfA - pairs[2 * shift] + pairs[2 * shift + 1];
  }
};

// A fate from Paired on is Paired plus the row of the other table.
enum class RowFate { Same, Alone, Paired, Last = Paired };

struct RowPage {
  RowEntry* entries;
  size_t size;
  // Where each bucket starts, and the last ends.
  std::vector<uint32_t> starts;
};

struct RowSide {
  std::vector<RowPage> pages;
  size_t rows;
  uint32_t* fates;
  uint8_t* repeats;
};

// 2^64 over the golden ratio.
constexpr uint64_t kRowKeySpread = 0x9e3779b97f4a7c15;

// Counts for each distinct pair of numbers.
class RowCounts {
 public:
  struct Slot {
    uint64_t key;
    uint64_t hash;
    // By side. A slot with neither is free.
    uint32_t counts[2];
  };

  explicit RowCounts(size_t expected) : slots_(size_t{4} << (63 - __builtin_clzll(expected | 1))) {}

  // The caller counts one at once in a slot that is new.
  SAMEBITS_INLINE Slot& at(uint64_t key, uint64_t hash) {
    if (3 * size_ >= 2 * slots_.size()) grow();
    Slot& slot = find(key, hash);
    size_ += isFree(slot);
    slot.key = key, slot.hash = hash;
    return slot;
  }

 private:
  SAMEBITS_INLINE static bool isFree(const Slot& slot) { return (slot.counts[0] | slot.counts[1]) == 0; }

  SAMEBITS_INLINE Slot& find(uint64_t key, uint64_t hash) {
    for (size_t at = (key ^ hash) * kRowKeySpread >> 32;; ++at) {
      Slot& slot = slots_[at & (slots_.size() - 1)];
      if (isFree(slot) | ((slot.key == key) & (slot.hash == hash))) return slot;
    }
  }

  __attribute__((noinline)) void grow() {
    const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(2 * slots_.size()));
    for (const Slot& slot : old) {
      if (!isFree(slot)) find(slot.key, slot.hash) = slot;
    }
  }

  std::vector<Slot> slots_;
  size_t size_ = 0;
};

class RowPairer {
 public:
  RowPairer(std::array<RowSide, 2>& sides, RowShifts shifts, bool hasKeys)
      : sides_(sides), shifts_(shifts), hasKeys_(hasKeys) {
    while (buckets_ < kMostBuckets && buckets_ * kBucketRows < std::max(sides[0].rows, sides[1].rows)) buckets_ *= 2;
  }

  void run() {
    const size_t rows = sides_[0].rows + sides_[1].rows;
    for (RowSide& side : sides_) {
      parallelFor(side.pages.size(), 20 * side.rows, [&](size_t page) { sortIntoBuckets(side.pages[page]); });
    }
    parallelFor(buckets_, 50 * rows, [&](size_t bucket) { pair(bucketAt(bucket), sides_[0].rows / buckets_); });
  }

 private:
  static constexpr size_t kBucketRows = 1 << 13;
  static constexpr size_t kMostBuckets = 1 << 11;
  static constexpr size_t kPassRows = 1 << 16;
  static constexpr size_t kMostPasses = 32;
  using KeyedRow = std::pair<uint64_t, uint32_t>;

  struct Entries {
    const RowEntry* start;
    const RowEntry* end;
  };

  // By side, in the order of the rows.
  using Bucket = std::array<std::vector<Entries>, 2>;

  void sortIntoBuckets(RowPage& page) const {
    const std::vector<RowEntry> copy(page.entries, page.entries + page.size);
    const size_t mask = buckets_ - 1;
    page.starts.assign(buckets_ + 2, 0);
    uint32_t* const starts = page.starts.data();
    for (const RowEntry& entry : copy) ++starts[(entry.key[0] & mask) + 2];
    for (size_t bucket = 2; bucket < buckets_ + 2; ++bucket) starts[bucket] += starts[bucket - 1];
    for (const RowEntry& entry : copy) page.entries[starts[(entry.key[0] & mask) + 1]++] = entry;
  }

  Bucket bucketAt(size_t at) const {
    Bucket bucket;
    for (size_t side = 0; side < 2; ++side) {
      bucket[side].reserve(sides_[side].pages.size());
      for (const RowPage& page : sides_[side].pages) {
        bucket[side].push_back({page.entries + page.starts[at], page.entries + page.starts[at + 1]});
      }
    }
    return bucket;
  }

  template <class Visit>
  SAMEBITS_INLINE void eachEntry(size_t side, const Bucket& bucket, Visit visit) const {
    const std::vector<Entries>& parts = bucket[side];
    for (size_t p = 0; p < parts.size(); ++p) {
      const Entries next = parts[std::min(p + 1, parts.size() - 1)];
      for (ptrdiff_t at = 0; at < next.end - next.start; at += 3) __builtin_prefetch(next.start + at);
      for (const RowEntry* at = parts[p].start; at < parts[p].end; ++at) {
        RowEntry entry = *at;
        const bool isShared = side == 0 && entry.row >= kSharedEntry;
        entry.row %= kSharedEntry;
        if (entry.row < sides_[side].rows) visit(entry, isShared);
      }
    }
  }

  // Calls visit(key, hash, row).
  template <class Visit>
  SAMEBITS_INLINE void each(size_t side, const Bucket& bucket, Visit visit) const {
    eachEntry(side, bucket, [&](const RowEntry& entry, bool) {
      visit(load<uint64_t>(entry.key), load<uint64_t>(entry.hash), entry.row);
    });
  }

  static size_t sizeOf(const std::vector<Entries>& parts) {
    size_t size = 0;
    for (const Entries& part : parts) size += part.end - part.start;
    return size;
  }

  // An entry for each of B's rows, or none if it shares none.
  std::vector<RowEntry> withSharedRows(const Bucket& bucket) const {
    std::vector<RowEntry> all;
    size_t shift = 0;
    eachEntry(0, bucket, [&](RowEntry entry, bool isShared) {
      if (!isShared) return;
      if (all.empty()) all.reserve(sizeOf(bucket[0]) + sizeOf(bucket[1]));
      entry.row = shifts_.rowOfB(entry.row, shift);
      all.push_back(entry);
    });
    const size_t shared = all.size();
    if (shared == 0) return all;
    for (const Entries& part : bucket[1]) all.insert(all.end(), part.start, part.end);
    const auto isEarlier = [](const RowEntry& a, const RowEntry& b) { return a.row < b.row; };
    std::inplace_merge(all.begin(), all.begin() + shared, all.end(), isEarlier);
    return all;
  }

  // Of the rows whose hash `isTaken`, calls leave(side, key, row) for each that has no equal.
  template <class IsTaken, class Leave>
  SAMEBITS_INLINE void cancel(const Bucket& bucket, size_t expected, IsTaken isTaken, Leave leave) const {
    RowCounts rows(expected);
    size_t unmatched = 0;
    each(0, bucket, [&](uint64_t key, uint64_t hash, uint32_t) {
      if (isTaken(hash)) ++rows.at(key, hash).counts[0], ++unmatched;
    });
    each(1, bucket, [&](uint64_t key, uint64_t hash, uint32_t row) {
      if (!isTaken(hash)) return;
      uint32_t* counts = rows.at(key, hash).counts;
      if (++counts[1] > counts[0]) return leave(1, key, row);
      --unmatched;
    });
    if (unmatched == 0) return;
    each(0, bucket, [&](uint64_t key, uint64_t hash, uint32_t row) {
      if (!isTaken(hash)) return;
      uint32_t& others = rows.at(key, hash).counts[1];
      if (others == 0) return leave(0, key, row);
      --others;
    });
  }

  // The usual bucket, in which no key repeats, needs one look-up a row. Gives false for any other, and changes nothing.
  bool pairDistinct(const Bucket& bucket) const {
    struct Keyed {
      uint64_t key;
      uint64_t hash;
      // By side.
      uint32_t rows[2];
      bool isSame;
    };
    constexpr uint32_t kNoRow = UINT32_MAX;
    const size_t rows = sizeOf(bucket[0]) + sizeOf(bucket[1]);
    if (rows >= UINT16_MAX) return false;
    // Sparse, so that few look-ups meet another key. 0 is a free place, and so `keyed` is used from 1 on.
    std::vector<uint16_t> places(size_t{8} << (63 - __builtin_clzll(rows | 1)));
    const std::unique_ptr<Keyed[]> keyed(new Keyed[rows + 1]);
    uint16_t count = 0;
    bool repeats = false;
    for (size_t side = 0; side < 2 && !repeats; ++side) {
      eachEntry(side, bucket, [&](const RowEntry& entry, bool isShared) {
        const uint64_t key = load<uint64_t>(entry.key), hash = load<uint64_t>(entry.hash);
        size_t at = (key * kRowKeySpread >> 32) & (places.size() - 1);
        while (places[at] != 0 && keyed[places[at]].key != key) at = (at + 1) & (places.size() - 1);
        if (places[at] == 0) keyed[places[at] = ++count] = {key, hash, {kNoRow, kNoRow}, false};
        Keyed& own = keyed[places[at]];
        repeats |= own.rows[side] != kNoRow;
        own.rows[side] = entry.row;
        // Its number would be needed only if it differed.
        if (isShared) own.rows[1] = entry.row;
        own.isSame = own.hash == hash;
      });
    }
    if (repeats) return false;
    for (size_t k = 1; k <= count; ++k) {
      const uint32_t* const own = keyed[k].rows;
      if (own[0] == kNoRow || own[1] == kNoRow) {
        const size_t side = own[0] == kNoRow;
        sides_[side].fates[own[side]] = static_cast<uint32_t>(RowFate::Alone);
      } else if (!keyed[k].isSame) {
        setFates(own[0], own[1]);
      }
    }
    return true;
  }

  // Of two rows that differ, and share a key. A table without keys has halves of its rows' hashes in their place.
  void setFates(uint32_t rowOfA, uint32_t rowOfB) const {
    const auto fate = [&](uint32_t partner) {
      return hasKeys_ ? static_cast<uint32_t>(RowFate::Paired) + partner : static_cast<uint32_t>(RowFate::Alone);
    };
    sides_[0].fates[rowOfA] = fate(rowOfB);
    sides_[1].fates[rowOfB] = fate(rowOfA);
  }

  void pair(Bucket bucket, size_t expected) const {
    if (pairDistinct(bucket)) return;
    const std::vector<RowEntry> ofB = withSharedRows(bucket);
    if (!ofB.empty()) bucket[1] = {{ofB.data(), ofB.data() + ofB.size()}};
    const size_t sizes[] = {sizeOf(bucket[0]), sizeOf(bucket[1])};
    std::vector<KeyedRow> left[2];
    for (size_t side = 0; hasKeys_ && side < 2; ++side) left[side].reserve(sizes[side]);
    const auto leave = [&](size_t side, uint64_t key, uint32_t row) {
      sides_[side].fates[row] = static_cast<uint32_t>(RowFate::Alone);
      if (hasKeys_) left[side].push_back({key, row});
    };
    // A key that many rows share overfills its bucket, which then takes several passes, to keep the table small.
    size_t passes = 1;
    while (hasKeys_ && passes < kMostPasses && passes * kPassRows < sizes[0] + sizes[1]) passes *= 2;
    for (size_t pass = 0; pass < passes; ++pass) {
      cancel(
          bucket, expected, [&](uint64_t hash) { return (hash & (passes - 1)) == pass; }, leave);
    }
    if (!hasKeys_) return;
    RowCounts keys(expected);
    for (size_t side = 0; side < 2; ++side) {
      each(side, bucket, [&](uint64_t key, uint64_t, uint32_t row) {
        if (keys.at(key, 0).counts[side]++ > 0) sides_[side].repeats[row] = 1;
      });
      std::sort(left[side].begin(), left[side].end());
    }
    for (auto a = left[0].begin(), b = left[1].begin(); a != left[0].end() && b != left[1].end();) {
      const uint64_t keyOfA = a->first, keyOfB = b->first;
      if (keyOfA == keyOfB) setFates(a->second, b->second);
      a += keyOfA <= keyOfB;
      b += keyOfB <= keyOfA;
    }
  }

  std::array<RowSide, 2>& sides_;
  const RowShifts shifts_;
  const bool hasKeys_;
  size_t buckets_ = 1;
};
