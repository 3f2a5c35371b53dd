// Reads cells that hold numbers as programs write them (a sign, digits, a decimal mark and an exponent), or amounts.
#pragma once

#include "kernels/nearest_double.h"
#include "kernels/text_amounts.h"
#include "kernels/text_digits.h"
#include "kernels/text_short_numbers.h"

constexpr auto kExactTens = powersOfTen<double, 23>();
constexpr std::array<double, 23> kSignedTens[] = {kExactTens, powersOfTen<double, 23>(-1)};

// Of text such as e-7, which is not empty.
inline std::optional<int> exponentOf(Span text) {
  constexpr size_t kLongestExponent = 3;
  if (foldCase(*text.start++) != 'e' || text.size() == 0) return std::nullopt;
  const bool isNegative = *text.start == '-';
  text.start += isNegative || *text.start == '+';
  uint64_t value = 0;
  if (text.size() - 1 >= kLongestExponent || appendDigits(text, value) != text.end) return std::nullopt;
  return isNegative ? -static_cast<int>(value) : static_cast<int>(value);
}

struct NumberJob {
  PlainColumn column;
  // 0 declines every cell that has a mark.
  uint8_t mark;
  // The one that cells may have.
  Span currency;
  std::vector<Span> nulls;
  // Whether a null may look like a number.
  bool nullsComeFirst;
  bool declinesLongIntegers;
  double* values;
  // If not null, each number is also given exactly, as units × 10^−scale.
  int64_t* units;
  int16_t* scales;
  Outcomes outcomes;
};

// Of the cells that were not declined: see NumberCensus in lib/kernels/native/text.ts.
struct NumberCensus {
  OutcomeCounts outcomes;
  size_t integers = 0;
  size_t marked = 0;
  size_t doubtful = 0;
  bool hasDoubtfulZero = false;
  int scale = 0;
  int wholeDigits = 0;
  size_t partedIntegers = 0;
  size_t partedFractions = 0;
  size_t doubtfulThousands = 0;
  size_t doubtfulThousandsOfMoney = 0;
  bool hasDoubtfulMoney = false;

  void add(const NumberCensus& other) {
    outcomes.nulls += other.outcomes.nulls;
    outcomes.declined += other.outcomes.declined;
    integers += other.integers;
    marked += other.marked;
    doubtful += other.doubtful;
    hasDoubtfulZero |= other.hasDoubtfulZero;
    scale = std::max(scale, other.scale);
    wholeDigits = std::max(wholeDigits, other.wholeDigits);
    partedIntegers += other.partedIntegers;
    partedFractions += other.partedFractions;
    doubtfulThousands += other.doubtfulThousands;
    doubtfulThousandsOfMoney += other.doubtfulThousandsOfMoney;
    hasDoubtfulMoney |= other.hasDoubtfulMoney;
  }
};

template <bool kGivesUnits>
class NumberReader {
 public:
  explicit NumberReader(const NumberJob& job)
      : job_(job), column_(job.column), mark_(job.mark), values_(job.values), powers_(PowersOfFive::table()) {}

  NumberCensus read(Range range) {
    if (!job_.nullsComeFirst) {
      while (range.length() >= kWordBits && tryWords<1>(range.start)) range.start += kWordBits;
      if constexpr (!kGivesUnits) {
        while (range.length() >= kWordBits && tryWords<3>(range.start)) range.start += kWordBits;
      }
      if (range.length() == 0) return census_;
    }
    SimpleCells<kShortCell> shortCells;
    SimpleCells<2 * kShortCell> longCells;
    // Cells are about as long as those above them.
    size_t longest = column_.content(range.start).size();
    for (size_t first = range.start; first < range.end; first += kWordBits) {
      const Range rows = {first, std::min(range.end, first + kWordBits)};
      longest = longest < kShortCell ? readRows(rows, shortCells) : readRows(rows, longCells);
    }
    return census_;
  }

 private:
  static constexpr size_t kShortCell = kDigitsOfDouble + 1;
  static constexpr size_t kLongestCell = 400;

