// The kernels that turn keys into ids, and that fold each group's rows into a cell.
#pragma once

#include "kernels/interface/source.h"

namespace samebits {

// The numbers are those of lib/kernels/interface/groups.ts, which describes each cell.
enum class Fold {
  Count,
  Running,
  Compensated,
  Deviations,
  Min,
  Max,
  IntegerSum,
  IntegerMin,
  IntegerMax,
  Last = IntegerMax
};
enum class Recovery { None, Keep, Reset, ResetNaN, Last = ResetNaN };

constexpr size_t cellLength(Fold fold) {
  return fold == Fold::Deviations ? 5 : fold == Fold::Compensated || fold == Fold::IntegerSum ? 2 : 1;
}

// Every id and its successor fit an int32_t.
constexpr size_t kMostGroups = size_t{1} << 30;

struct GroupCells {
  Fold fold;
  Recovery recovery;
  bool single;  // the elements are floats, which only Compensated allows
  size_t groups;
  void* elements;
};

// An open-addressed table. A slot holds a key's hash above its id + 1, or 0. The hash's top bits choose the slot.
struct KeySlots {
  uint64_t* slots;
  unsigned bits;

  size_t length() const { return size_t{1} << bits; }
};

// The keys seen so far: see lib/kernels/interface/keys.ts.
struct KeyTable {
  KeySlots index;
  uint64_t* records;
  size_t size;
  size_t room;
  ptrdiff_t nullId;
  uint32_t seed;
  uint8_t* text;  // with kTextPadding bytes past its room
  size_t textSize;
  size_t textRoom;
  void* ids;
  size_t idSize;
  bool damaged;
};

constexpr size_t kTextPadding = 16;

struct TextBytes {
  const uint8_t* data;
  size_t size;
};

// One Arrow chunk. `index` holds Int32 or Int64 offsets into the first buffer or, as Uint8, views of 16 bytes.
struct TextChunk {
  size_t start;
  ElementType indexType;
  const void* index;
  const TextBytes* buffers;
  size_t bufferCount;
  const uint8_t* validity;
  size_t validityOffset;
};

struct GroupKernels {
  // Both give false if an id is out of range.
  bool (*foldGroups)(const Source& x, const Source& ids, Range, const GroupCells&);
  bool (*idsFit)(const Source& ids, Range, size_t groups);
  // Both give the first row that has no id yet: the end, unless the table is full or the row is damaged.
  size_t (*hashNumbers)(const Source&, Range, KeyTable&);
  size_t (*hashText)(const TextChunk&, Range, KeyTable&);
  void (*moveSlots)(KeySlots from, Range, KeySlots to);
};

}  // namespace samebits
