// Finds the cells of the plain rows at the start of some text, and stops before the first row that is not plain: one
// whose quotes are in doubt, that has another width, or that a reading rule might object to. Stopping early is always
// right, since lib/files/text reads on from there.
//
// Each block is first marked as if it began outside quotes. The blocks' counts then show how each really begins, and
// where its cells belong, so no thread waits for another or guesses. Quotes that are text take a further pass on one
// thread, and so do blank lines or spare delimiters that come and go.
#pragma once

#include "kernels/text_marks.h"
#include "kernels/text_quotes.h"
#include "kernels/text_words.h"

struct RowShape {
  // The usual number of cells, and the bounds that spare delimiters may leave it within.
  size_t width;
  size_t least;
  size_t most;
  // The cells from this one on must be empty.
  size_t named;
};

// The bytes from `from` on are still in a file, unless the descriptor is negative.
struct UnreadText {
  int descriptor;
  uint64_t position;
  size_t from;
};

struct SplitText {
  uint8_t* text;
  size_t size;
  Punctuation punctuation;
  QuoteRetries retries;
  RowShape shape;
  UnreadText unread;
  Marks marks;
  // Room for size + 1. A cell ends one byte before the next starts.
  uint32_t* starts;
  // As much room, for when lines differ in width. Each row then has the most starts, followed by its end.
  uint32_t* spacedStarts;
  Quoting* quotings;
};

struct PlainRows {
  size_t rows;
  size_t lines;
  bool metOddRow;
  bool areSpaced;
  bool areLoose = false;
};

class RowSplitter {
 public:
  RowSplitter(const SplitText& job, Span watchedWords)
      : job_(job), filter_(watchedWords, job.punctuation), blocks_((job.size + kBlockBytes - 1) / kBlockBytes) {}

  // Gives nothing if it could not read the file.
  std::optional<PlainRows> split() {
    parallelFor(blocks_.size(), work(), [&](size_t b) { readAndMark(b); });
    for (const Block& block : blocks_) {
      if (!block.wasRead) return std::nullopt;
    }
    listBlocks();
    size_t plainEnd = job_.size;
    QuoteWalk walk({job_.text, job_.text + job_.size}, job_.punctuation, job_.retries, job_.marks.quoted,
                   job_.quotings);
    const bool walks = firstOddBlock() && firstOddBlock()->looseAt == firstOddBlock()->oddAt;
    if (walks) {
      plainEnd = walk.run();
      parallelFor(blocks_.size(), work(), [&](size_t b) { markAsWalked(b); });
      listBlocks();
    }
    if (firstOddBlock()) plainEnd = std::min(plainEnd, firstOddBlock()->oddAt);
    const size_t listed = blocks_.empty() ? 0 : blocks_.back().cellsAfter();
    const size_t cells = std::upper_bound(job_.starts + 1, job_.starts + 1 + listed, plainEnd) - job_.starts - 1;
    const bool isRegular = std::all_of(blocks_.begin(), blocks_.end(), [](const Block& b) { return b.isRegular; });
    const size_t width = job_.shape.width;
    PlainRows found = isRegular ? PlainRows{cells / width, linesBefore(startOf(cells / width * width)), false, false}
                                : walkLines(cells);
    found.metOddRow |= plainEnd < job_.size;
    found.areLoose = walks && walk.isLoose();
    return found;
  }

 private:
  static constexpr size_t kBlockBytes = 1 << 17;
  static constexpr size_t kCostOfByte = 2;

  struct alignas(64) Block {
    bool wasRead = true;
    MarkCounts counts;
    size_t nulAt = SIZE_MAX;
    size_t escapeAt = SIZE_MAX;

    // The rest is found when its cells are listed.
    bool beginsQuoted = false;
    size_t cellsBefore = 0;
    size_t quotedNewlines = 0;
    // Whether each of its lines is a row.
    bool isRegular = false;
    // The row that holds this byte is not plain.
    size_t oddAt = SIZE_MAX;
    // The same, for a row that a walk of its quotes may still make sense of.
    size_t looseAt = SIZE_MAX;

    void noteOdd(size_t at) { oddAt = std::min(oddAt, at); }
    void noteLoose(size_t at) { noteOdd(looseAt = std::min(looseAt, at)); }
    size_t cellsAfter() const { return cellsBefore + counts.cells(beginsQuoted); }
  };