  // Reads 64 rows, unless so many are left over that another way is quicker.
  template <size_t kWords>
  __attribute__((noinline)) bool tryWords(size_t first) {
    constexpr int kMostLeftOver = 12;
    WordNumberReader<kWords> reader;
    const WordNumbers found = reader.read(column_, first, mark_, values_ + first);
    if (__builtin_popcountll(~found.read) > kMostLeftOver) return false;
    census_.marked += __builtin_popcountll(found.marked);
    census_.integers += __builtin_popcountll(found.read & ~found.marked);
    if constexpr (kGivesUnits) storeDecimals(first, reader, found);
    WordOutcomes outcomes;
    for (Word left = ~found.read; left; left &= left - 1) {
      const size_t i = __builtin_ctzll(left);
      outcomes.note(i, readOther(first + i));
    }
    outcomes.report(first, job_.outcomes, census_.outcomes);
    return true;
  }

  SAMEBITS_INLINE void storeDecimals(size_t first, const WordNumberReader<1>& reader, WordNumbers found) {
    NumberCensus census;
    for (Word left = found.read; left; left &= left - 1) {
      const size_t i = __builtin_ctzll(left);
      const auto [units, digits, places, isNegative] = reader.decimalAt(i, found);
      storeUnits(first + i, isNegative, units, digits, places, census);
    }
    census_.add(census);
  }

  template <size_t kBytes>
  __attribute__((noinline)) size_t readRows(Range rows, SimpleCells<kBytes>& simple) {
    const size_t longest = simple.read(column_, rows, mark_);
    const bool nullsComeFirst = job_.nullsComeFirst;
    NumberCensus census;
    census.outcomes = readCells(
        rows, job_.outcomes, [&](size_t row) __attribute__((always_inline)) {
          const bool mayBeNull = nullsComeFirst && isNullCell(column_.content(row), job_.nulls);
          return !mayBeNull && readSimple(simple, row - rows.start, row, census) ? Outcome::Value : readOther(row);
        });
    census_.add(census);
    return longest;
  }

  template <size_t kBytes>
  SAMEBITS_INLINE bool readSimple(const SimpleCells<kBytes>& simple, size_t i, size_t row, NumberCensus& census) {
    const SimpleCell cell = simple.cell(i);
    if (cell.digits == 0) return false;
    uint64_t units = simple.group(i, 1) * kIntegerTens[8] + simple.group(i, 0);
    double value;
    if constexpr (kBytes == kShortCell) {
      value = static_cast<int64_t>(units) / kSignedTens[cell.isNegative][cell.places];
    } else {
      constexpr int kMostDigits = kGivesUnits ? kDigitsOfInt64 : kDigitsOfUint64;
      if (simple.group(i, 3) != 0 || simple.group(i, 2) >= kIntegerTens[kMostDigits - 16]) return false;
      if (!cell.hasMark && cell.digits > kDigitsOfDouble && job_.declinesLongIntegers) return false;
      units += simple.group(i, 2) * kIntegerTens[16];
      value = powers_.nearest(units, -cell.places) * kSignedTens[cell.isNegative][0];
      if (value != value) return false;
    }
    census.integers += !cell.hasMark;
    census.marked += cell.hasMark;
    if (cell.places == 3) census.doubtful += noteDoubt(units, cell.digits, census);
    store(row, cell.isNegative, value, units, std::min<int>(cell.digits, kDigitsOfInt64), cell.places, census);
    return true;
  }

  __attribute__((noinline)) Outcome readOther(size_t row) {
    const Span cell = trimmed(column_.content(row));
    const bool isNull = cell.size() == 0 || (job_.nullsComeFirst && isNullCell(cell, job_.nulls));
    if (!isNull && (readAny(cell, row) || readAmount(cell, row) || readNaN(cell, row))) return Outcome::Value;
    store(row, false, 0, 0, 0, 0, census_);
    return isNull || isNullCell(cell, job_.nulls) ? Outcome::Null : Outcome::Declined;
  }

  SAMEBITS_INLINE void store(size_t row, bool isNegative, double value, uint64_t units, int digits, int scale,
                             NumberCensus& census) {
    values_[row] = value;
    if constexpr (kGivesUnits) storeUnits(row, isNegative, units, digits, scale, census);
  }

  SAMEBITS_INLINE void storeUnits(size_t row, bool isNegative, uint64_t units, int digits, int scale,
                                  NumberCensus& census) {
    job_.units[row] = isNegative ? -units : units;
    job_.scales[row] = scale;
    census.scale = std::max(census.scale, scale);
    census.wholeDigits = std::max(census.wholeDigits, digits - scale);
  }

