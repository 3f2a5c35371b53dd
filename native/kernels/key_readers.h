// The kinds of key that kernels/keys.h hashes. Each has lookahead(row) as a Reader does and, after read(row, count),
// which gives the validity, for row i:
//   hash(i)       equal for equal keys
//   holds(i, id)  whether the key is that of the id, given that their hashes are equal
//   add(i)        records it as the table's next key, or gives false if it cannot
#pragma once

#include "kernels/ids.h"
#include "kernels/key_table.h"

SAMEBITS_INLINE uint32_t hashOfWord(uint64_t word, uint32_t seed) {
  word = (word ^ word >> 32 ^ seed) * 0xd6e8feb86659fd93;
  return (word ^ word >> 32) * 0xd6e8feb86659fd93 >> 32;
}

// Integers of up to 32 bits. Their hash is a permutation, so it stands for the key.
class NarrowKeys {
 public:
  using Input = Source;
  static constexpr bool kHashIsKey = true;
  static constexpr size_t kCost = 4;

  NarrowKeys(const Source& source, KeyTable& table)
      : reader_(source), type_(source.columns->pieces->type), table_(table), seed_(table.seed) {}

  const Word* read(size_t row, size_t count) {
    const Tile<uint32_t> tile = readWords(reader_, type_, row, count, scratch_);
    words_ = tile.values;
    return tile.validity;
  }

  Lookahead lookahead(size_t row) const { return reader_.lookahead(row); }

  SAMEBITS_INLINE uint32_t hash(size_t i) const {
    const uint32_t mixed = (words_[i] ^ words_[i] >> 16 ^ seed_) * 0x21f0aaad;
    return (mixed ^ mixed >> 15) * 0x735a2d97;
  }

  SAMEBITS_INLINE bool holds(size_t, size_t) const { return true; }

  bool add(size_t i) {
    const int64_t key = type_ == ElementType::Uint32 ? int64_t{words_[i]} : static_cast<int32_t>(words_[i]);
    table_.records[table_.size] = bitCast<uint64_t>(static_cast<double>(key));
    return true;
  }

 private:
  Reader reader_;
  const ElementType type_;
  KeyTable& table_;
  const uint32_t seed_;
  const uint32_t* words_ = nullptr;
  alignas(64) uint32_t scratch_[kTileLength];
};

// 64-bit integers, and doubles with one zero and one NaN.
class WideKeys {
 public:
  using Input = Source;
  static constexpr bool kHashIsKey = false;
  static constexpr size_t kCost = 8;

  WideKeys(const Source& source, KeyTable& table)
      : reader_(source),
        isInteger_(source.holds(ElementType::Int64) || source.holds(ElementType::Uint64)),
        table_(table),
        records_(table.records),
        seed_(table.seed) {}

  const Word* read(size_t row, size_t count) {
    if (isInteger_) {
      const Tile<uint64_t> tile = reader_.read<uint64_t>(row, count);
      words_ = tile.values;
      return tile.validity;
    }
    const Tile<double> tile = reader_.read<double>(row, count);
    for (size_t i = 0; i < count; ++i) {
      const double value = tile.values[i] + 0.0;
      scratch_[i] = value == value ? bitCast<uint64_t>(value) : 0x7ff8000000000000;
    }
    words_ = scratch_;
    return tile.validity;
  }

  Lookahead lookahead(size_t row) const { return reader_.lookahead(row); }

  SAMEBITS_INLINE uint32_t hash(size_t i) const { return hashOfWord(words_[i], seed_); }
  SAMEBITS_INLINE bool holds(size_t i, size_t id) const { return records_[id] == words_[i]; }

  bool add(size_t i) {
    records_[table_.size] = words_[i];
    return true;
  }

 private:
  Reader reader_;
  const bool isInteger_;
  KeyTable& table_;
  uint64_t* const records_;
  const uint32_t seed_;
  const uint64_t* words_ = nullptr;
  alignas(64) uint64_t scratch_[kTileLength];
};

// Arrow text. Each offset is read once and checked, since another thread may rewrite it.
class TextKeys {
 public:
  using Input = TextChunk;
  static constexpr bool kHashIsKey = false;
  static constexpr size_t kCost = 20;

  TextKeys(const TextChunk& chunk, KeyTable& table) : chunk_(chunk), table_(table) {}

  const Word* read(size_t row, size_t count) {
    const size_t first = row - chunk_.start;
    if (chunk_.indexType == ElementType::Uint8) {
      readViews(first, count);
    } else if (chunk_.indexType == ElementType::Int32) {
      readOffsets<uint32_t>(first, count);
    } else {
      readOffsets<uint64_t>(first, count);
    }
    if (!chunk_.validity) return nullptr;
    appendBits(validity_, 0, chunk_.validity, chunk_.validityOffset + first, count);
    return validity_;
  }

