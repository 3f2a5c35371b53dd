// The calls that total and compare without rounding.
#pragma once

#include "calls/stored_decimals.h"
#include "kernels/decimal_extremes.h"
#include "kernels/decimal_products.h"
#include "kernels/decimal_sum.h"
#include "kernels/exact.h"
#include "kernels/exact_groups.h"
#include "kernels/moments.h"

// The results are the four counts, the exponent of the lowest digit, and signed digits of 32 bits from that one up.
// Returns how many results there are.
inline double giveTotal(Call& call, const WideTotal& total) {
  size_t results = 0;
  for (const size_t count : {total.count, total.positiveInfinities, total.negativeInfinities, total.nans})
    call.setResult(results++, count);
  const Digits digits(total);
  call.setResult(results++, digits.exponent);
  for (size_t k = 0; k < digits.length; ++k) call.setResult(results++, digits.values[k]);
  return results;
}

inline Range boundedRange(Call& call) {
  const Range range = call.range();
  call.require(range.length() <= WideTotal::kMostRows, "fewer rows");
  return range;
}

inline double exactSum(Call& call) {
  const Range range = boundedRange(call);
  return giveTotal(call, exactSum(call.source(range), range));
}

inline ExactTerms takeTerms(Call& call, Range range) {
  ExactTerms terms = {call.choice<TermKind>(), {}, {}};
  for (size_t k = call.integer(1, kMostLimbs); k > 0; --k) terms.x.push_back(call.source(range));
  const size_t fewest = terms.kind == TermKind::Products ? 1 : 0;
  for (size_t k = call.integer(fewest, kMostLimbs); k > 0; --k) terms.y.push_back(call.source(range));
  return terms;
}

inline double exactTotal(Call& call) {
  const Range range = boundedRange(call);
  return giveTotal(call, exactTotal(takeTerms(call, range), range));
}

inline GroupTotals takeGroupTotals(Call& call, size_t groups, size_t fewestPairs) {
  constexpr size_t kLeadingLength = sizeof(LeadingDigits) / sizeof(double);
  const size_t width = GroupTotals::kPair * call.integer(fewestPairs, GroupTotals::kMostParts / GroupTotals::kPair);
  GroupTotals totals = {call.array<double>(groups * (1 + width)), groups, width};
  if (call.flag()) totals.dropped = call.array<double>(2 * groups);
  if (call.flag()) totals.leading = static_cast<LeadingDigits*>(call.elements(groups * kLeadingLength, sizeof(double)));
  return totals;
}

// Only the last call knows how many there are, so each total's wait here until the caller has room for them.
inline Spills& waitingSpills(size_t sum) {
  static thread_local Spills spills[GroupGrid::kMostSums];
  return spills[sum];
}

// Returns the first row of a tile with a bad id, or −1. The results are, for each total, the row at which it stopped
// and the number of its spills.
inline double exactGroupTotals(Call& call) {
  const Range range = boundedRange(call);
  GroupPass pass = {call.source(range), call.size(kMostGroups), {}, nullptr, call.flag()};
  const size_t sums = call.size(GroupGrid::kMostSums);
  for (size_t s = 0; s < sums; ++s) {
    GroupSum sum = {takeTerms(call, range), {}, &waitingSpills(s)};
    sum.into = takeGroupTotals(call, pass.groups, sum.terms.multiplies() ? 2 : 1);
    sum.spills->clear();
    pass.sums.push_back(std::move(sum));
  }
  if (call.flag()) pass.rowCounts = call.array<double>(pass.groups);
  const bool triesGrids = call.flag();
  std::vector<std::unique_ptr<GroupGrid>> grids;
  if (triesGrids) grids = gridsOf(pass, range);
  const std::vector<GroupProgress> progress = addToGroups(pass, range, grids);
  for (size_t s = 0; s < sums; ++s) {
    call.setResult(2 * s, progress[s].row);
    call.setResult(2 * s + 1, waitingSpills(s).size());
  }
  for (const GroupProgress& each : progress)
    if (each.badId) return each.row;
  return -1;
}

inline double takeSpills(Call& call) {
  const Spills spills = std::exchange(waitingSpills(call.size(GroupGrid::kMostSums - 1)), {});
  double* const to = call.array<double>(spills.size() * sizeof(Spill) / sizeof(double));
  std::copy(spills.begin(), spills.end(), reinterpret_cast<Spill*>(to));
  return 0;
}

inline double roundMoments(Call& call) {
  const Range groups = call.range();
  call.require(groups.end <= kMostGroups, "fewer groups");
  GroupMoments moments = {call.choice<Rounding>(), {}, call.number(), {call.number(), call.number()}};
  for (size_t k = 0; k < momentCount(moments.statistic); ++k) moments.totals[k] = takeGroupTotals(call, groups.end, 1);
  roundMoments(moments, groups, call.array<double>(groups.end));
  return 0;
}

inline double decimalExtreme(Call& call) {
  const Range range = call.range();
  const Column& column = storedDecimals(call, call.source(range));
  return decimalExtreme(column, range, call.flag());
}

// The results are the total of each word. Returns how many words a row has.
inline double decimalSum(Call& call) {
  const Range range = call.range();
  call.require(range.length() <= kMostIntegerRows, "fewer rows");
  const Column& column = storedDecimals(call, call.source(range));
  const WordTotals totals = decimalSum(column, range);
  for (size_t k = 0; k < kMostDecimalWords; ++k) call.setResult(k, totals[k]);
  return column.pieces->decimals.words;
}

inline double decimalProducts(Call& call) {
  const Range range = boundedRange(call);
  const Column& x = storedDecimals(call, call.source(range));
  const Column* const y = call.flag() ? &storedDecimals(call, call.source(range)) : nullptr;
  for (const Column* column : {&x, y})
    call.require(!column || column->pieces->decimals.words == kMultipliedWords, "decimals of 128 bits");
  return giveTotal(call, decimalProducts(x, y, range));
}

constexpr Kernel kExactKernels[] = {
    {"exactSum", exactSum},     {"exactTotal", exactTotal},           {"exactGroupTotals", exactGroupTotals},
    {"takeSpills", takeSpills}, {"roundMoments", roundMoments},       {"decimalExtreme", decimalExtreme},
    {"decimalSum", decimalSum}, {"decimalProducts", decimalProducts},
};