  size_t work() const { return job_.size * kCostOfByte; }
  Range bytesOf(size_t b) const { return {b * kBlockBytes, std::min(job_.size, (b + 1) * kBlockBytes)}; }
  Range wordsOfBlock(size_t b) const { return {bytesOf(b).start / kWordBits, wordsFor(bytesOf(b).end)}; }

  const Block* firstOddBlock() const {
    for (const Block& block : blocks_) {
      if (block.oddAt != SIZE_MAX) return &block;
    }
    return nullptr;
  }

  void readAndMark(size_t b) {
    Block& block = blocks_[b];
    const Range range = bytesOf(b);
    const UnreadText& unread = job_.unread;
    if (const size_t from = std::max(range.start, unread.from); unread.descriptor >= 0 && from < range.end) {
      block.wasRead =
          readAt(unread.descriptor, unread.position + from - unread.from, job_.text + from, range.end - from);
    }
    block.counts = markBlock(job_.text, range, job_.punctuation, job_.marks, [](size_t, Word all) { return all; });
    if (block.counts.mayHoldNul) block.nulAt = find(0, range);
    if (job_.punctuation.escape != 0) block.escapeAt = find(job_.punctuation.escape, range);
  }

  size_t find(uint8_t byte, Range range) const {
    const void* found = std::memchr(job_.text + range.start, byte, range.length());
    return found ? static_cast<const uint8_t*>(found) - job_.text : SIZE_MAX;
  }

  void markAsWalked(size_t b) {
    const Word* counted = job_.marks.quoted;
    blocks_[b].counts =
        markBlock(job_.text, bytesOf(b), job_.punctuation, job_.marks, [&](size_t w, Word) { return counted[w]; });
    blocks_[b].escapeAt = SIZE_MAX;
  }

  void listBlocks() {
    size_t cells = 0;
    bool quoted = false;
    for (Block& block : blocks_) {
      block = {block.wasRead, block.counts, block.nulAt, block.escapeAt, quoted, cells};
      block.noteOdd(block.nulAt);
      block.noteLoose(block.escapeAt);
      cells = block.cellsAfter();
      quoted ^= block.counts.carry != 0;
    }
    job_.starts[0] = 0;
    parallelFor(blocks_.size(), work(), [&](size_t b) {
      checkQuotes(b);
      listCells(b);
      blocks_[b].isRegular = hasOnlyRows(b);
    });
  }

  SAMEBITS_INLINE Word quotedAt(size_t w) const {
    return job_.marks.quoted[w] ^ -Word{blocks_[w * kWordBits / kBlockBytes].beginsQuoted};
  }

  // Quotes must stand around a cell, or doubled inside one.
  __attribute__((noinline)) void checkQuotes(size_t b) {
    Block& block = blocks_[b];
    const Range words = wordsOfBlock(b);
    const Marks marks = job_.marks;
    const Eights flip = splat<Eights>(-Word{block.beginsQuoted});
    size_t w = words.start;
    checkQuotesOfWord(block, w++);
    for (; w + kLengthOf<Eights> <= words.end; w += kLengthOf<Eights>) {
      const Eights quoted = load<Eights>(marks.quoted + w) ^ flip;
      const QuoteFaults<Eights> faults(quoted, load<Eights>(marks.quoted + w - 1) ^ flip,
                                       load<Eights>(marks.separators + w), load<Eights>(marks.separators + w - 1));
      const Eights all = faults.stray | faults.trailing | (quoted & load<Eights>(marks.newlines + w));
      if (byteSignBits((Vector<long long, kLengthOf<Eights>>)((ByteLanes)all != 0)) == 0) continue;
      for (size_t i = 0; i < kLengthOf<Eights>; ++i) checkQuotesOfWord(block, w + i);
    }
    for (; w < words.end; ++w) checkQuotesOfWord(block, w);
  }

