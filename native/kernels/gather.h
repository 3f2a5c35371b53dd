// Stored rows as a dense tile, whatever their type, stride and pieces.
#pragma once

#include "kernels/decimals.h"
#include "kernels/kept.h"

// Small enough that a few tiles share the first-level cache.
constexpr size_t kTileLength = 1024;
constexpr size_t kTileWords = wordsFor(kTileLength) + 1;

// Rows whose bit is unset hold any value. Bits past the last row are unset, up to the end of their word.
template <class T>
struct Tile {
  const T* values;
  const Word* validity;  // null when every row is present
};

// Whether elements can be read as T in place. An unsigned T takes the raw bits of any element of its size.
template <class T>
constexpr bool storedAs(ElementType type) {
  if (std::is_same_v<T, double>) return type == ElementType::Float64;
  if (std::is_same_v<T, float>) return type == ElementType::Float32;
  if (std::is_signed_v<T> && type <= ElementType::Float32) return false;
  if (std::is_same_v<T, int32_t>) return type == ElementType::Int32;
  return elementSize(type) == sizeof(T);
}

SAMEBITS_INLINE const Piece* pieceAt(const Column& column, size_t row) {
  const Piece* piece = column.pieces;
  for (size_t left = column.pieceCount; left > 1;) {
    const size_t half = left / 2;
    if (piece[half].start <= row) piece += half;
    left -= half;
  }
  return piece;
}

// The rows from one on that lie one stride apart.
struct Run {
  ptrdiff_t index;
  size_t length;
};

SAMEBITS_INLINE Run runAt(const Piece& piece, size_t row) {
  const size_t i = row - piece.start;
  if (piece.panelLength == 0) return {piece.offset + static_cast<ptrdiff_t>(i) * piece.stride, piece.length - i};
  const ptrdiff_t panel = i / piece.panelLength;
  const ptrdiff_t inner = i % piece.panelLength;
  return {piece.offset + panel * piece.panelStride + inner * piece.stride, piece.panelLength - inner};
}

template <class From, class To>
void convert(const From* from, ptrdiff_t stride, size_t count, To* __restrict to) {
  const auto withStride = [&](auto known) {
    for (size_t i = 0; i < count; ++i) to[i] = static_cast<To>(from[static_cast<ptrdiff_t>(i) * known]);
  };
  if (stride == 1) return withStride(std::integral_constant<ptrdiff_t, 1>());
  if constexpr (std::is_floating_point_v<From> && std::is_same_v<To, double> && kRegisterBytes >= 32) {
    // Reversed arrays, and points in the plane or in space. The compiler turns a stride that it knows into shuffles.
    if (stride == -1) return withStride(std::integral_constant<ptrdiff_t, -1>());
    if (stride == 2) return withStride(std::integral_constant<ptrdiff_t, 2>());
    if (stride == 3) return withStride(std::integral_constant<ptrdiff_t, 3>());
  }
  if constexpr (std::is_integral_v<From> && sizeof(From) == 4 && sizeof(To) == 8 && kRegisterBytes >= 32) {
    // The limbs of 64-bit and 128-bit integers.
    if (stride == 2) return withStride(std::integral_constant<ptrdiff_t, 2>());
    if (stride == 4) return withStride(std::integral_constant<ptrdiff_t, 4>());
  }
#pragma GCC unroll 4
  for (size_t i = 0; i < count; ++i) to[i] = static_cast<To>(from[static_cast<ptrdiff_t>(i) * stride]);
}

template <class From, class To>
void convertPiece(const Piece& piece, size_t row, size_t count, To* to) {
  for (Run run = runAt(piece, row);;) {
    const size_t taken = std::min(count, run.length);
    convert(static_cast<const From*>(piece.values) + run.index, piece.stride, taken, to);
    if (taken == count) return;
    to += taken;
    count -= taken;
    const ptrdiff_t inner = piece.panelLength - run.length;
    run = {run.index - inner * piece.stride + piece.panelStride, piece.panelLength};
  }
}

template <class T>
void gatherKept(const Kept& kept, size_t row, size_t count, T* to);