  Lookahead lookahead(size_t) const { return {}; }

  SAMEBITS_INLINE uint32_t hash(size_t i) const {
    const Text& text = texts_[i];
    uint64_t state = mix(text.head, text.length ^ table_.seed);
    if (text.length > kHeadLength && text.data) {
      for (size_t at = kHeadLength; at + kHeadLength < text.length; at += kHeadLength) {
        state = mix(load<Head>(text.data + at), state);
      }
      state = mix(load<Head>(text.data + text.length - kHeadLength), state);
    }
    return state * 0xd6e8feb86659fd93 >> 32;
  }

  SAMEBITS_INLINE bool holds(size_t i, size_t id) const {
    const Text& text = texts_[i];
    const uint64_t record = table_.records[id];
    const size_t offset = static_cast<uint32_t>(record);
    if (record >> 32 != text.length || offset + text.length > table_.textRoom) return false;
    const uint8_t* known = table_.text + offset;
    if (text.length > kHeadLength) return std::memcmp(known, text.data, text.length) == 0;
    const Head difference = headOf(known, text.length) ^ text.head;
    return (difference[0] | difference[1]) == 0;
  }

  bool add(size_t i) {
    const Text& text = texts_[i];
    table_.damaged = text.length == kDamaged;
    if (text.length > table_.textRoom - table_.textSize) return false;
    if (text.length > kHeadLength) {
      std::memcpy(table_.text + table_.textSize, text.data, text.length);
    } else {
      store(table_.text + table_.textSize, text.head);
    }
    table_.records[table_.size] = text.length << 32 | table_.textSize;
    table_.textSize += text.length;
    return true;
  }

 private:
  using Head = Vector<uint64_t, 2>;
  static constexpr size_t kHeadLength = sizeof(Head);
  static_assert(kHeadLength <= kTextPadding);
  // A length that no record has and no table has room for.
  static constexpr size_t kDamaged = ~size_t{0};

  struct Text {
    Head head;  // the first bytes, and then zeros
    const uint8_t* data;
    size_t length;
  };

  SAMEBITS_INLINE static Head headOf(const uint8_t* padded, size_t length) {
    static constexpr int64_t kOnesThenZeros[] = {-1, -1, 0, 0};
    const auto* zeros = reinterpret_cast<const uint8_t*>(kOnesThenZeros) + kHeadLength;
    return load<Head>(padded) & load<Head>(zeros - std::min(length, kHeadLength));
  }

  SAMEBITS_INLINE static uint64_t mix(Head bytes, uint64_t state) {
    const auto product =
        static_cast<__uint128_t>(bytes[0] ^ state ^ 0x9e3779b97f4a7c15) * (bytes[1] ^ 0xbf58476d1ce4e5b9);
    return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
  }

  SAMEBITS_INLINE static Text textAt(TextBytes buffer, uint64_t start, uint64_t end) {
    if (start > end || end > buffer.size) return {Head{}, nullptr, kDamaged};
    const uint8_t* data = buffer.data + start;
    const size_t length = end - start;
    if (__builtin_expect(buffer.size - start >= kHeadLength, true)) return {headOf(data, length), data, length};
    uint8_t padded[kHeadLength] = {};
    std::copy_n(data, length, padded);
    return {load<Head>(padded), data, length};
  }

  template <class Offset>
  void readOffsets(size_t first, size_t count) {
    const volatile Offset* offsets = static_cast<const Offset*>(chunk_.index) + first;
    const TextBytes buffer = chunk_.bufferCount ? chunk_.buffers[0] : TextBytes{};
    uint64_t start = offsets[0];
    for (size_t i = 0; i < count; ++i) {
      const uint64_t end = offsets[i + 1];
      texts_[i] = textAt(buffer, start, end);
      start = end;
    }
  }

  void readViews(size_t first, size_t count) {
    constexpr size_t kLongestInline = 12;
    for (size_t i = 0; i < count; ++i) {
      Head view = load<Head>(static_cast<const uint8_t*>(chunk_.index) + (first + i) * sizeof(Head));
      uint64_t low = view[0], high = view[1];
      // The compiler must not read the view again.
      asm("" : "+r"(low), "+r"(high));
      const size_t length = static_cast<uint32_t>(low);
      const size_t buffer = static_cast<uint32_t>(high);
      if (length <= kLongestInline) {
        view = Head{low >> 32 | high << 32, high >> 32};
        texts_[i] = {headOf(reinterpret_cast<const uint8_t*>(&view), length), nullptr, length};
      } else {
        texts_[i] = textAt(buffer < chunk_.bufferCount ? chunk_.buffers[buffer] : TextBytes{}, high >> 32,
                           (high >> 32) + length);
      }
    }
  }

  const TextChunk& chunk_;
  KeyTable& table_;
  Word validity_[kTileWords];
  Text texts_[kTileLength];
};
