// The calls that scan and compact.
#pragma once

#include "calls/stored_decimals.h"
#include "kernels/compact.h"
#include "kernels/decimal_scan.h"
#include "kernels/running_scan.h"
#include "kernels/tree_scan.h"

// The arguments that every scan begins with.
struct ScanArguments {
  Range range;
  std::optional<Source> heads;
  Scan scan;

  explicit ScanArguments(Call& call, bool ofIntegers = false) : range(call.range()) {
    call.require(range.start % kScanAlignment == 0, "rows that start at a whole tile");
    scan.values = call.source(range);
    if (call.flag()) heads = call.source(range);
    scan.heads = heads ? &*heads : nullptr;
    scan.exclusive = call.flag();
    scan.blanksNulls = call.flag();
    scan.blank = call.number();
    Destination& to = scan.to;
    to.type = call.choice<ElementType>();
    call.require(to.type <= ElementType::Float32 || (ofIntegers && elementSize(to.type) == 8),
                 "a destination of the scan's type");
    to.streaming = call.flag();
    const bool stores = call.flag();
    call.require(stores || ofIntegers, "a destination");
    to.values = stores ? call.elements(range.end, elementSize(to.type)) : nullptr;
    to.validity = call.flag() ? call.array<uint8_t>((range.end + 7) / 8) : nullptr;
  }
};

constexpr size_t kLadderBlockWords = 3;

inline double treeScan(Call& call) {
  const ScanArguments arguments(call);
  const ScanOperator op = call.choice<ScanOperator>();
  ScanLadder ladder;
  ladder.depth = __builtin_popcountll(arguments.range.start);
  for (size_t d = 0; d < ladder.depth; ++d) ladder.blocks[d] = {call.number(), call.flag(), call.number()};
  const bool leftRange = treeScan(arguments.scan, arguments.range, op, ladder);
  for (size_t d = 0; d < ladder.depth; ++d) {
    call.setResult(kLadderBlockWords * d, ladder.blocks[d].summary);
    call.setResult(kLadderBlockWords * d + 1, ladder.blocks[d].hasHead);
    call.setResult(kLadderBlockWords * d + 2, ladder.blocks[d].prefix);
  }
  call.setResult(kLadderBlockWords * ladder.depth, leftRange);
  return ladder.depth;
}

inline double runningScan(Call& call) {
  const ScanArguments arguments(call);
  const bool single = call.flag();
  const double initial = call.number();
  const double total = call.number();
  return runningScan(arguments.scan, arguments.range, single, initial, total);
}

// The total travels as high·2^32 + low.
inline double integerScan(Call& call) {
  const ScanArguments arguments(call, /*ofIntegers=*/true);
  const Source& values = arguments.scan.values;
  call.require(!values.isFormula() && values.columns->pieces->type > ElementType::Float32, "integers");
  constexpr ptrdiff_t kHalf = ptrdiff_t{1} << 32;
  ScanTotal total = ScanTotal{call.integer(-4 * kHalf, 4 * kHalf)} * kHalf;
  total += call.size(kHalf - 1);
  const bool fits = integerScan(arguments.scan, arguments.range, total);
  call.setResult(0, static_cast<int64_t>(total >> 32));
  call.setResult(1, static_cast<uint32_t>(total));
  return fits;
}

// The total travels as four words of 32 bits, highest first. Returns the row at which it stopped.
inline double decimalScan(Call& call) {
  const ScanArguments arguments(call);
  call.require(storedDecimals(call, arguments.scan.values).pieces->decimals.words <= kMostScannedWords,
               "decimals of up to 128 bits");
  unsigned __int128 words = 0;
  for (size_t k = 0; k < kMostScannedWords; ++k) words = words << 32 | call.size(UINT32_MAX);
  ScanTotal total = words;
  const size_t stop = decimalScan(arguments.scan, arguments.range, total);
  for (size_t k = kMostScannedWords; k-- > 0; total >>= 32) call.setResult(k, static_cast<uint32_t>(total));
  return stop;
}

inline MaskParts maskParts(Call& call, Range range) {
  const MaskParts parts = {range, static_cast<size_t>(call.integer(1, Call::kLargest))};
  call.require(parts.count() <= kMostMaskParts, "fewer parts");
  return parts;
}

inline double countKept(Call& call) {
  const Range range = call.range();
  const Source mask = call.source(range);
  const MaskParts parts = maskParts(call, range);
  size_t counts[kMostMaskParts];
  countKept(mask, parts, counts);
  for (size_t p = 0; p < parts.count(); ++p) call.setResult(p, counts[p]);
  return parts.count();
}

// The size of the elements that a source's rows are kept as.
inline size_t keptSize(const Source& values, ElementType asked) {
  const bool isNarrow = asked == ElementType::Uint8 || asked == ElementType::Float32;
  if (values.isFormula()) return isNarrow ? elementSize(asked) : sizeof(double);
  return values.holds(ElementType::Bit) ? 1 : elementSize(values.columns->pieces->type);
}

inline double compact(Call& call) {
  const Range range = call.range();
  Compaction job;
  job.mask = call.source(range);
  std::optional<Source> values;
  if (call.flag()) values = call.source(range);
  job.values = values ? &*values : nullptr;
  const ElementType type = call.choice<ElementType>();
  job.elementSize = values ? keptSize(*values, type) : sizeof(uint32_t);
  job.inPlace = call.flag();
  const MaskParts parts = maskParts(call, range);
  size_t end = 0;
  for (size_t p = 0; p <= parts.count(); ++p) end = job.bounds[p] = call.integer(end, Call::kLargest);
  job.to = call.elements(end, job.elementSize);
  job.validity = call.flag() ? call.array<uint8_t>((end + 7) / 8) : nullptr;
  return compact(job, parts);
}

constexpr Kernel kScanKernels[] = {
    {"treeScan", treeScan},       {"runningScan", runningScan}, {"integerScan", integerScan},
    {"decimalScan", decimalScan}, {"countKept", countKept},     {"compact", compact},
};
