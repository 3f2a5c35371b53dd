// Folds each group's rows, in row order, into its cell. A group is a chain, so threads share out the groups and not the
// rows: each reads every id and takes the rows of its own groups.
#pragma once

#include "kernels/ids.h"
#include "kernels/tree.h"

using DoublePair = Vector<double, 2>;

struct CountFold {
  using Element = double;
  static constexpr Fold kFold = Fold::Count;
  SAMEBITS_INLINE void operator()(double* cell, double) const { *cell += 1; }
};

struct RunningFold {
  using Element = double;
  static constexpr Fold kFold = Fold::Running;
  SAMEBITS_INLINE void operator()(double* cell, double value) const { *cell += value; }
};

template <class T>
struct CompensatedFold {
  using Element = T;
  static constexpr Fold kFold = Fold::Compensated;
  Recovery recovery;

  SAMEBITS_INLINE void operator()(T* cell, T value) const {
    const T total = cell[0];
    const T y = value - cell[1];
    const T t = total + y;
    const T error = (t - total) - y;
    cell[0] = t;
    if (__builtin_expect(std::isfinite(error), true)) {
      cell[1] = error;
    } else if (recovery != Recovery::Keep) {
      cell[1] = recovery == Recovery::Reset || error != error ? 0 : error;
    }
  }
};

struct DeviationsFold {
  using Element = double;
  static constexpr Fold kFold = Fold::Deviations;

  SAMEBITS_INLINE void operator()(double* cell, double value) const {
    const double deviation = value - cell[4];
    const DoublePair totals = load<DoublePair>(cell);
    const DoublePair y = DoublePair{deviation, deviation * deviation} - load<DoublePair>(cell + 2);
    const DoublePair t = totals + y;
    store(cell, t);
    store(cell + 2, (t - totals) - y);
  }
};

template <bool kGreatest>
struct ExtremeFold {
  using Element = double;
  static constexpr Fold kFold = Fold::Min;

  SAMEBITS_INLINE void operator()(double* cell, double value) const {
    const DoublePair a = {*cell};
    const DoublePair b = {value};
    *cell = (kGreatest ? maximum(a, b) : minimum(a, b))[0];
  }
};

struct IntegerSumFold {
  using Element = double;
  static constexpr Fold kFold = Fold::IntegerSum;

  SAMEBITS_INLINE void operator()(double* cell, double value) const {
    constexpr double kCarry = 0x1p52;
    cell[0] += value;
    if (__builtin_expect(std::abs(cell[0]) < kCarry, true)) return;
    const double carry = std::copysign(kCarry, cell[0]);
    cell[0] -= carry;
    cell[1] += carry;
  }
};

struct IntegerExtremeFold {
  using Element = uint64_t;
  static constexpr Fold kFold = Fold::IntegerMin;
  uint64_t flip;  // makes the wanted value the least unsigned one

  SAMEBITS_INLINE void operator()(uint64_t* cell, uint64_t value) const {
    *cell = std::min(*cell ^ flip, value ^ flip) ^ flip;
  }
};

// Sets the bits of the rows that are present and belong to the groups. It reads ids up to the end of the last word.
inline void selectGroupRows(const uint32_t* ids, const Word* validity, size_t count, Range groups, Word* selected) {
  using Ids = Packet<int32_t>;
  const int32_t first = groups.start;
  const int32_t last = groups.end - 1;
  for (size_t w = 0; w < wordsFor(count); ++w) {
    Word others = 0;
    SAMEBITS_UNROLL
    for (size_t j = 0; j < kWordBits; j += kWidth<int32_t>) {
      const auto id = load<Packet<uint32_t>>(ids + w * kWordBits + j);
      others |= Word{signBits((Packet<float>)(Ids)((id - first) | (last - id)))} << j;
    }
    selected[w] = ~others & (validity ? validity[w] : lowBits(count - w * kWordBits));
  }
}

