// The calls that turn plain rows of CSV and JSON Lines into columns.
#pragma once

#include "kernels/text_json.h"
#include "kernels/text_json_escapes.h"
#include "kernels/text_numbers.h"
#include "kernels/text_rows.h"
#include "kernels/text_strings.h"
#include "kernels/text_times.h"

constexpr size_t kMostTextBytes = size_t{1} << 30;

inline uint8_t character(Call& call) { return call.size(0x7f); }

inline Span wordList(Call& call) {
  const Bytes list = call.bytes();
  const uint8_t* start = static_cast<const uint8_t*>(list.data);
  return {start, start + list.size};
}

inline double splitRows(Call& call) {
  SplitText job;
  job.size = call.size(kMostTextBytes);
  job.text = call.array<uint8_t>(job.size + kTextSlack);
  job.punctuation = {character(call), character(call), character(call), character(call)};
  job.retries = {call.flag(), call.flag()};
  job.shape.width = call.integer(1, kMostTextBytes);
  job.shape.least = call.integer(1, job.shape.width);
  job.shape.most = call.integer(job.shape.width, kMostTextBytes);
  job.shape.named = call.size(job.shape.least);
  job.unread.descriptor = call.integer(-1, INT32_MAX);
  job.unread.position = call.size();
  job.unread.from = call.size(job.size);
  const size_t words = wordsFor(job.size);
  Word* marks = call.array<Word>(words * Marks::kPlanes);
  job.marks = {marks, marks + words, marks + 2 * words};
  job.starts = call.array<uint32_t>(job.size + 1);
  job.spacedStarts = call.array<uint32_t>(job.size + 1);
  job.quotings = call.array<Quoting>(job.size + 1);
  const std::optional<PlainRows> found = RowSplitter(job, wordList(call)).split();
  if (!found) return -1;
  call.setResult(0, found->lines);
  call.setResult(1, found->areSpaced);
  call.setResult(2, found->metOddRow);
  call.setResult(3, found->areLoose);
  return found->rows;
}

inline Span textOf(Call& call) {
  const size_t size = call.size(kMostTextBytes);
  const uint8_t* start = call.array<uint8_t>(size + kTextSlack);
  return {start, start + size};
}

inline double listLines(Call& call) {
  const Span text = textOf(call);
  const size_t most = call.integer(1, kMostTextBytes);
  return listLines(text, most, call.array<uint32_t>(most + 1));
}

inline double findFields(Call& call) {
  JsonJob job;
  job.text = textOf(call);
  job.names = wordsOf(wordList(call));
  job.forms = call.array<uint8_t>(job.names.size());
  job.columnsOfNames = call.array<int32_t>(job.names.size());
  job.lines = call.integer(1, kMostTextBytes);
  job.columns = call.size(kMostTextBytes / job.lines);
  job.lineStarts = call.array<uint32_t>(job.lines + 1);
  job.bounds = call.array<uint32_t>(2 * job.columns * job.lines);
  job.traits = call.array<uint8_t>(job.columns);
  job.areOdd = call.array<uint8_t>(job.lines);
  return findFields(job);
}

inline PlainColumn plainColumn(Call& call) {
  PlainColumn column;
  column.textSize = call.size(kMostTextBytes);
  column.text = call.array<uint8_t>(column.textSize + kTextSlack);
  column.stride = call.integer(1, kMostTextBytes);
  column.rows = call.integer(1, kMostTextBytes / column.stride);
  column.index = call.size(column.stride - 1);
  column.endsRow = call.flag();
  column.starts = call.array<uint32_t>(column.rows * column.stride + 1) + column.index;
  column.quote = character(call);
  return column;
}

inline double unescapeCells(Call& call) {
  const PlainColumn column = plainColumn(call);
  uint8_t* bytes = call.array<uint8_t>(column.textSize + kTextSlack);
  const auto size = unescapeCells(column, bytes, column.textSize, call.array<uint32_t>(2 * column.rows));
  return size ? static_cast<double>(*size) : -1;
}

