// Reads numbers that fit a few words, a packet of them at a time. Most amounts fit one, and a double's 17 digits three.
#pragma once

#include "kernels/error_free.h"
#include "kernels/text_digits.h"

// Of 64 rows.
struct WordNumbers {
  Word read = 0;
  Word marked = 0;
};

struct WordDecimal {
  int64_t units;
  int digits;
  int places;
  bool isNegative;
};

// Takes a minus, digits and one mark before the last of them. It leaves other rows with any value, and also those with
// three places, whose mark may be in doubt, integers with more digits than a double, and numbers near a tie.
template <size_t kWords = 1>
class WordNumberReader {
 public:
  template <class Column>
  SAMEBITS_INLINE WordNumbers read(const Column column, size_t firstRow, uint8_t mark, double* values) {
    WordNumbers found;
    if (!gather(column, firstRow)) return found;
    const Eights marks = splat<Eights>(kEachByte * (mark ^ '0'));
    for (size_t i = 0; i < kWordBits; i += kLengthOf<Eights>) dropMarks(i, marks, found);
    for (Word* words : words_) join(words, words);
    join(places_, divisors_);
    for (size_t i = 0; i < kWordBits; i += kLengthOf<Eights>) {
      store(values + i, (Eights)quotientsAt(i, found) | load<Eights>(signs_ + i));
    }
    found.marked &= found.read;
    return found;
  }

  // The same number exactly, of a row that was read.
  SAMEBITS_INLINE WordDecimal decimalAt(size_t i, WordNumbers found) const {
    static_assert(kWords == 1);
    const bool isNegative = signs_[i] != 0;
    const int digits = sizes_[i] - isNegative - (found.marked >> i & 1);
    return {static_cast<int64_t>(bitCast<double>(words_[0][i])), digits, __builtin_clzll(places_[i]) / 8, isNegative};
  }

 private:
  static_assert(kWords == 1 || kWords == 3);
  using Doubles = Vector<double, kLengthOf<Eights>>;

  static constexpr size_t kBytes = kWords * sizeof(Word);
  static constexpr double kWordScale = 1e8;
  static constexpr Word kEachByte = 0x0101010101010101;
  static constexpr Word kLast = Word{1} << 56;
  // The bytes of the last word in which no mark is taken.
  static constexpr Word kNotAt = kLast | kLast >> 3 * 8;

  // Takes the last bytes of each cell, unless one lies too near the start of the text. Word 0 is the last.
  template <class Column>
  SAMEBITS_INLINE bool gather(const Column& column, size_t firstRow) {
    for (size_t i = 0; i < kWordBits; ++i) {
      const Span cell = column.content(firstRow + i);
      if (__builtin_expect(cell.end - column.text < static_cast<ptrdiff_t>(kBytes), 0)) return false;
      for (size_t w = 0; w < kWords; ++w) words_[w][i] = load<Word>(cell.end - (w + 1) * sizeof(Word));
      sizes_[i] = cell.size();
      signs_[i] = *cell.start;
    }
    return true;
  }

  SAMEBITS_INLINE static Eights exceeds(Eights sizes, int64_t limit) {
    return (Eights)((Vector<int64_t, kLengthOf<Eights>>)sizes > limit);
  }

  // Leaves the values of the cells' digits, after zeros. It also settles their signs and their divisors.
  SAMEBITS_INLINE void dropMarks(size_t i, Eights marks, WordNumbers& found) {
    const Eights isNegative = (Eights)(load<Eights>(signs_ + i) == '-');
    store(signs_ + i, isNegative << 63);
    const Eights size = load<Eights>(sizes_ + i) + isNegative;
    const Eights inFirstWord = ~Eights{} << -size % sizeof(Word) * 8;
    Eights faults = ~exceeds(size, 0) | exceeds(size, kBytes);
    Eights hasMark = {}, place = {}, scale = (Eights)splat<Doubles>(1.0), later = {};
    double scaleOfWord = 1;
    SAMEBITS_UNROLL
    for (size_t w = 0; w < kWords; ++w, scaleOfWord *= kWordScale) {
      Eights word = load<Eights>(words_[w] + i) ^ kEachByte * '0';
      word &= w + 1 < kWords ? inFirstWord | exceeds(size, (w + 1) * sizeof(Word)) : inFirstWord;
      if (w > 0) word &= exceeds(size, w * sizeof(Word));
      // A 1 in each byte that is no digit.
      const Eights other = (((word & kEachByte * 0x7f) + kEachByte * (0x80 - 10)) | word) >> 7 & kEachByte;
      const Eights otherBytes = (other << 8) - other;
      faults |= ((word ^ marks) & otherBytes) | (other & ((other - 1) | hasMark));
      if (w == 0) faults |= other & kNotAt;
      // 10^23 is no double.
      if (w == 2) faults |= other & 1;
      const Eights holdsMark = (Eights)(other != 0);
      const Eights whole = ((other - 1) & holdsMark) | hasMark;
      if (w > 0) store(words_[w - 1] + i, later | (word & whole) >> 56);
      later = (word & ~(whole | otherBytes)) | (word & whole) << 8;
      if (w > 0) scale = (scale & ~holdsMark) | (bitCast<Word>(scaleOfWord) & holdsMark);
      hasMark |= holdsMark;
      place |= other;
    }
    store(words_[kWords - 1] + i, later);
    // A 1 in place of the mark, read as a number, is the divisor within its word.
    store(places_ + i, place | (~hasMark & kLast));
    if constexpr (kWords > 1) {
      store(scales_ + i, scale);
      faults |= ~hasMark & exceeds(size, kDigitsOfDouble);
    }
    found.read |= Word{signBits((Doubles)(faults == 0))} << i;
    found.marked |= Word{signBits((Doubles)hasMark)} << i;
  }

  // Turns digits into doubles.
  SAMEBITS_INLINE static void join(const Word* words, Word* to) {
    for (size_t i = 0; i < kWordBits; i += kLengthOf<Eights>) {
      store(to + i, (Doubles)(joinedDigits(load<Eights>(words + i)) | bitCast<Word>(0x1p52)) - 0x1p52);
    }
  }

  SAMEBITS_INLINE Doubles quotientsAt(size_t i, WordNumbers& found) const {
    const Doubles last = load<Doubles>(words_[0] + i);
    if constexpr (kWords == 1) {
      return last / load<Doubles>(divisors_ + i);
    } else {
      // Far more than the correction below can be out by.
      constexpr double kDoubt = 0x1p-40;
      const Doubles divisor = load<Doubles>(divisors_ + i) * load<Doubles>(scales_ + i);
      // These have at most 15 digits, so `high` + `low` is the cell's digits exactly.
      const Doubles first = load<Doubles>(words_[2] + i) * kWordScale + load<Doubles>(words_[1] + i);
      Doubles high = first * kWordScale;
      Doubles low = productError(first, splat<Doubles>(kWordScale), high);
      low += addWithError(high, last);
      const Doubles quotient = high / divisor;
      const Doubles correction = (remainderOfProduct(high, quotient, divisor) + low) / divisor;
      const Doubles nearest = quotient + correction * (1 + kDoubt);
      found.read &= ~(Word{signBits((Doubles)(nearest != quotient + correction * (1 - kDoubt)))} << i);
      return nearest;
    }
  }

  alignas(64) Word words_[kWords][kWordBits];
  alignas(64) Word sizes_[kWordBits];
  alignas(64) Word places_[kWordBits];
  alignas(64) Word divisors_[kWordBits];
  alignas(64) Word scales_[kWordBits];
  alignas(64) Word signs_[kWordBits];
};
