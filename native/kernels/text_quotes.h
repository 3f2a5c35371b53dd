// Tells the quotes around cells from those that are text, as in 5" pipe, row by row. Where RFC 4180 is sure to fail, it
// makes the same second attempt as `cut` in lib/files/text/records.ts. In any doubt it stops.
#pragma once

#include "kernels/text_bytes.h"

// What is tried on a row that breaks RFC 4180.
struct QuoteRetries {
  bool backslashes;
  bool plainText;
};

class QuoteWalk {
 public:
  // `counted` gets a bit for each quote that opens or closes a cell, or is doubled in one. `quotings` gets each row's,
  // at the offset of its first byte.
  QuoteWalk(Span text, Punctuation punctuation, QuoteRetries retries, Word* counted, Quoting* quotings)
      : text_(text.start),
        size_(text.size()),
        is_(punctuation),
        escape_(punctuation.escape ? punctuation.escape : '\\'),
        retries_(retries),
        counted_(counted),
        quotings_(quotings) {}

  // Gives the start of the row at which it stopped, or the size of the text.
  size_t run() {
    std::fill_n(counted_, wordsFor(size_), 0);
    for (size_t start = 0; start < size_; start = end_) {
      Reading reading = walkRow(start, is_.escape ? Quoting::Escaped : Quoting::Doubled);
      if (reading == Reading::Bad) reading = retry(start);
      if (reading != Reading::Good) return start;
    }
    return size_;
  }

  // Whether a row's quoting may be other than RFC 4180's.
  bool isLoose() const { return hasRetried_ || is_.escape != 0; }

 private:
  enum class Reading { Good, Bad, Unsure };

  // The first line end, quote or escape from `at` on, or the size of the text.
  SAMEBITS_INLINE size_t nextSign(size_t at) {
    for (; at < size_; at = signsAt_ + kWordBits) {
      if (at < signsAt_ || at - signsAt_ >= kWordBits) findSigns(at);
      if (const Word ahead = signs_ >> (at - signsAt_)) return std::min(size_, at + __builtin_ctzll(ahead));
    }
    return size_;
  }

  SAMEBITS_INLINE void findSigns(size_t at) {
    signs_ = bytesAmong(text_ + at, is_.newline, is_.quote, escape_);
    signsAt_ = at;
  }

  bool endsCell(size_t at) const { return at >= size_ || text_[at] == is_.delimiter || text_[at] == is_.newline; }

  // A row that the text ends in is good, since it has no line end that could count.
  Reading walkRow(size_t start, Quoting quoting) {
    quotings_[start] = quoting;
    bool isInside = false, spansLines = false;
    size_t afterLast = start, at = nextSign(start);
    for (; at < size_ && (isInside || text_[at] != is_.newline); at = nextSign(at + 1)) {
      if (text_[at] == is_.newline) {
        spansLines = true;
      } else if (text_[at] != is_.quote) {
        at += quoting == Quoting::Escaped && (text_[at + 1] == escape_ || text_[at + 1] == is_.quote);
      } else if (isInside || at == afterLast || text_[at - 1] == is_.delimiter) {
        counted_[at / kWordBits] |= Word{1} << at % kWordBits;
        isInside = !isInside;
        afterLast = at + 1;
        if (isInside || endsCell(at + 1) || text_[at + 1] == is_.quote) continue;
        if (text_[at + 1] == '\r' && (at + 2 >= size_ || text_[at + 2] == '\n')) continue;
        return !spansLines && holdsText(at + 1) ? Reading::Bad : Reading::Unsure;
      }
    }
    end_ = at + 1;
    return Reading::Good;
  }

  // Whether the rest of a cell is surely more than spaces, which may follow a closing quote.
  bool holdsText(size_t at) const {
    while (!endsCell(at) && (isSpace(text_[at]) || text_[at] >= 0x80)) ++at;
    return !endsCell(at);
  }

  Reading retry(size_t start) {
    bool hasEscapedQuote = false;
    size_t at = nextSign(start);
    for (; at < size_ && text_[at] != is_.newline; at = nextSign(at + 1)) {
      if (text_[at] != is_.quote) continue;
      counted_[at / kWordBits] &= ~(Word{1} << at % kWordBits);
      hasEscapedQuote |= at > start && text_[at - 1] == '\\';
    }
    end_ = at + 1;
    if (!(hasEscapedQuote ? retries_.backslashes : retries_.plainText)) return Reading::Bad;
    hasRetried_ = true;
    if (hasEscapedQuote) return walkRow(start, Quoting::Escaped);
    quotings_[start] = Quoting::Literal;
    return Reading::Good;
  }

  const uint8_t* const text_;
  const size_t size_;
  const Punctuation is_;
  const uint8_t escape_;
  const QuoteRetries retries_;
  Word* const counted_;
  Quoting* const quotings_;
  // Of the 64 bytes from `signsAt_` on.
  Word signs_ = 0;
  size_t signsAt_ = SIZE_MAX;
  // Of the row that was last walked.
  size_t end_ = 0;
  bool hasRetried_ = false;
};
