// Where a text's delimiters, line ends and quoted cells are, as one bit for each byte.
#pragma once

#include "kernels/text_bytes.h"

struct Marks {
  static constexpr size_t kPlanes = 3;

  Word* separators;  // delimiters and line ends
  Word* newlines;
  Word* quoted;  // from an opening quote up to its closing one, if the block begins outside quotes
};

// The lowest set bit, without a branch. With none, it is 63 or 64.
SAMEBITS_INLINE size_t firstBitOrEnd(Word bits) {
#if defined(__x86_64__)
  // The instruction is slow on some processors that have only AVX2.
  if constexpr (kRegisterBytes == 64) return _tzcnt_u64(bits);
#endif
  constexpr bool kCountsBitsAtOnce = kRegisterBytes >= 32;
  return kCountsBitsAtOnce ? __builtin_popcountll((bits - 1) & ~bits) : __builtin_ctzll(bits | Word{1} << 63);
}

// Bit j is the parity of bits 0 to j, in a word or in each of a packet.
template <class Bits>
SAMEBITS_INLINE Bits runningParity(Bits bits) {
  SAMEBITS_UNROLL
  for (int shift = 1; shift < 64; shift *= 2) bits ^= bits << shift;
  return bits;
}

// Of a block, taken to begin outside quotes.
struct MarkCounts {
  size_t separators = 0;
  size_t unquotedSeparators = 0;
  size_t newlines = 0;
  // All ones if it ends inside them.
  Word carry = 0;
  // It may also be set by the bytes after the block.
  bool mayHoldNul = false;

  size_t cells(bool beginsQuoted) const { return beginsQuoted ? separators - unquotedSeparators : unquotedSeparators; }
};

// Turns the bits of quotes into those of the bytes between them, and counts.
SAMEBITS_INLINE void pairQuotes(const Marks marks, Range words, MarkCounts& counts) {
  size_t w = words.start;
  for (; w + kLengthOf<Eights> <= words.end; w += kLengthOf<Eights>) {
    store(marks.quoted + w, runningParity(load<Eights>(marks.quoted + w)));
  }
  for (; w < words.end; ++w) marks.quoted[w] = runningParity(marks.quoted[w]);
  for (w = words.start; w < words.end; ++w) {
    const Word own = marks.quoted[w], quoted = own ^ counts.carry;
    counts.carry ^= -(own >> 63);
    counts.unquotedSeparators += __builtin_popcountll(marks.separators[w] & ~quoted);
    marks.quoted[w] = quoted;
  }
}

// Marks a block that starts at a whole word. `counting(word, bits)` picks those of a word's quotes that count.
template <class Counting>
SAMEBITS_INLINE MarkCounts markBlock(const uint8_t* text, Range range, Punctuation is, const Marks marks,
                                     Counting counting) {
  MarkCounts counts;
  ByteLanes least = ~ByteLanes{};
  const auto markWord = [&](size_t w, Word inText) __attribute__((always_inline)) {
    const uint8_t* bytes = text + w * kWordBits;
    const Word newlines = bytesAmong(bytes, is.newline) & inText;
    const Word separators = newlines | (bytesAmong(bytes, is.delimiter) & inText);
    const Word quotes = bytesAmong(bytes, is.quote) & inText;
    for (size_t at = 0; at < kWordBits; at += kByteLanes) least = lesser(least, load<ByteLanes>(bytes + at));
    marks.separators[w] = separators;
    marks.newlines[w] = newlines;
    marks.quoted[w] = counting(w, quotes);
    counts.separators += __builtin_popcountll(separators);
    counts.newlines += __builtin_popcountll(newlines);
  };
  size_t w = range.start / kWordBits;
  for (; w < range.end / kWordBits; ++w) markWord(w, ~Word{0});
  if (range.end % kWordBits != 0) markWord(w, lowBits(range.end % kWordBits));
  pairQuotes(marks, {range.start / kWordBits, wordsFor(range.end)}, counts);
  counts.mayHoldNul = byteSignBits((Vector<long long, kByteLanes / 8>)(least == 0)) != 0;
  return counts;
}

// What RFC 4180 may object to, in one word of marks or a packet of them.
template <class Bits>
struct QuoteFaults {
  // Opening quotes that neither start a cell nor double a quote.
  Bits stray;
  // Bytes after a closing quote that neither end the cell nor double the quote.
  Bits trailing;

  // Each comes with the word before it.
  SAMEBITS_INLINE QuoteFaults(Bits quoted, Bits quotedBefore, Bits separators, Bits separatorsBefore) {
    const Bits oneBack = quoted << 1 | quotedBefore >> 63, twoBack = quoted << 2 | quotedBefore >> 62;
    stray = quoted & ~(oneBack | twoBack | separators << 1 | separatorsBefore >> 63);
    trailing = twoBack & ~(oneBack | quoted | separators);
  }
};
