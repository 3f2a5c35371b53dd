// Gives each row the id of its key, in order of first appearance. Only the calling thread adds keys, in row order. Once
// new keys are rare, all threads look rows up and leave the unknown ones to it, so the ids never depend on their
// number.
#pragma once

#include "kernels/key_readers.h"

inline void storeIds(const KeyTable& table, const uint32_t* ids, size_t row, size_t count) {
  if (table.idSize == 1) return convert(ids, 1, count, static_cast<uint8_t*>(table.ids) + row);
  if (table.idSize == 2) return convert(ids, 1, count, static_cast<uint16_t*>(table.ids) + row);
  convert(ids, 1, count, static_cast<uint32_t*>(table.ids) + row);
}

// The id in a slot if the hash is its own, and otherwise a number beyond all ids.
SAMEBITS_INLINE uint64_t idInSlot(uint64_t slot, uint32_t hash) { return (slot ^ uint64_t{hash} << 32) - 1; }

inline void copySlots(const uint64_t* slots, const uint32_t* homes, size_t count, uint64_t* to, Lookahead laterKeys) {
  const auto copy = [&](size_t i) {
    uint64_t slot = slots[homes[i]];
    // Keeps the loop scalar, which is faster than gathering into packets.
    asm("" : "+r"(slot));
    to[i] = slot;
  };
  forEachRow(count, copy, laterKeys);
}

// One thread's work on a tile at a time.
template <class Keys>
class KeyResolver {
 public:
  KeyResolver(const typename Keys::Input& input, KeyTable& table) : keys_(input, table), table_(table) {}

  // Gives how many rows got an id.
  size_t resolve(size_t row, size_t count) {
    Word misses[kTileWords];
    guess(row, count, misses);
    count = firstRowWhereNot(misses, count, [&](size_t i) { return findOrAdd(i); });
    storeIds(table_, ids_, row, count);
    return count;
  }

  // Changes no key. It sets the bits of the rows whose keys are new.
  void lookUp(size_t row, size_t count, Word* unknown) {
    guess(row, count, unknown);
    firstRowWhereNot(unknown, count, [&](size_t i) {
      if (find(i)) unknown[i / kWordBits] ^= Word{1} << i % kWordBits;
      return true;
    });
    storeIds(table_, ids_, row, count);
  }

  // Finishes a tile after lookUp. Gives how many rows have an id.
  size_t resolveUnknown(size_t row, size_t count, const Word* unknown) {
    if (countBits(unknown, count) == 0) return count;
    validity_ = keys_.read(row, count);
    firstRowWhereNot(unknown, count, [&](size_t i) {
      hashes_[i] = keys_.hash(i);
      __builtin_prefetch(table_.index.slots + (hashes_[i] >> (32 - table_.index.bits)));
      return true;
    });
    return firstRowWhereNot(unknown, count, [&](size_t i) {
      if (!findOrAdd(i)) return false;
      storeIds(table_, ids_ + i, row + i, 1);
      return true;
    });
  }

 private:
  static constexpr uint32_t kNoId = ~uint32_t{0};

  // Visits the rows whose bits are set. Gives `count` if the test holds for them all.
  template <class Test>
  SAMEBITS_INLINE static size_t firstRowWhereNot(const Word* rows, size_t count, Test test) {
    for (size_t w = 0; w < wordsFor(count); ++w) {
      for (Word word = rows[w]; word; word &= word - 1) {
        const size_t i = w * kWordBits + __builtin_ctzll(word);
        if (!test(i)) return i;
      }
    }
    return count;
  }

  // Tries each key's first slot, and sets the bits of the rows where that failed. No branch waits for a slot, so many
  // loads are in flight at once, and they leave the slots in the cache for the rows that missed.
  __attribute__((noinline)) void guess(size_t row, size_t count, Word* misses) {
    validity_ = keys_.read(row, count);
    const uint64_t* slots = table_.index.slots;
    const unsigned shift = 32 - table_.index.bits;
    const uint32_t size = table_.size;
    uint32_t homes[kTileLength];
    uint64_t found[kTileLength];
    // Clang would not hash in packets into a member, which might overlap the keys.
    for (size_t i = 0; i < count; ++i) homes[i] = keys_.hash(i);
    for (size_t i = 0; i < count; ++i) homes[i] = (hashes_[i] = homes[i]) >> shift;
    copySlots(slots, homes, count, found, keys_.lookahead(row + 2 * kTileLength));
    for (size_t i = 0; i < count; ++i) {
      const uint32_t id = static_cast<uint32_t>(found[i]) - 1;
      ids_[i] = ((static_cast<uint32_t>(found[i] >> 32) == hashes_[i]) & (id < size)) ? id : kNoId;
    }
    if constexpr (!Keys::kHashIsKey) {
      for (size_t i = 0; i < count; ++i) ids_[i] |= keys_.holds(i, ids_[i] == kNoId ? 0 : ids_[i]) ? 0 : kNoId;
    }
    for (size_t w = 0; w < wordsFor(count); ++w) {
      const Word nulls = validity_ ? ~validity_[w] : 0;
      misses[w] =
          (signsOfWords(ids_ + w * kWordBits, [](auto id) { return id; }) | nulls) & lowBits(count - w * kWordBits);
    }
  }

