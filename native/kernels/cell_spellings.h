// The fast lane of `spelledCell` in lib/audit/tables/cell.ts: the plain values that texts spell.
#pragma once

#include "kernels/cell_column.h"
#include "kernels/text_numbers.h"
#include "kernels/text_short_numbers.h"
#include "kernels/text_times.h"

class CellSpellings {
 public:
  // The tile starts at row `first`.
  CellSpellings(const CellColumn& column, size_t first, CellTile& tile)
      : column_(column), texts_(column.texts()), first_(first), tile_(tile) {}

  __attribute__((noinline)) NumberCensus read() {
    if (column_.isInOrder({first_, first_ + tile_.rows}) && !column_.nullsComeFirst && texts_.size > 0) {
      readRuns();
    } else {
      readEach({0, tile_.rows});
    }
    return census_;
  }

 private:
  static constexpr int kLongestNumber = 400;

  SAMEBITS_INLINE Span textOf(size_t row) const { return texts_.content(first_ + row); }

  __attribute__((noinline)) void readEach(Range rows) {
    column_.each(
        first_, rows,
        tile_, [&](size_t row, size_t at) __attribute__((always_inline)) { return spelling(row, texts_.content(at)); });
  }

  // Takes plain numbers 64 rows at a time, unless a run of rows starts with a date.
  SAMEBITS_INLINE void readRuns() {
    // No digit is taken for a mark.
    const uint8_t mark = column_.mark ? column_.mark : '0';
    SimpleCells<32> simple;
    for (size_t start = 0; start < tile_.rows; start += kWordBits) {
      const Range rows = {start, std::min(start + kWordBits, tile_.rows)};
      if (looksLikeTime(textOf(start))) {
        readEach(rows);
      } else if (rows.length() < kWordBits || !readShortNumbers(start, mark)) {
        simple.read(texts_, {first_ + rows.start, first_ + rows.end}, mark);
        column_.each(
            first_, rows, tile_, [&](size_t row, size_t) __attribute__((always_inline)) {
              const CellKind kind = simpleNumber(row, simple, row - start);
              return kind == CellKind::Declined ? spelling(row, textOf(row)) : kind;
            });
      }
    }
  }

  // Gives false, and leaves the 64 rows to be read again, unless most are numbers of up to eight characters.
  __attribute__((noinline)) bool readShortNumbers(size_t start, uint8_t mark) {
    constexpr int kMostOthers = 16;
    if (textOf(start).size() > sizeof(Word)) return false;
    alignas(64) double values[kWordBits] = {};
    const WordNumbers found = WordNumberReader().read(texts_, first_ + start, mark, values);
    Word others = ~found.read | (column_.validity ? ~load<Word>(column_.validity + (first_ + start) / 8) : 0);
    for (size_t i = 0; i < kWordBits; ++i) {
      const Span cell = textOf(start + i);
      if (cell.size() < 2) continue;
      // A code such as 007 is no number.
      const uint8_t* const digits = cell.start + (*cell.start == '-' && cell.size() > 2);
      others |= static_cast<Word>((digits[0] == '0') & isDigit(digits[1])) << i;
    }
    if (__builtin_popcountll(others) > kMostOthers) return false;
    others |= readDoubles(reinterpret_cast<const uint8_t*>(values), start, tile_);
    census_.integers += __builtin_popcountll(~others & ~found.marked);
    census_.marked += __builtin_popcountll(~others & found.marked);
    for (; others != 0; others &= others - 1) {
      const size_t row = start + __builtin_ctzll(others);
      readEach({row, row + 1});
    }
    return true;
  }

  SAMEBITS_INLINE CellKind simpleNumber(size_t row, const SimpleCells<32>& simple, size_t i) {
    const SimpleCell cell = simple.cell(i);
    const int wholeDigits = cell.digits - cell.places;
    if (wholeDigits == 0 || simple.group(i, 3) != 0 || simple.group(i, 2) >= 1000) return CellKind::Declined;
    const uint64_t units =
        (simple.group(i, 2) * kIntegerTens[8] + simple.group(i, 1)) * kIntegerTens[8] + simple.group(i, 0);
    const bool startsWithZero =
        (cell.digits > kDigitsOfUint64) | (units < kIntegerTens[std::min(cell.digits - 1, kDigitsOfUint64)]);
    if (startsWithZero & (wholeDigits > 1)) return CellKind::Declined;
    if (tile_.number(row, cell.isNegative, units, cell.places) == CellKind::Declined) return CellKind::Declined;
    census_.integers += !cell.hasMark;
    census_.marked += cell.hasMark;
    if (cell.places == 3 && wholeDigits <= 3 && !startsWithZero) noteDoubtful(units % 10 == 0);
    return CellKind::Number;
  }