  __attribute__((noinline)) void checkQuotesOfWord(Block& block, size_t w) const {
    const size_t at = w * kWordBits;
    const Word* separators = job_.marks.separators;
    const Word quoted = quotedAt(w), breaks = job_.marks.newlines[w] & quoted;
    block.quotedNewlines += __builtin_popcountll(breaks);
    if (block.oddAt < at) return;
    const QuoteFaults<Word> faults(quoted, w > 0 ? quotedAt(w - 1) : 0, separators[w],
                                   w > 0 ? separators[w - 1] : ~Word{0});
    if (faults.stray) block.noteLoose(at + __builtin_ctzll(faults.stray));
    for (Word left = faults.trailing; left; left &= left - 1) {
      const size_t after = at + __builtin_ctzll(left);
      if (!isWindowsLineEnd(after)) block.noteLoose(after);
    }
    for (Word left = breaks; left; left &= left - 1) {
      const size_t lineEnd = at + __builtin_ctzll(left);
      if (lineEnd < job_.size && partsTwoRows(lineEnd)) return block.noteOdd(lineEnd);
    }
  }

  bool isWindowsLineEnd(size_t at) const {
    return at + 1 < job_.size && job_.text[at] == '\r' && job_.text[at + 1] == '\n';
  }

  // Whether the lines on both sides of a quoted line end would be rows, if quotes meant nothing.
  bool partsTwoRows(size_t lineEnd) const {
    const uint8_t* text = job_.text;
    const Punctuation is = job_.punctuation;
    size_t cells = 1;
    for (size_t at = lineEnd; at > 0 && text[at - 1] != is.newline; --at) cells += text[at - 1] == is.delimiter;
    if (cells != job_.shape.width) return false;
    size_t at = lineEnd;
    while (at < job_.size && (text[at] == '\n' || text[at] == '\r')) ++at;
    for (cells = 1; at < job_.size && text[at] != is.newline; ++at) cells += text[at] == is.delimiter;
    return cells == job_.shape.width;
  }

  // Writes where each cell starts, and checks its first bytes.
  __attribute__((noinline)) void listCells(size_t b) {
    Block& block = blocks_[b];
    const Range words = wordsOfBlock(b);
    const Marks marks = job_.marks;
    const Word flip = -Word{block.beginsQuoted};
    uint32_t* to = job_.starts + 1 + block.cellsBefore;
    uint32_t* const end = job_.starts + 1 + block.cellsAfter();
    // Nearly every word has at most this many cells. A loop that always writes as many is never mispredicted.
    const size_t usual = std::min(kWordBits, (end - to) / words.length() + 2);
    const uint8_t* const text = job_.text;
    const uint8_t* const pairs = filter_.pairs();
    if (b == 0 && filter_.matches({text, text + job_.size})) block.noteOdd(0);
    size_t w = words.start;
    for (; w < words.end && end - to >= static_cast<ptrdiff_t>(2 * kWordBits); ++w) {
      Word left = marks.separators[w] & ~(marks.quoted[w] ^ flip);
      // Keeps the stores scalar, which is faster than gathering into packets.
      volatile uint32_t* ahead = to;
      const uint32_t* const usualEnd = to + usual;
      to += __builtin_popcountll(left);
      const size_t first = w * kWordBits + 1;
      uint8_t mayMatch = 0;
      do {
        SAMEBITS_UNROLL
        for (int i = 0; i < 3; ++i, left &= left - 1) {
          const size_t start = first + firstBitOrEnd(left);
          *ahead++ = start;
          mayMatch |= pairs[load<uint16_t>(text + start)];
        }
      } while (ahead < usualEnd || left);
      if (__builtin_expect(mayMatch, 0)) checkWords(block, w);
    }
    for (; w < words.end; ++w) {
      for (Word left = marks.separators[w] & ~quotedAt(w); left && to < end; left &= left - 1) {
        *to++ = w * kWordBits + 1 + __builtin_ctzll(left);
      }
      checkWords(block, w);
    }
  }

  // Of the cells that follow a word's separators.
  __attribute__((noinline)) void checkWords(Block& block, size_t w) const {
    const size_t at = w * kWordBits;
    for (Word left = job_.marks.separators[w] & ~quotedAt(w); left && block.oddAt > at; left &= left - 1) {
      const size_t start = std::min(job_.size, at + __builtin_ctzll(left) + 1);
      if (filter_.matches({job_.text + start, job_.text + job_.size})) block.noteOdd(start);
    }
  }

  // Never past the text, even if another thread rewrites the buffers.
  SAMEBITS_INLINE size_t startOf(size_t cell) const { return std::min<size_t>(job_.starts[cell], job_.size); }
  SAMEBITS_INLINE bool beginsLine(size_t start) const {
    return start == 0 || job_.text[start - 1] == job_.punctuation.newline;
  }