  // Whether a cell with three digits after a point or comma is in doubt: 12.345 is, and 0.123, 012.345 and 1234.567 are
  // not.
  SAMEBITS_INLINE static bool noteDoubt(uint64_t units, int digits, NumberCensus& census) {
    const bool isDoubtful = digits >= 4 && digits <= 6 && units >= kIntegerTens[digits - 1];
    census.hasDoubtfulZero |= isDoubtful & (units % 10 == 0);
    return isDoubtful;
  }

  SAMEBITS_INLINE bool readAny(Span cell, size_t row) {
    if (cell.size() > kLongestCell) return false;
    const bool isNegative = *cell.start == '-';
    cell.start += isNegative | (*cell.start == '+');
    uint64_t units = 0;
    const uint8_t* at = appendDigits(cell, units);
    int digits = at - cell.start, places = 0;
    const bool hasMark = at < cell.end && *at == mark_;
    if (hasMark) {
      const uint8_t* fraction = at + 1;
      at = appendDigits({fraction, cell.end}, units);
      places = at - fraction;
      digits += places;
    }
    const bool hasExponent = at < cell.end;
    const std::optional<int> exponent = hasExponent ? exponentOf({at, cell.end}) : 0;
    if (digits == 0 || !exponent) return false;
    const bool isInteger = !hasMark && !hasExponent;
    if (isInteger && digits > kDigitsOfDouble && job_.declinesLongIntegers) return false;
    const int scale = places - *exponent;
    if (digits > kDigitsOfInt64) digits -= leadingZeros({cell.start, at});
    if (kGivesUnits && digits > kDigitsOfInt64) return false;

    double magnitude;
    if (digits <= kDigitsOfDouble && static_cast<size_t>(scale) < kExactTens.size()) {
      magnitude = static_cast<int64_t>(units) / kExactTens[scale];
    } else {
      magnitude = digits <= kDigitsOfUint64 ? powers_.nearest(units, -scale) : nearestToLong({cell.start, at}, scale);
      if (magnitude != magnitude) return false;
    }
    census_.integers += isInteger;
    census_.marked += hasMark;
    if (places == 3 && !hasExponent) census_.doubtful += noteDoubt(units, cell.size() - 1, census_);
    store(row, isNegative, isNegative ? -magnitude : magnitude, units, digits, scale, census_);
    return true;
  }

  __attribute__((noinline)) bool readAmount(Span cell, size_t row) {
    const std::optional<Amount> found = AmountParser(cell, mark_, job_.currency).parse();
    if (!found) return false;
    const auto [units, digits, places, gaps, isNegative, hasMark, hasCurrency, isParted] = *found;
    census_.integers += !hasMark;
    census_.marked += hasMark;
    (hasMark ? census_.partedFractions : census_.partedIntegers) += isParted;
    // Its one point or comma could be either.
    if ((hasMark ? places == 3 : isParted && gaps == 1) && noteDoubt(units, digits, census_)) {
      ++(hasMark ? census_.doubtful : census_.doubtfulThousands);
      census_.doubtfulThousandsOfMoney += hasCurrency && !hasMark;
      census_.hasDoubtfulMoney |= hasCurrency;
    }
    const double value = static_cast<int64_t>(units) / kSignedTens[isNegative][places];
    store(row, isNegative, value, units, digits, places, census_);
    return true;
  }

  // How numpy and others write a missing value.
  bool readNaN(Span cell, size_t row) {
    const bool isNaN = !kGivesUnits && cell.size() == 3 && foldCase(cell.start[0]) == 'n' &&
                       foldCase(cell.start[1]) == 'a' && foldCase(cell.start[2]) == 'n';
    if (isNaN) values_[row] = std::numeric_limits<double>::quiet_NaN();
    return isNaN;
  }

  static int leadingZeros(Span digits) {
    int zeros = 0;
    for (const uint8_t* at = digits.start; at < digits.end && (*at == '0' || !isDigit(*at)); ++at) zeros += *at == '0';
    return zeros;
  }

  // The number lies between its first digits and their successor. It is known if the two round alike.
  __attribute__((noinline)) double nearestToLong(Span digits, int scale) const {
    uint64_t first = 0;
    for (const uint8_t* at = digits.start; at < digits.end; ++at) {
      if (!isDigit(*at)) continue;
      if (first < kIntegerTens[kDigitsOfUint64 - 1]) {
        first = first * 10 + (*at - '0');
      } else {
        --scale;
      }
    }
    const double below = powers_.nearest(first, -scale);
    return below == powers_.nearest(first + 1, -scale) ? below : std::numeric_limits<double>::quiet_NaN();
  }