  SAMEBITS_INLINE void noteDoubtful(bool endsInZero) {
    ++census_.doubtful;
    census_.hasDoubtfulZero |= endsInZero;
  }

  SAMEBITS_INLINE static bool looksLikeTime(Span cell) {
    return cell.size() >= sizeof "2024-01-31" - 1 && cell.start[4] == '-';
  }

  SAMEBITS_INLINE CellKind spelling(size_t row, Span written) {
    // A word is read four bytes at once.
    if (written.size() == 0 || column_.bytes.end - written.end < 4) return CellKind::Declined;
    const Span cell = trimmed(written);
    if (column_.nullsComeFirst && isNullCell(cell, column_.nulls)) return CellKind::Null;
    if (looksLikeTime(cell)) return spelledTime(row, cell);
    const bool isNegative = *cell.start == '-';
    const uint8_t* const first = cell.start + (isNegative & (cell.size() > 0));
    uint64_t units = 0;
    const uint8_t* at = appendDigits({first, cell.end}, units);
    int digits = at - first, places = 0;
    if (digits == 0) return word(row, cell);
    if (*first == '0' && digits > 1)
      return at == cell.end ? tile_.text(row, written, column_.bytes.end) : CellKind::Declined;
    const bool hasMark = at < cell.end && *at == column_.mark && column_.mark != 0;
    if (hasMark) {
      const uint8_t* const fraction = at + 1;
      at = appendDigits({fraction, cell.end}, units);
      places = std::min<ptrdiff_t>(at - fraction, kLongestNumber);
      digits += places;
      if (digits > kDigitsOfUint64 && *first == '0') {
        for (const uint8_t* zero = fraction - 1; zero < at && (zero < fraction || *zero == '0'); ++zero) --digits;
      }
    }
    if (digits > kDigitsOfUint64 || places == kLongestNumber) return CellKind::Declined;
    const bool hasExponent = at < cell.end;
    const std::optional<int> exponent = hasExponent ? exponentOf({at, cell.end}) : 0;
    if (!exponent || places - *exponent > kLongestNumber) return CellKind::Declined;
    if (tile_.number(row, isNegative, units, places - *exponent) == CellKind::Declined) return CellKind::Declined;
    census_.integers += !hasMark && !hasExponent;
    census_.marked += hasMark;
    if (places == 3 && !hasExponent && digits <= 6 && *first != '0') noteDoubtful(cell.end[-1] == '0');
    return CellKind::Number;
  }

  SAMEBITS_INLINE CellKind spelledTime(size_t row, Span cell) {
    const int places = cell.size() > sizeof "2024-01-31T12:30:00Z" - 1 ? kNanosecondPlaces : 0;
    const std::optional<int64_t> ticks = ticksOf(cell, places);
    return ticks ? tile_.time(row, *ticks, places) : CellKind::Declined;
  }

  SAMEBITS_INLINE CellKind word(size_t row, Span cell) {
    constexpr uint32_t kLowerCase = 0x20202020;
    if (isNullCell(cell, column_.nulls)) return CellKind::Null;
    const uint32_t start = load<uint32_t>(cell.start) | kLowerCase;
    const bool isTrue = cell.size() == 4 && std::memcmp(&start, "true", 4) == 0;
    const bool isFalse = cell.size() == 5 && std::memcmp(&start, "fals", 4) == 0 && foldCase(cell.start[4]) == 'e';
    return isTrue || isFalse ? tile_.put(row, CellKind::Boolean, isTrue, 0) : CellKind::Declined;
  }

  const CellColumn& column_;
  const TextEntries texts_;
  const size_t first_;
  CellTile& tile_;
  NumberCensus census_;
};