  bool hasOnlyRows(size_t b) const {
    const Block& block = blocks_[b];
    const size_t width = job_.shape.width, named = job_.shape.named;
    // The cells whose starts it wrote, and for the first block that of the whole text.
    const Range cells = {b == 0 ? 0 : block.cellsBefore + 1, block.cellsAfter() + 1};
    const auto firstInColumn = [&](size_t column) {
      return cells.start + (column + job_.shape.width - cells.start % job_.shape.width) % job_.shape.width;
    };
    if (block.cellsAfter() / width - block.cellsBefore / width != block.counts.newlines - block.quotedNewlines) {
      return false;
    }
    bool mayBeginBlank[256];
    for (unsigned byte = 0; byte < 256; ++byte) mayBeginBlank[byte] = isFiller(byte);
    for (size_t cell = firstInColumn(0); cell < cells.end; cell += width) {
      const size_t start = startOf(cell);
      if (!beginsLine(start) || (mayBeginBlank[job_.text[start]] && mayBeBlank(start))) return false;
    }
    for (size_t column = named; column < width; ++column) {
      for (size_t cell = firstInColumn(column); cell < cells.end; cell += width) {
        if (!endsAt(startOf(cell))) return false;
      }
    }
    return true;
  }

  // Takes the rows among the first cells one by one, and passes over blank lines.
  PlainRows walkLines(size_t cells) const {
    const RowShape shape = job_.shape;
    uint32_t* to = job_.spacedStarts;
    size_t first = 0;
    bool isOdd = false;
    for (size_t next = 1; next <= cells && !isOdd; ++next) {
      if (!beginsLine(startOf(next))) continue;
      const size_t start = startOf(first);
      if (mayBeBlank(start)) {
        // Quotes may hold what seems filler, and below a lone name a blank line is a null.
        isOdd = shape.named == 1 ||
                std::count(job_.text + start, job_.text + std::max(start, startOf(next)), job_.punctuation.quote) > 0;
      } else {
        const size_t width = next - first;
        isOdd = width < shape.least || width > shape.most || to - job_.spacedStarts + shape.most >= job_.size;
        for (size_t cell = first + shape.named; cell < next; ++cell) isOdd |= !endsAt(startOf(cell));
        if (!isOdd) to = copyRow({first, next}, to);
      }
      if (!isOdd) first = next;
    }
    *to = startOf(first);
    return {(to - job_.spacedStarts) / (shape.most + 1), linesBefore(startOf(first)), isOdd, true};
  }

  // The cells that a row lacks are empty, and start just after its last one, which so loses a carriage return.
  SAMEBITS_INLINE uint32_t* copyRow(Range cells, uint32_t* to) const {
    const size_t end = startOf(cells.end);
    const bool hasReturn = end > startOf(cells.end - 1) + 1 && job_.text[end - 2] == '\r';
    for (size_t i = 0; i < job_.shape.most; ++i)
      *to++ = i < cells.length() ? job_.starts[cells.start + i] : end - hasReturn;
    *to++ = end;
    return to;
  }

  bool endsAt(size_t at) const {
    return job_.text[at] == job_.punctuation.delimiter || job_.text[at] == job_.punctuation.newline ||
           isWindowsLineEnd(at);
  }

  bool isFiller(uint8_t byte) const { return byte == job_.punctuation.delimiter || filter_.isPadding(byte); }

  // With one column, a blank line is a row of one empty cell.
  bool mayBeBlank(size_t at) const {
    while (at < job_.size && isFiller(job_.text[at])) ++at;
    return job_.shape.width > 1 && job_.text[at] == job_.punctuation.newline;
  }

  size_t linesBefore(size_t end) const {
    size_t lines = 0;
    for (size_t b = 0; b < end / kBlockBytes; ++b) lines += blocks_[b].counts.newlines;
    for (size_t at = end / kBlockBytes * kBlockBytes; at < end; at += kWordBits) {
      lines += __builtin_popcountll(job_.marks.newlines[at / kWordBits] & lowBits(end - at));
    }
    return lines;
  }

  const SplitText job_;
  const WordFilter filter_;
  std::vector<Block> blocks_;
};
