// Parquet's footer describes every column of every row group, and most jobs read few of them. This finds where each
// description ends, so that the library which decodes Thrift can leave it until it is needed.
#pragma once

#include "kernels/page_encodings.h"

// Steps over values in Thrift's compact protocol. Anything unusual counts as a failure.
struct ThriftWalker : VarintReader {
  enum Type : uint8_t { kStop, kTrue, kFalse, kByte, kI16, kI32, kI64, kDouble, kBinary, kList, kStruct = 12 };
  static constexpr uint8_t kTypeBits = 0x0f;
  static constexpr size_t kDeepest = 16;

  void skipBytes(size_t count) {
    failed |= count > size - at;
    if (!failed) at += count;
  }

  uint8_t nextByte() {
    skipBytes(1);
    return failed ? 0 : bytes[at - 1];
  }

  // The library reads a length in 32 bits, and would take a longer one otherwise than we do.
  size_t nextLength() {
    const size_t start = at;
    const Word length = next();
    failed |= at - start > sizeof(uint32_t);
    return length;
  }

  // `visit(id, type)` steps over the field's value.
  template <class Visit>
  void forEachField(Visit visit) {
    for (size_t id = 0;;) {
      const uint8_t header = nextByte();
      if ((header & kTypeBits) == kStop) return;
      // An id that is no short step from the last is written out, with its sign in the lowest bit.
      if (header >> 4 == 0) {
        const size_t folded = nextLength();
        failed |= folded & 1;
        id = folded >> 1;
      }
      id += header >> 4;
      visit(id, header & kTypeBits);
    }
  }

  // `visit(type)` steps over an element.
  template <class Visit>
  void forEachElement(Visit visit) {
    constexpr size_t kLongList = 15;
    const uint8_t header = nextByte();
    const uint8_t type = header & kTypeBits;
    for (size_t left = header >> 4 == kLongList ? nextLength() : header >> 4; left > 0 && !failed; --left)
      visit(type == kTrue || type == kFalse ? uint8_t{kByte} : type);
  }

  void skip(uint8_t type, size_t depth = 0) {
    if (type == kTrue || type == kFalse) return;
    if (type == kI16 || type == kI32 || type == kI64) {
      next();
    } else if (type == kByte || type == kDouble || type == kBinary) {
      skipBytes(type == kByte ? 1 : type == kDouble ? sizeof(double) : nextLength());
    } else if (type == kList && depth < kDeepest) {
      forEachElement([&](uint8_t element) { skip(element, depth + 1); });
    } else if (type == kStruct && depth < kDeepest) {
      forEachField([&](size_t, uint8_t field) { skip(field, depth + 1); });
    } else {
      failed = true;
    }
  }

  bool isAtStructList(uint8_t type) const { return type == kList && at < size && (bytes[at] & kTypeBits) == kStruct; }
};

// Copies a footer, with its lists of schema elements and of chunks turned into lists of their bytes, and without the
// chunks' statistics and the like.
class FooterCopier {
 public:
  FooterCopier(const uint8_t* footer, size_t size, uint8_t* to, size_t room)
      : walker_{{footer, size}}, to_(to), room_(room) {}

  // Returns the size of the copy, or kMalformed if the footer is unusual or the copy does not fit.
  int64_t copy() {
    walker_.forEachField([&](size_t id, uint8_t type) {
      if (id == kSchemaField && walker_.isAtStructList(type)) return wrapList([&] { walker_.skip(Type::kStruct); });
      if (id != kRowGroupsField || !walker_.isAtStructList(type)) return walker_.skip(type);
      walker_.forEachElement([&](uint8_t) { passRowGroup(); });
    });
    catchUp();
    return walker_.failed ? kMalformed : static_cast<int64_t>(written_);
  }

 private:
  using Type = ThriftWalker::Type;
  static constexpr size_t kSchemaField = 2;
  static constexpr size_t kRowGroupsField = 4;
  static constexpr size_t kChunksField = 1;
  static constexpr size_t kMetadataField = 3;
  // A bit for each field of ColumnMetaData in lib/files/parquet/thrift.ts.
  static constexpr uint32_t kUsedMetadata = 1 << 1 | 1 << 4 | 1 << 5 | 1 << 6 | 1 << 7 | 1 << 9 | 1 << 11;
  static constexpr size_t kLongestWrapped = (1 << 14) - 1;

  void append(const uint8_t* bytes, size_t count) {
    walker_.failed |= count > room_ - written_;
    if (walker_.failed || count == 0) return;
    std::memmove(to_ + written_, bytes, count);
    written_ += count;
  }

  void appendByte(uint8_t byte) { append(&byte, 1); }

  // Copies what has been walked over.
  void catchUp() {
    if (!walker_.failed) append(walker_.bytes + copied_, walker_.at - copied_);
    copied_ = walker_.at;
  }

  // Each struct follows its length, which always takes two bytes.
  template <class PassStruct>
  void wrapList(PassStruct passStruct) {
    catchUp();
    appendByte((walker_.bytes[copied_++] & ~ThriftWalker::kTypeBits) | Type::kBinary);
    walker_.forEachElement([&](uint8_t) {
      catchUp();
      appendByte(0);
      appendByte(0);
      const size_t start = written_;
      passStruct();
      catchUp();
      const size_t length = written_ - start;
      walker_.failed |= length > kLongestWrapped;
      if (walker_.failed) return;
      to_[start - 2] = static_cast<uint8_t>(length | 0x80);
      to_[start - 1] = static_cast<uint8_t>(length >> 7);
    });
  }

  void passRowGroup() {
    walker_.forEachField([&](size_t id, uint8_t type) {
      if (id == kChunksField && walker_.isAtStructList(type)) return wrapList([&] { passChunk(); });
      walker_.skip(type);
    });
  }

  void passChunk() {
    walker_.forEachField([&](size_t id, uint8_t type) {
      if (id == kMetadataField && type == Type::kStruct) return pruneMetadata();
      walker_.skip(type);
    });
  }

  void pruneMetadata() {
    catchUp();
    size_t lastId = 0;
    walker_.forEachField([&](size_t id, uint8_t type) {
      copied_ = walker_.at;
      walker_.skip(type);
      if (id >= 32 || !(kUsedMetadata >> id & 1)) return;
      walker_.failed |= id <= lastId;
      appendByte(static_cast<uint8_t>((id - lastId) << 4 | type));
      catchUp();
      lastId = id;
    });
    appendByte(Type::kStop);
    copied_ = walker_.at;
  }

  ThriftWalker walker_;
  uint8_t* const to_;
  const size_t room_;
  size_t copied_ = 0;
  size_t written_ = 0;
};