inline Outcomes outcomesOf(Call& call, size_t rows) {
  return {call.array<Word>(wordsFor(rows)), call.array<Word>(wordsFor(rows))};
}

inline double reportOutcomes(Call& call, OutcomeCounts counts) {
  call.setResult(0, counts.nulls);
  return counts.declined;
}

inline void reportNumbers(Call& call, const NumberCensus& census) {
  call.setResult(1, census.integers);
  call.setResult(2, census.marked);
  call.setResult(3, census.doubtful);
  call.setResult(4, census.hasDoubtfulZero);
  call.setResult(5, census.scale);
  call.setResult(6, census.wholeDigits);
}

inline double readNumbers(Call& call) {
  NumberJob job;
  job.column = plainColumn(call);
  const size_t rows = job.column.rows;
  job.outcomes = outcomesOf(call, rows);
  job.mark = character(call);
  job.currency = wordList(call);
  job.nulls = wordsOf(wordList(call));
  job.nullsComeFirst = call.flag();
  job.declinesLongIntegers = call.flag();
  job.values = call.array<double>(rows);
  const bool givesUnits = call.flag();
  job.units = givesUnits ? call.array<int64_t>(rows) : nullptr;
  job.scales = givesUnits ? call.array<int16_t>(rows) : nullptr;
  const NumberCensus census = readNumbers(job);
  reportNumbers(call, census);
  call.setResult(7, census.partedIntegers);
  call.setResult(8, census.partedFractions);
  call.setResult(9, census.doubtfulThousands);
  call.setResult(10, census.doubtfulThousandsOfMoney);
  call.setResult(11, census.hasDoubtfulMoney);
  return reportOutcomes(call, census.outcomes);
}

inline double addUntilNear(Call& call) {
  const Range range = call.range();
  const double* values = call.array<double>(range.end);
  const double share = call.number();
  RunningTotal total = {call.number(), call.number(), call.size()};
  const size_t row = addUntilNear(values, range, share, total);
  call.setResult(0, total.settled);
  call.setResult(1, total.recent);
  return row;
}

inline double alignUnits(Call& call) {
  constexpr size_t kMostWords = 1 << 10;
  const size_t rows = call.size(kMostTextBytes);
  const int64_t* units = call.array<int64_t>(rows);
  const int16_t* scales = call.array<int16_t>(rows);
  const int scale = call.size(INT16_MAX);
  const size_t words = call.integer(2, kMostWords);
  alignUnits(units, scales, rows, scale, words, call.array<uint32_t>(rows * words));
  return 0;
}

inline double readTimes(Call& call) {
  constexpr size_t kMostPlaces = 9;
  const PlainColumn column = plainColumn(call);
  const Outcomes outcomes = outcomesOf(call, column.rows);
  const int places = call.size(kMostPlaces);
  const std::vector<Span> nulls = wordsOf(wordList(call));
  return reportOutcomes(call, readTimes(column, places, nulls, call.array<int64_t>(column.rows), outcomes));
}

inline double readStrings(Call& call) {
  StringJob job;
  job.column = plainColumn(call);
  job.outcomes = outcomesOf(call, job.column.rows);
  job.trims = call.flag();
  job.quotings = call.flag() ? call.array<Quoting>(job.column.textSize + 1) : nullptr;
  job.escape = character(call);
  job.offsets = call.array<uint32_t>(job.column.rows + 1);
  job.room = call.integer(1, kMostTextBytes);
  job.bytes = call.array<uint8_t>(job.room);
  return reportOutcomes(call, StringReader(job).read());
}

constexpr Kernel kTextKernels[] = {
    {"splitRows", splitRows},       {"readNumbers", readNumbers}, {"alignUnits", alignUnits},
    {"addUntilNear", addUntilNear}, {"readTimes", readTimes},     {"readStrings", readStrings},
    {"listLines", listLines},       {"findFields", findFields},   {"unescapeCells", unescapeCells},
};
