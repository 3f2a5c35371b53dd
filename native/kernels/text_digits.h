// Turns digits into integers: a run of them in one cell, or the simple cells of many rows at once.
#pragma once

#include "kernels/text_bytes.h"

// Every number of so many digits fits the type.
constexpr int kDigitsOfDouble = 15;
constexpr int kDigitsOfInt64 = 18;
constexpr int kDigitsOfUint64 = 19;

template <class T, size_t kCount>
constexpr std::array<T, kCount> powersOfTen(T factor = 1) {
  std::array<T, kCount> powers{factor};
  for (size_t i = 1; i < kCount; ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}

constexpr auto kIntegerTens = powersOfTen<uint64_t, kDigitsOfUint64 + 1>();

// Appends a run of digits to `value`, which may wrap, and gives its end.
SAMEBITS_INLINE const uint8_t* appendDigits(Span text, uint64_t& value) {
  for (; text.start < text.end && isDigit(*text.start); ++text.start) value = value * 10 + (*text.start - '0');
  return text.start;
}

// Each lane's bytes are digits, the highest first. They become pairs, fours, and then one number.
SAMEBITS_INLINE Eights joinedDigits(Eights digits) {
  using Pairs = Vector<uint16_t, kByteLanes / 2>;
  using Fours = Vector<uint32_t, kByteLanes / 4>;
  const Fours weights = (Fours)splat<Eights>(uint64_t{1} << 32 | 10000);
  const Pairs pairs = (Pairs)digits * uint16_t{10 << 8 | 1} >> 8;
  const Eights halves = (Eights)(((Fours)pairs * uint32_t{100 << 16 | 1} >> 16) * weights);
  return (halves >> 32) + (halves & UINT32_MAX);
}

// A cell that is digits, perhaps with a minus before them and one mark among them.
struct SimpleCell {
  // 0 if the cell is anything else.
  uint8_t digits;
  uint8_t places;
  bool hasMark;
  bool isNegative;
};

// Reads up to 64 cells of under kBytes characters. Each step is a loop of its own, since a CPU overlaps the rows of a
// short loop and not those of a long one.
template <size_t kBytes>
class SimpleCells {
 public:
  // Gives the size of the longest cell.
  template <class Column>
  SAMEBITS_INLINE size_t read(const Column column, Range rows, uint8_t mark) {
    size_t longest = 0;
    for (size_t i = 0; i < rows.length(); ++i) {
      Span cell = column.content(rows.start + i);
      const bool isNegative = *cell.start == '-' && cell.size() > 0;
      cell.start += isNegative;
      longest = std::max(longest, cell.size());
      const bool fits = cell.size() - 1 < kBytes - 1 && cell.end - column.text > static_cast<ptrdiff_t>(kBytes);
      cells_[i] = fits ? alignDigits(cell, mark, digits_[i]) : SimpleCell{};
      cells_[i].isNegative = isNegative;
    }
    joinDigits();
    return longest;
  }

  SimpleCell cell(size_t i) const { return cells_[i]; }

  // Eight digits as a number. Group 0 is the last eight.
  uint64_t group(size_t i, size_t fromEnd) const { return load<uint64_t>(digits_[i] + kBytes - 8 * (fromEnd + 1)); }

 private:
  static constexpr size_t kLanes = std::min(kBytes, kByteLanes);
  using Bytes = Vector<uint8_t, kLanes>;

  // All ones in the last `count` of kBytes bytes, from byte `at` on.
  SAMEBITS_INLINE static Bytes lastBytes(size_t count, size_t at) {
    static constexpr uint64_t kOnes = ~uint64_t{0}, kEdge[] = {0, 0, 0, 0, kOnes, kOnes, kOnes, kOnes};
    return load<Bytes>(reinterpret_cast<const uint8_t*>(kEdge) + sizeof kEdge / 2 - kBytes + count + at);
  }

  // Writes the values of the digits, without the mark and after zeros.
  SAMEBITS_INLINE static SimpleCell alignDigits(Span cell, uint8_t mark, uint8_t* to) {
    const uint8_t* first = cell.end - kBytes;
    uint32_t digitBits = 0, markBits = 0;
    for (size_t at = 0; at < kBytes; at += kLanes) {
      const Bytes bytes = load<Bytes>(first + at);
      digitBits |= byteSignBits((Vector<long long, kLanes / 8>)(static_cast<Bytes>(bytes - '0') <= 9)) << at;
      markBits |= byteSignBits((Vector<long long, kLanes / 8>)(bytes == splat<Bytes>(mark))) << at;
    }
    const size_t before = kBytes - cell.size();
    const uint32_t others = (digitBits ^ static_cast<uint32_t>(lowBits(kBytes))) >> before;
    if ((others & ~(markBits >> before)) | (others & (others - 1))) return {};
    const bool hasMark = others != 0;
    const size_t digits = cell.size() - hasMark;
    const size_t unmoved = hasMark ? digits - __builtin_ctz(others) : digits;
    for (size_t at = 0; at < kBytes; at += kLanes) {
      const Bytes stays = lastBytes(unmoved, at);
      const Bytes joined = (load<Bytes>(first + at) & stays) | (load<Bytes>(first + at - 1) & ~stays);
      store(to + at, static_cast<Bytes>((joined - '0') & lastBytes(digits, at)));
    }
    return {static_cast<uint8_t>(digits), static_cast<uint8_t>(hasMark ? unmoved : 0), hasMark, false};
  }

  SAMEBITS_INLINE void joinDigits() {
    uint8_t* const all = reinterpret_cast<uint8_t*>(digits_);
    for (size_t at = 0; at < sizeof digits_; at += kByteLanes) store(all + at, joinedDigits(load<Eights>(all + at)));
  }

  alignas(64) uint8_t digits_[kWordBits][kBytes] = {};
  SimpleCell cells_[kWordBits];
};
