// The calls that decode Parquet's pages and Arrow's views.
#pragma once

#include "kernels/footer_structs.h"
#include "kernels/page_encodings.h"
#include "kernels/page_values.h"
#include "kernels/runs.h"
#include "kernels/text_views.h"

// The format counts a page's bytes and values in 32 signed bits.
constexpr size_t kLargestPage = INT32_MAX;

inline Runs takeRuns(Call& call) {
  const Bytes buffer = call.bytes();
  return {static_cast<const uint8_t*>(buffer.data), buffer.size, call.size(32), call.size(), call.size()};
}

inline Range pageRows(Call& call) {
  const Range rows = call.range();
  call.require(rows.end <= kLargestPage, "fewer rows");
  return rows;
}

// The further results are the new place in the runs.
inline double giveWithPlace(Call& call, const Runs& runs, int64_t result) {
  call.setResult(0, runs.offset);
  call.setResult(1, runs.taken);
  return result;
}

inline double unpackRuns(Call& call) {
  Runs runs = takeRuns(call);
  const size_t count = call.size(kLargestPage);
  const int64_t largest = unpackRuns(runs, count, call.array<uint32_t>(count));
  return giveWithPlace(call, runs, largest);
}

inline double unpackValidity(Call& call) {
  Runs runs = takeRuns(call);
  const uint32_t level = call.integer(1, UINT32_MAX);
  const Range rows = pageRows(call);
  const int64_t present = unpackValidity(runs, level, rows, call.array<uint8_t>((rows.end + 7) / 8));
  return giveWithPlace(call, runs, present);
}

// What values are placed from, and where.
struct Placement {
  PackedValues from;
  Range rows;
  const uint8_t* validity;
  uint8_t* to;
};

inline Placement takePlacement(Call& call) {
  const Range rows = pageRows(call);
  const size_t size = call.integer(1, kLargestPage);
  const Bytes values = call.bytes();
  uint8_t* to = call.array<uint8_t>(rows.end * size);
  const uint8_t* validity = call.flag() ? call.array<uint8_t>((rows.end + 7) / 8) : nullptr;
  return {{static_cast<const uint8_t*>(values.data), size, values.size / size}, rows, validity, to};
}

inline double placeValues(Call& call) {
  const Placement place = takePlacement(call);
  call.require(placeValues(place.from, place.rows, place.validity, place.to), "a value for each row that is present");
  return 0;
}

inline double placeEntries(Call& call) {
  Runs ids = takeRuns(call);
  const Placement place = takePlacement(call);
  const bool isWhole = placeEntries(place.from, ids, place.rows, place.validity, place.to);
  return giveWithPlace(call, ids, isWhole);
}

inline double widenIntegers(Call& call) {
  const size_t count = call.size(kLargestPage);
  const size_t size = call.integer(1, 32);
  const size_t wideSize = call.integer(size, 32);
  call.require(wideSize % sizeof(Word) == 0, "integers of whole words");
  const PackedValues from{call.array<uint8_t>(count * size), size, count};
  widenIntegers(from, wideSize, call.array<uint8_t>(count * wideSize));
  return 0;
}

inline double splitTexts(Call& call) {
  const Bytes page = call.bytes();
  call.require(page.size <= kLargestPage, "a smaller page");
  const size_t offsetCount = call.integer(1, kLargestPage);
  int32_t* offsets = call.array<int32_t>(offsetCount);
  uint8_t* to = call.array<uint8_t>(page.size);
  return splitTexts(static_cast<const uint8_t*>(page.data), page.size, offsetCount - 1, offsets, to);
}

inline double joinStreams(Call& call) {
  const size_t count = call.integer(1, kLargestPage);
  const size_t size = call.integer(1, kLargestPage);
  const PackedValues from{call.array<uint8_t>(count * size), size, count};
  joinStreams(from, call.array<uint8_t>(count * size));
  return 0;
}

inline double unpackDeltas(Call& call) {
  const Bytes page = call.bytes();
  const size_t count = call.integer(1, kLargestPage);
  const bool isWide = call.flag();
  uint8_t* to = call.array<uint8_t>(count * (isWide ? sizeof(uint64_t) : sizeof(uint32_t)));
  const auto unpack = isWide ? unpackDeltasAs<uint64_t> : unpackDeltasAs<uint32_t>;
  return unpack(static_cast<const uint8_t*>(page.data), page.size, count, to);
}

inline double expandTexts(Call& call) {
  const size_t count = call.size(kLargestPage);
  const size_t lengthBytes = call.flag() ? sizeof(uint32_t) : 0;
  const uint32_t* prefixes = call.array<uint32_t>(count);
  const uint32_t* suffixes = call.array<uint32_t>(count);
  const Bytes page = call.bytes();
  const Bytes to = call.bytes();
  call.require(page.size > 0 && to.size > 0, "some text");
  const PrefixedTexts from{prefixes, suffixes, count, static_cast<const uint8_t*>(page.data), page.size};
  call.require(expandTexts(from, lengthBytes, static_cast<uint8_t*>(to.data), to.size), "lengths that fit");
  return 0;
}

inline double int96Ticks(Call& call) {
  const size_t count = call.size(kLargestPage);
  const auto convert = call.flag() ? int96TicksOf<1000> : int96TicksOf<1>;
  const uint8_t* bytes = call.array<uint8_t>(count * kInt96Bytes);
  return convert(bytes, count, call.array<uint8_t>(count * sizeof(int64_t)));
}

inline double wrapStructs(Call& call) {
  const Bytes footer = call.bytes();
  const Bytes to = call.bytes();
  return FooterCopier(static_cast<const uint8_t*>(footer.data), footer.size, static_cast<uint8_t*>(to.data), to.size)
      .copy();
}

inline double measureViews(Call& call) {
  const size_t count = call.size(kLargestPage);
  const size_t bufferCount = call.size(kLargestPage);
  const uint8_t* views = call.array<uint8_t>(count * sizeof(TextView));
  int32_t* offsets = call.array<int32_t>(count + 1);
  ViewSpan* spans = reinterpret_cast<ViewSpan*>(call.array<double>(2 * bufferCount));
  const uint8_t* validity = call.flag() ? call.array<uint8_t>((count + 7) / 8) : nullptr;
  return measureViews(views, count, validity, offsets, spans, bufferCount);
}

inline double copyViews(Call& call) {
  const size_t count = call.size(kLargestPage);
  const uint8_t* views = call.array<uint8_t>(count * sizeof(TextView));
  const uint32_t* offsets = call.array<uint32_t>(count + 1);
  const Bytes to = call.bytes();
  std::vector<ViewedBytes> buffers;
  for (size_t left = call.size(); left > 0; --left) {
    const Bytes buffer = call.bytes();
    buffers.push_back({static_cast<const uint8_t*>(buffer.data), call.size(), buffer.size});
  }
  call.require(copyViews(views, count, offsets, buffers, static_cast<uint8_t*>(to.data), to.size),
               "texts inside their buffers");
  return 0;
}

constexpr Kernel kPageKernels[] = {
    {"unpackRuns", unpackRuns},     {"unpackValidity", unpackValidity}, {"placeValues", placeValues},
    {"placeEntries", placeEntries}, {"widenIntegers", widenIntegers},   {"splitTexts", splitTexts},
    {"joinStreams", joinStreams},   {"unpackDeltas", unpackDeltas},     {"expandTexts", expandTexts},
    {"int96Ticks", int96Ticks},     {"measureViews", measureViews},     {"copyViews", copyViews},
    {"wrapStructs", wrapStructs},
};
