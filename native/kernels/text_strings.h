// Copies cells into Arrow's layout for text: bytes, and the offset at which each row starts.
#pragma once

#include "kernels/text_bytes.h"

struct StringJob {
  PlainColumn column;
  bool trims;
  // By the offset of each row's first byte, unless all follow RFC 4180.
  const Quoting* quotings;
  uint8_t escape;
  uint32_t* offsets;
  uint8_t* bytes;
  size_t room;
  Outcomes outcomes;
};

// The spaces beyond ASCII that JavaScript trims.
inline bool endsInWideSpace(Span text) {
  uint32_t last = 0;
  for (const uint8_t* at = text.end - std::min<size_t>(text.size(), 3); at < text.end; ++at) last = last << 8 | *at;
  return (last & 0xffff) == 0xc2a0 || last == 0xe19a80 || (last >= 0xe28080 && last <= 0xe2808a) || last == 0xe280a8 ||
         last == 0xe280a9 || last == 0xe280af || last == 0xe2819f || last == 0xe38080 || last == 0xefbbbf;
}

// Of UTF-8 that is not empty.
SAMEBITS_INLINE bool hasWideSpaceAround(Span text) {
  const size_t firstSize = std::min<size_t>(text.size(), *text.start < 0xe0 ? 2 : 3);
  return (*text.start >= 0x80 && endsInWideSpace({text.start, text.start + firstSize})) ||
         (text.end[-1] >= 0x80 && endsInWideSpace(text));
}

// Each task gathers its own rows, and moves them into place once the sizes of all are known.
class StringReader {
 public:
  explicit StringReader(const StringJob& job) : job_(job), tasks_(job.column.rows, 30), parts_(tasks_.count()) {}

  // The column is of no use if any cell was declined. The caller checks that its bytes are UTF-8.
  OutcomeCounts read() {
    tasks_.run([&](size_t task, Range range) { gather(parts_[task], range); });
    OutcomeCounts counts;
    size_t size = 0;
    for (Part& part : parts_) {
      counts.nulls += part.counts.nulls;
      counts.declined += part.counts.declined;
      part.offset = size;
      size += part.size;
    }
    if (size > job_.room) ++counts.declined;
    if (counts.declined > 0) return counts;
    job_.offsets[0] = 0;
    tasks_.run([&](size_t task, Range range) {
      const Part& part = parts_[task];
      std::memcpy(job_.bytes + part.offset, part.bytes.get(), part.size);
      const uint32_t offset = part.offset;
      uint32_t* ends = job_.offsets + 1;
      for (size_t row = range.start; row < range.end; ++row) ends[row] += offset;
    });
    return counts;
  }

 private:
  struct Part {
    std::unique_ptr<uint8_t[]> bytes;
    size_t size;
    size_t offset;
    OutcomeCounts counts;
  };

  // Of one cell. An escape of 0 is none.
  struct Signs {
    uint8_t quote;
    uint8_t escape;
    bool doublesQuotes;
  };

  void gather(Part& part, Range range) const {
    const PlainColumn column = job_.column;
    const bool trims = job_.trims;
    const Quoting* const quotings = job_.quotings;
    uint32_t* const ends = job_.offsets + 1;
    size_t room = 0;
    for (size_t row = range.start; row < range.end; ++row) {
      room += column.starts[row * column.stride + 1] - column.starts[row * column.stride];
    }
    room = std::min(room, column.textSize);
    part.bytes.reset(new uint8_t[room + kTextSlack]);
    uint8_t* const bytes = part.bytes.get();
    size_t size = 0;
    part.counts = readCells(
        range, job_.outcomes, [&](size_t row) __attribute__((always_inline)) {
          Span cell = column.written(row);
          const Quoting quoting = quotings ? quotings[column.rowStart(row)] : Quoting::Doubled;
          const bool heedsQuotes = quoting != Quoting::Literal, isQuoted = heedsQuotes && column.isQuoted(cell);
          const bool hasLateQuote =
              *cell.start == ' ' && heedsQuotes && std::memchr(cell.start, column.quote, cell.size()) != nullptr;
          if (isQuoted) cell = {cell.start + 1, cell.end - 1};
          // In a file of one column, a cell of spaces is a blank line.
          if (trims || (column.stride == 1 && trimmed(cell).size() == 0)) cell = trimmed(cell);
          if (cell.size() > room - size) return Outcome::Declined;
          const Signs signs = {column.quote, quoting == Quoting::Escaped ? job_.escape : uint8_t{0}, isQuoted};
          size += isQuoted || signs.escape ? copyUnescaped(cell, signs, bytes + size) : copy(cell, bytes + size);
          ends[row] = size;
          if (cell.size() == 0) return Outcome::Null;
          // Such a byte could complete a character that the row above left unfinished.
          const bool continuesCharacter = (*cell.start & 0xc0) == 0x80;
          const bool isOdd = continuesCharacter || hasLateQuote || (trims && hasWideSpaceAround(cell));
          return isOdd ? Outcome::Declined : Outcome::Value;
        });
    part.size = size;
  }

  SAMEBITS_INLINE static size_t copy(Span cell, uint8_t* to) {
    constexpr size_t kAtOnce = 32;
    size_t at = 0;
    do {
      std::memcpy(to + at, cell.start + at, kAtOnce);
      at += kAtOnce;
    } while (at < cell.size());
    return cell.size();
  }

  SAMEBITS_INLINE static size_t copyUnescaped(Span cell, Signs is, uint8_t* to) {
    size_t size = 0;
    while (cell.start < cell.end) {
      const size_t reach = std::min(cell.size(), kWordBits);
      const Word found = bytesAmong(cell.start, is.quote, is.escape) & lowBits(reach);
      const size_t kept = found ? __builtin_ctzll(found) + 1 : reach;
      size += copy({cell.start, cell.start + kept}, to + size);
      cell.start += kept;
      if (!found || cell.start == cell.end) continue;
      const uint8_t sign = cell.start[-1], next = *cell.start;
      if (sign == is.quote ? is.doublesQuotes : next == is.quote || next == sign) to[size - 1] = *cell.start++;
    }
    return size;
  }

  const StringJob& job_;
  const RowTasks tasks_;
  std::vector<Part> parts_;
};