// The binding lets only these pairs through: any type as double, floats as float, integers as int64_t, and raw bits.
template <class T>
void gatherPiece(const Piece& piece, size_t row, size_t count, T* to) {
  if (piece.form == PieceForm::Kept) return gatherKept(piece.kept, row, count, to);
  if (piece.form == PieceForm::Decimals) {
    if constexpr (sizeof(T) == sizeof(double)) return gatherDecimals(piece, row, count, reinterpret_cast<double*>(to));
    return void(std::fill_n(to, count, T{}));
  }
  if (storedAs<T>(piece.type)) return convertPiece<T>(piece, row, count, to);
  if constexpr (std::is_floating_point_v<T>) {
    if (piece.type == ElementType::Float64) return convertPiece<double>(piece, row, count, to);
    if (piece.type == ElementType::Float32) return convertPiece<float>(piece, row, count, to);
  }
  if constexpr (std::is_same_v<T, double> || std::is_same_v<T, int64_t>) {
    switch (piece.type) {
      case ElementType::Int8:
        return convertPiece<int8_t>(piece, row, count, to);
      case ElementType::Uint8:
        return convertPiece<uint8_t>(piece, row, count, to);
      case ElementType::Int16:
        return convertPiece<int16_t>(piece, row, count, to);
      case ElementType::Uint16:
        return convertPiece<uint16_t>(piece, row, count, to);
      case ElementType::Int32:
        return convertPiece<int32_t>(piece, row, count, to);
      case ElementType::Uint32:
        return convertPiece<uint32_t>(piece, row, count, to);
      case ElementType::Int64:
        return convertPiece<int64_t>(piece, row, count, to);
      case ElementType::Uint64:
        return convertPiece<uint64_t>(piece, row, count, to);
      default:
        break;
    }
  }
  if (piece.type == ElementType::Bit) {
    const auto* bytes = static_cast<const uint8_t*>(piece.values);
    const size_t first = piece.offset + (row - piece.start);
    for (size_t i = 0; i < count; ++i) to[i] = static_cast<T>(bytes[(first + i) / 8] >> ((first + i) % 8) & 1);
  } else {
    std::fill_n(to, count, T{});
  }
}

// The rows in place if they are dense there, and otherwise a copy in `scratch`.
template <class T>
SAMEBITS_INLINE const T* gatherValues(const Column& column, size_t row, size_t count, T* scratch) {
  SAMEBITS_ASSERT(column.has({row, row + count}));
  const Piece* piece = pieceAt(column, row);
  if (piece->stride == 1 && storedAs<T>(piece->type)) {
    const Run run = runAt(*piece, row);
    if (run.length >= count) return static_cast<const T*>(piece->values) + run.index;
  }
  SAMEBITS_ASSERT(count <= kTileLength);
  for (size_t done = 0; done < count; ++piece) {
    const size_t taken = std::min(count - done, piece->end() - (row + done));
    gatherPiece(*piece, row + done, taken, scratch + done);
    done += taken;
  }
  return scratch;
}

template <class T>
__attribute__((noinline)) void gatherKept(const Kept& kept, size_t row, size_t count, T* to) {
  alignas(64) T scratch[Stretch::kLongest];
  const size_t found = forEachStretch(kept, row, count, [&](const Stretch& stretch, size_t done) {
    const T* values = gatherValues(Column{kept.pieces, kept.pieceCount}, stretch.row, stretch.length, scratch);
    packTile(values, stretch.bits, stretch.length, stretch.keptCount, to + done, to + count);
  });
  std::fill(to + found, to + count, T{});
}

inline const Word* gatherKeptValidity(const Kept& kept, size_t row, size_t count, Word* to);

inline const Word* gatherValidity(const Column& column, size_t row, size_t count, Word* scratch) {
  SAMEBITS_ASSERT(column.has({row, row + count}));
  const Piece* piece = pieceAt(column, row);
  if (piece->form == PieceForm::Kept)
    return piece->kept.nullable ? gatherKeptValidity(piece->kept, row, count, scratch) : nullptr;
  if (!piece->validity && row + count <= piece->end()) return nullptr;
  for (size_t done = 0; done < count; ++piece) {
    const size_t skipped = row + done - piece->start;
    const size_t taken = std::min(count - done, piece->length - skipped);
    appendBits(scratch, done, piece->validity, piece->validityOffset + skipped, taken);
    done += taken;
  }
  return scratch;
}

inline const Word* gatherKeptValidity(const Kept& kept, size_t row, size_t count, Word* to) {
  appendBits(to, 0, nullptr, 0, count);
  forEachStretch(kept, row, count, [&](const Stretch& stretch, size_t at) {
    Word scratch[wordsFor(Stretch::kLongest) + 1];
    const Word* validity = gatherValidity({kept.pieces, kept.pieceCount}, stretch.row, stretch.length, scratch);
    if (!validity) return;
    forEachKeptNull(validity, stretch.bits, stretch.length, at,
                    [&](size_t bit) { to[bit / kWordBits] &= ~(Word{1} << bit % kWordBits); });
  });
  return to;
}