// `cells` starts at the first of the groups.
template <class Folder, class T = typename Folder::Element>
bool foldOwnGroups(const Source& x, const Source& ids, Range range, size_t groups, Range own, T* cells, Folder fold) {
  constexpr size_t kLength = cellLength(Folder::kFold);
  constexpr bool kReadsValues = Folder::kFold != Fold::Count;
  Reader reader(x);
  GroupIdReader idReader(ids, groups);
  Word selected[kTileWords];
  for (size_t row = range.start; row < range.end; row += kTileLength) {
    const size_t count = std::min(kTileLength, range.end - row);
    const uint32_t* id = idReader.read(row, count);
    if (!id) return false;
    const Tile<T> tile = kReadsValues ? reader.read<T>(row, count) : Tile<T>{nullptr, reader.validity(row, count)};
    const T* values = tile.values;
    if (!tile.validity && own.length() == groups) {
#pragma GCC unroll 2
      for (size_t i = 0; i < count; ++i) fold(cells + id[i] * kLength, kReadsValues ? values[i] : 0);
      continue;
    }
    selectGroupRows(id, tile.validity, count, own, selected);
    for (size_t w = 0; w < wordsFor(count); ++w) {
      for (Word word = selected[w]; word; word &= word - 1) {
        const size_t i = w * kWordBits + __builtin_ctzll(word);
        fold(cells + (id[i] - own.start) * kLength, kReadsValues ? values[i] : 0);
      }
    }
  }
  return true;
}

// Cells up to this size stay in a core's cache.
constexpr size_t kMostCachedCellBytes = 256 << 10;
// Every thread reads all rows, so more would only add traffic while the cells are cached.
constexpr size_t kMostThreadsOnCachedCells = 4;

template <class Folder>
bool foldGroupsWith(const Source& x, const Source& ids, Range range, const GroupCells& cells, Folder fold) {
  using T = typename Folder::Element;
  constexpr size_t kLength = cellLength(Folder::kFold);
  T* const all = static_cast<T*>(cells.elements);
  const bool cached = cells.groups * kLength * sizeof(T) <= kMostCachedCellBytes;
  const size_t work = range.length() * (cached ? 2 : 8);
  const size_t parts = std::min({threadsFor(work), cells.groups, cached ? kMostThreadsOnCachedCells : kMostThreads});
  std::atomic<bool> fit{true};
  parallelFor(parts, work, [&](size_t part) {
    const Range own = {cells.groups * part / parts, cells.groups * (part + 1) / parts};
    T* const shared = all + own.start * kLength;
    // Neighbours would fight over the cache line between their cells.
    std::vector<T> copy(shared, shared + (parts > 1 && cached ? own.length() * kLength : 0));
    if (!foldOwnGroups(x, ids, range, cells.groups, own, copy.empty() ? shared : copy.data(), fold)) fit = false;
    std::copy(copy.begin(), copy.end(), shared);
  });
  return fit;
}

inline bool foldGroups(const Source& x, const Source& ids, Range range, const GroupCells& cells) {
  const auto with = [&](auto fold) { return foldGroupsWith(x, ids, range, cells, fold); };
  const uint64_t sign = x.holds(ElementType::Int64) ? uint64_t{1} << 63 : 0;
  switch (cells.fold) {
    case Fold::Count:
      return with(CountFold());
    case Fold::Running:
      return with(RunningFold());
    case Fold::Compensated:
      return cells.single ? with(CompensatedFold<float>{cells.recovery})
                          : with(CompensatedFold<double>{cells.recovery});
    case Fold::Deviations:
      return with(DeviationsFold());
    case Fold::Min:
      return with(ExtremeFold<false>());
    case Fold::Max:
      return with(ExtremeFold<true>());
    case Fold::IntegerSum:
      return with(IntegerSumFold());
    default:
      return with(IntegerExtremeFold{cells.fold == Fold::IntegerMax ? ~sign : sign});
  }
}

inline bool idsFit(const Source& ids, Range range, size_t groups) {
  const auto countMisfits = [&](Range part) {
    GroupIdReader reader(ids, groups);
    for (size_t row = part.start; row < part.end; row += kTileLength) {
      if (!reader.read(row, std::min(kTileLength, part.end - row))) return 1;
    }
    return 0;
  };
  return reduceInParallel(range, 1, SplitAtTile(), countMisfits, Add()) == 0;
}
