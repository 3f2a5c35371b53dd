// What the kernels that read CSV share: bytes as masks, lists of words, and the cells of plain rows.
#pragma once

#include "kernels/bitmap.h"
#include "kernels/packet.h"

// The bytes that may be read past the end of any text, and written past the end of a text column.
constexpr size_t kTextSlack = 128;

// A character that a file does not use is 0, which no plain row holds.
struct Punctuation {
  uint8_t delimiter;
  uint8_t newline;
  uint8_t quote;
  uint8_t escape;
};

// How a row's quotes are read: by RFC 4180, with escapes too, or as text.
enum class Quoting : uint8_t { Doubled, Escaped, Literal };

constexpr size_t kByteLanes = std::max<size_t>(kRegisterBytes, 8);
using ByteLanes = Vector<uint8_t, kByteLanes>;
using Eights = Vector<uint64_t, kByteLanes / 8>;

// Bit j is the top bit of byte j.
template <class V>
SAMEBITS_INLINE Word byteSignBits(V v) {
#if defined(__x86_64__)
  if constexpr (sizeof(V) == 64) return _mm512_movepi8_mask((__m512i)v);
#endif
  Word bits = 0;
  for (size_t j = 0; j < kLengthOf<V>; ++j) {
    bits |= (v[j] & 0x8080808080808080ull) * 0x0002040810204081ull >> 56 << 8 * j;
  }
  return bits;
}

// Bit j says whether byte j of 64 passes a test on packets.
template <class Test>
SAMEBITS_INLINE Word bytesWhere(const uint8_t* bytes, Test test) {
  Word bits = 0;
  SAMEBITS_UNROLL
  for (size_t at = 0; at < kWordBits; at += kByteLanes) {
    bits |= Word{byteSignBits((Vector<long long, kByteLanes / 8>)test(load<ByteLanes>(bytes + at)))} << at;
  }
  return bits;
}

template <class... Signs>
SAMEBITS_INLINE Word bytesAmong(const uint8_t* bytes, Signs... signs) {
#if defined(__x86_64__)
  // GCC would turn each mask into a packet and back.
  if constexpr (kByteLanes == 64 && sizeof...(Signs) > 0) {
    return (_mm512_cmpeq_epi8_mask(load<__m512i>(bytes), _mm512_set1_epi8(signs)) | ...);
  }
#endif
  return bytesWhere(bytes, [=](ByteLanes v) { return ((v == splat<ByteLanes>(signs)) | ...); });
}

SAMEBITS_INLINE bool isDigit(uint8_t byte) { return static_cast<uint8_t>(byte - '0') <= 9; }
SAMEBITS_INLINE uint8_t foldCase(uint8_t byte) { return byte | 0x20; }
SAMEBITS_INLINE bool isAlphanumeric(uint8_t byte) {
  return isDigit(byte) || static_cast<uint8_t>(foldCase(byte) - 'a') < 26;
}
SAMEBITS_INLINE bool isSpace(uint8_t byte) { return byte == ' ' || static_cast<uint8_t>(byte - '\t') <= '\r' - '\t'; }

struct Span {
  const uint8_t* start;
  const uint8_t* end;

  size_t size() const { return end - start; }
};

SAMEBITS_INLINE Span trimmed(Span span) {
  while (span.start < span.end && isSpace(*span.start)) ++span.start;
  while (span.start < span.end && isSpace(span.end[-1])) --span.end;
  return span;
}

// The words of a list in which each ends with a 0.
inline std::vector<Span> wordsOf(Span list) {
  std::vector<Span> words;
  for (const uint8_t *start = list.start, *at = start; at < list.end; ++at) {
    if (*at != 0) continue;
    if (at > start) words.push_back({start, at});
    start = at + 1;
  }
  return words;
}

// One column of the rows that `splitRows` found.
struct PlainColumn {
  const uint8_t* text;
  size_t textSize;
  const uint32_t* starts;  // of the first row's cell
  size_t index;
  size_t stride;
  size_t rows;
  uint8_t quote;
  bool endsRow;

  SAMEBITS_INLINE size_t rowStart(size_t row) const {
    return std::min<size_t>((starts - index)[row * stride], textSize);
  }

  // With its quotes. A cell that lies outside the text is empty.
  SAMEBITS_INLINE Span written(size_t row) const {
    const size_t start = starts[row * stride], end = size_t{starts[row * stride + 1]} - 1;
    if (__builtin_expect(start > end || end > textSize, 0)) return {text, text};
    return {text + start, text + end - (endsRow && end > start && text[end - 1] == '\r')};
  }

  SAMEBITS_INLINE bool isQuoted(Span cell) const { return *cell.start == quote && cell.size() >= 2; }

  // Without the quotes around it. Those inside it are still doubled.
  SAMEBITS_INLINE Span content(size_t row) const {
    const Span cell = written(row);
    return isQuoted(cell) ? Span{cell.start + 1, cell.end - 1} : cell;
  }
};

// Rows in runs that start at whole words of a bitmap, a task for each.
class RowTasks {
 public:
  RowTasks(size_t rows, size_t costOfRow) : rows_(rows), work_(rows * costOfRow) {}

  size_t count() const { return (rows_ + kRows - 1) / kRows; }

  // Calls visit(task, range).
  template <class Visit>
  void run(const Visit& visit) const {
    parallelFor(count(), work_, [&](size_t t) { visit(t, Range{t * kRows, std::min(rows_, (t + 1) * kRows)}); });
  }

 private:
  static constexpr size_t kRows = 32 * kWordBits;
  size_t rows_;
  size_t work_;
};

enum class Outcome { Value, Null, Declined };

// What became of each row. A declined row counts as present, and JavaScript reads it.
struct Outcomes {
  Word* present;
  Word* declined;
};

struct OutcomeCounts {
  size_t nulls = 0;
  size_t declined = 0;
};

// Those of up to 64 rows, each a value unless noted.
struct WordOutcomes {
  Word nulls = 0;
  Word declined = 0;

  SAMEBITS_INLINE void note(size_t i, Outcome outcome) {
    if (outcome != Outcome::Value) (outcome == Outcome::Null ? nulls : declined) |= Word{1} << i;
  }

  SAMEBITS_INLINE void report(size_t firstRow, Outcomes outcomes, OutcomeCounts& counts) const {
    outcomes.present[firstRow / kWordBits] = ~nulls;
    outcomes.declined[firstRow / kWordBits] = declined;
    counts.nulls += __builtin_popcountll(nulls);
    counts.declined += __builtin_popcountll(declined);
  }
};

template <class Read>
SAMEBITS_INLINE OutcomeCounts readCells(Range range, Outcomes outcomes, Read read) {
  OutcomeCounts counts;
  for (size_t first = range.start; first < range.end; first += kWordBits) {
    const size_t count = std::min(kWordBits, range.end - first);
    WordOutcomes word;
    for (size_t i = 0; i < count; ++i) word.note(i, read(first + i));
    word.report(first, outcomes, counts);
  }
  return counts;
}

inline bool isNullCell(Span cell, const std::vector<Span>& nulls) {
  for (const Span& word : nulls) {
    if (word.size() == cell.size() && std::memcmp(word.start, cell.start, cell.size()) == 0) return true;
  }
  return cell.size() == 0;
}