  // On failure, `vacant_` is where the key belongs: null for the null key, or if no slot is free.
  SAMEBITS_INLINE bool find(size_t i) {
    const uint32_t hash = hashes_[i];
    vacant_ = nullptr;
    if (isNull(i)) {
      ids_[i] = table_.nullId;
      return table_.nullId >= 0;
    }
    const KeySlots index = table_.index;
    const size_t home = hash >> (32 - index.bits);
    for (size_t at = home; at < home + index.length(); ++at) {
      uint64_t* slot = index.slots + (at & (index.length() - 1));
      const uint64_t content = *slot;
      const uint64_t id = idInSlot(content, hash);
      if (id < table_.size && keys_.holds(i, id)) {
        ids_[i] = id;
        return true;
      }
      if (content == 0) {
        vacant_ = slot;
        break;
      }
    }
    return false;
  }

  SAMEBITS_INLINE bool findOrAdd(size_t i) {
    if (find(i)) return true;
    if (table_.size == table_.room) return false;
    if (isNull(i)) {
      table_.nullId = table_.size;
      table_.records[table_.size] = 0;
    } else {
      if (!vacant_ || !keys_.add(i)) return false;
      *vacant_ = uint64_t{hashes_[i]} << 32 | (table_.size + 1);
    }
    ids_[i] = table_.size++;
    return true;
  }

  SAMEBITS_INLINE bool isNull(size_t i) const { return validity_ && !isSet(validity_, i); }

  Keys keys_;
  KeyTable& table_;
  const Word* validity_ = nullptr;
  uint64_t* vacant_ = nullptr;
  alignas(64) uint32_t hashes_[kTileLength];
  alignas(64) uint32_t ids_[kTileLength] = {};
};

// New keys are rare when at most one row in this many has one.
constexpr size_t kRowsPerRareKey = 4;
constexpr size_t kLongestLookUp = size_t{1} << 20;

// Gives the first row that has no id yet: the end, unless the table is full or the row is damaged.
template <class Keys>
size_t hashKeys(const typename Keys::Input& input, Range range, KeyTable& table) {
  KeyResolver<Keys> resolver(input, table);
  std::vector<Word> unknown;
  bool newKeysAreRare = false;
  for (size_t start = range.start; start < range.end;) {
    // A look-up is wasted where the keys turn new, so it risks only a multiple of the rows that came before.
    const size_t stretch = std::min({range.end - start, 8 * start, kLongestLookUp});
    const size_t work = stretch * Keys::kCost;
    const size_t tasks = newKeysAreRare ? tasksFor(work) : 1;
    const size_t end = tasks > 1 ? start + stretch : std::min(range.end, start + kTileLength);
    const size_t tiles = (end - start + kTileLength - 1) / kTileLength;
    const auto rowsOf = [&](size_t tile) { return std::min(kTileLength, end - start - tile * kTileLength); };
    const auto unknownOf = [&](size_t tile) { return unknown.data() + tile * wordsFor(kTileLength); };
    if (tasks > 1) {
      unknown.assign(tiles * wordsFor(kTileLength), 0);
      parallelFor(tasks, work, [&](size_t task) {
        KeyResolver<Keys> own(input, table);
        for (size_t tile = tiles * task / tasks; tile < tiles * (task + 1) / tasks; ++tile) {
          own.lookUp(start + tile * kTileLength, rowsOf(tile), unknownOf(tile));
        }
      });
    }
    const size_t sizeBefore = table.size;
    for (size_t tile = 0; tile < tiles; ++tile) {
      const size_t row = start + tile * kTileLength;
      const size_t count = rowsOf(tile);
      const size_t done =
          tasks > 1 ? resolver.resolveUnknown(row, count, unknownOf(tile)) : resolver.resolve(row, count);
      if (done < count) return row + done;
    }
    newKeysAreRare =
        (tasks > 1 ? countBits(unknown.data(), end - start) : table.size - sizeBefore) * kRowsPerRareKey <= end - start;
    start = end;
  }
  return range.end;
}

inline size_t hashNumbers(const Source& source, Range range, KeyTable& table) {
  const ElementType type = source.columns->pieces->type;
  const bool narrow = !source.isFormula() && type > ElementType::Float32 && elementSize(type) <= 4;
  return narrow ? hashKeys<NarrowKeys>(source, range, table) : hashKeys<WideKeys>(source, range, table);
}

inline size_t hashText(const TextChunk& chunk, Range range, KeyTable& table) {
  return hashKeys<TextKeys>(chunk, range, table);
}

// Slots are in the order of their hashes, so this walks both tables from front to back.
inline void moveSlots(KeySlots from, Range range, KeySlots to) {
  const size_t mask = to.length() - 1;
  uint64_t taken[kTileLength];
  for (size_t start = range.start; start < range.end; start += kTileLength) {
    size_t count = 0;
    for (size_t s = start; s < std::min(range.end, start + kTileLength); ++s)
      count += (taken[count] = from.slots[s]) != 0;
    for (size_t k = 0; k < count; ++k) {
      const size_t home = taken[k] >> (64 - to.bits);
      size_t at = home;
      while (to.slots[at & mask] != 0) {
        if (++at - home > mask) return;
      }
      to.slots[at & mask] = taken[k];
    }
  }
}