  const NumberJob& job_;
  const PlainColumn column_;
  const uint8_t mark_;
  double* const values_;
  const PowersOfFive& powers_;
  NumberCensus census_;
};

inline NumberCensus readNumbers(const NumberJob& job) {
  const RowTasks tasks(job.column.rows, 50);
  std::vector<NumberCensus> parts(tasks.count());
  tasks.run([&](size_t task, Range range) {
    parts[task] = job.units ? NumberReader<true>(job).read(range) : NumberReader<false>(job).read(range);
  });
  NumberCensus census;
  for (const NumberCensus& part : parts) census.add(part);
  return census;
}

// See RunningTotal in lib/kernels/js/text.ts.
struct RunningTotal {
  static constexpr size_t kRunRows = 16;

  double settled;
  double recent;
  size_t rows;
};

// Adds a whole run, if the total is so far above its values that none can be near it. No run waits for another.
SAMEBITS_INLINE bool addFarRun(const double* values, RunningTotal& total) {
  constexpr double kFar = 4;
  Packet<double> sizes = {};
  for (size_t i = 0; i < RunningTotal::kRunRows; i += kWidth<double>) {
    sizes += magnitude(load<Packet<double>>(values + i));
  }
  double size = 0, run = 0;
  for (size_t j = 0; j < kWidth<double>; ++j) size += sizes[j];
  if (!(std::abs(total.settled) >= kFar * size)) return false;
  for (size_t i = 0; i < RunningTotal::kRunRows; ++i) run += values[i];
  total.settled += run;
  total.rows += RunningTotal::kRunRows;
  return true;
}

// Adds values until one is within a share of itself, at most 1, from the total. Gives its row, or the end.
inline size_t addUntilNear(const double* values, Range range, double share, RunningTotal& running) {
  constexpr size_t kRunRows = RunningTotal::kRunRows;
  RunningTotal total = running;
  size_t row = range.start;
  while (row < range.end) {
    if (total.rows % kRunRows == 0 && range.end - row >= kRunRows && addFarRun(values + row, total)) {
      row += kRunRows;
      continue;
    }
    const double value = values[row];
    if (std::abs(total.settled + total.recent - value) < share * std::abs(value)) break;
    total.recent += value;
    if (++total.rows % kRunRows == 0) total.settled += std::exchange(total.recent, 0);
    ++row;
  }
  running = total;
  return row;
}

// A loop inside a closure would fetch each of its variables again after every store.
inline void alignRows(const int64_t* units, const int16_t* scales, Range range, int scale, size_t words, uint32_t* to) {
  constexpr int kDigitsOfWord = 9;
  const auto zerosOf = [=](size_t row) { return std::max(scale - scales[row], 0); };
  if (words == 2) {
    for (size_t row = range.start; row < range.end; ++row)
      store(to + 2 * row, static_cast<uint64_t>(units[row]) * kIntegerTens[std::min(zerosOf(row), kDigitsOfUint64)]);
    return;
  }
  for (size_t row = range.start; row < range.end; ++row) {
    const int64_t value = units[row];
    int zeros = zerosOf(row);
    uint32_t* own = to + row * words;
    if (words == 4 && zeros <= kDigitsOfUint64) {
      const unsigned __int128 product = static_cast<unsigned __int128>(value) * kIntegerTens[zeros];
      store(own, static_cast<uint64_t>(product));
      store(own + 2, static_cast<uint64_t>(product >> 64));
      continue;
    }
    store(own, value);
    std::fill(own + 2, own + words, value < 0 ? ~uint32_t{0} : 0);
    for (; zeros > 0 && value != 0; zeros -= kDigitsOfWord) {
      const uint64_t factor = kIntegerTens[std::min(zeros, kDigitsOfWord)];
      uint64_t carry = 0;
      for (size_t w = 0; w < words; ++w, carry >>= 32) own[w] = static_cast<uint32_t>(carry += own[w] * factor);
    }
  }
}

// Brings units of many scales to one, as `words` words of two's complement a row. What does not fit wraps.
inline void alignUnits(const int64_t* units, const int16_t* scales, size_t rows, int scale, size_t words,
                       uint32_t* to) {
  RowTasks(rows, 5 * words).run([&](size_t, Range range) { alignRows(units, scales, range, scale, words, to); });
}
