// Folds each group's rows, in row order, into its cell. A group is a chain, so threads share out the groups and not the
// rows: each reads every id and takes the rows of its own groups.
#pragma once

#include "kernels/group_lists.h"
#include "kernels/ids.h"
#include "kernels/tree.h"

// lib/kernels/interface/groups.ts describes each cell.
enum class Fold {
  Count,
  Running,
  Compensated,
  Neumaier,
  KahanAndPlain,
  Deviations,
  Welford,
  SingleWelford,
  YoungsCramer,
  Min,
  Max,
  IntegerSum,
  IntegerMin,
  IntegerMax,
  Last = IntegerMax
};
enum class Recovery { None, Keep, Reset, ResetNaN, Last = ResetNaN };

// By Fold.
constexpr size_t kCellLengths[] = {1, 1, 2, 2, 3, 5, 3, 3, 3, 1, 1, 2, 1, 1};
static_assert(std::size(kCellLengths) == static_cast<size_t>(Fold::Last) + 1);

constexpr size_t cellLength(Fold fold) { return kCellLengths[static_cast<size_t>(fold)]; }

struct GroupCells {
  Fold fold;
  Recovery recovery;
  bool single;  // the elements are floats, which only Running and Compensated allow
  size_t groups;
  void* elements;
};

using DoublePair = Vector<double, 2>;

struct CountFold {
  using Element = double;
  static constexpr Fold kFold = Fold::Count;
  SAMEBITS_INLINE void operator()(double* cell, double) const { *cell += 1; }
};

template <class T>
struct RunningFold {
  using Element = T;
  static constexpr Fold kFold = Fold::Running;
  SAMEBITS_INLINE void operator()(T* cell, T value) const { *cell += value; }
};

template <class T, bool kRecovers>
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
    cell[1] = kRecovers ? recovered(error, cell[1]) : error;
  }

  // In packets, since a branch would be mispredicted wherever only some groups have met NaN.
  SAMEBITS_INLINE T recovered(T error, T before) const {
    using V = Vector<T, 16 / sizeof(T)>;
    const V own = {error}, kept = {before};
    const V largest = splat<V>(recovery == Recovery::ResetNaN ? INFINITY : std::numeric_limits<T>::max());
    return (magnitude(own) <= largest ? own : recovery == Recovery::Keep ? kept : V{})[0];
  }
};

struct NeumaierFold {
  using Element = double;
  static constexpr Fold kFold = Fold::Neumaier;

  SAMEBITS_INLINE void operator()(double* cell, double value) const {
    // In packets, since a branch would often be mispredicted.
    const DoublePair before = {cell[0]}, own = {value};
    const auto isLarger = magnitude(before) >= magnitude(own);
    cell[0] += value;
    cell[1] += ((isLarger ? before : own)[0] - cell[0]) + (isLarger ? own : before)[0];
  }
};

struct KahanAndPlainFold {
  using Element = double;
  static constexpr Fold kFold = Fold::KahanAndPlain;

  SAMEBITS_INLINE void operator()(double* cell, double value) const {
    CompensatedFold<double, /*kRecovers=*/false>{}(cell, value);
    cell[2] += value;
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

// The steps are in T. The cell is in doubles, so that its count stays exact.
template <class T>
struct WelfordFold {
  using Element = double;
  static constexpr Fold kFold = Fold::Welford;

  SAMEBITS_INLINE void operator()(double* cell, double row) const {
    const T value = row, before = cell[1], squares = cell[2];
    const T deviation = value - before;
    const T mean = before + deviation / static_cast<T>(++cell[0]);
    cell[1] = mean;
    cell[2] = squares + (value - mean) * deviation;
  }
};

struct YoungsCramerFold {
  using Element = double;
  static constexpr Fold kFold = Fold::YoungsCramer;

  SAMEBITS_INLINE void operator()(double* cell, double value) const {
    const double before = cell[0], count = before + 1;
    const double total = cell[1] + value;
    const double excess = value * count - total;
    cell[0] = count;
    cell[1] = total;
    cell[2] += before > 0 ? excess * excess / (count * before) : excess;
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

// One thread's walk over the tiles, with the rows in each that are present and belong to its groups.
class GroupRows {
 public:
  GroupRows(const Source& ids, size_t groups, Range own)
      : reader_(ids, groups), own_(own), ownsAll_(own.length() == groups) {}

  const uint32_t* readIds(size_t row, size_t count) { return ids_ = reader_.read(row, count); }
  Lookahead lookahead(size_t row) const { return reader_.lookahead(row); }
  bool takesAll(const Word* validity) const { return ownsAll_ && !validity; }

  // Lists the rows, because a loop over bits would mispredict the end of every word.
  __attribute__((noinline)) size_t select(const Word* validity, size_t count) {
    const uint32_t first = own_.start;
    const uint32_t last = own_.end - 1;
    uint16_t* end = rows;
    for (size_t w = 0; w < wordsFor(count); ++w) {
      Word word = validity ? validity[w] : lowBits(count - w * kWordBits);
      if (!ownsAll_) word &= ~signsOfWords(ids_ + w * kWordBits, [&](auto id) { return (id - first) | (last - id); });
      end = listRows(word, w, end);
    }
    return end - rows;
  }

  __attribute__((noinline)) void prefetch(size_t selected, const void* cells, size_t cellSize) const {
    for (size_t k = 0; k < selected; ++k)
      __builtin_prefetch(static_cast<const char*>(cells) + ids_[rows[k]] * cellSize);
    // GCC drops a call that only prefetches.
    asm volatile("");
  }

  uint16_t rows[kTileLength];

 private:
  GroupIdReader reader_;
  const Range own_;
  const bool ownsAll_;
  const uint32_t* ids_ = nullptr;
};

template <class Folder, class T = typename Folder::Element>
bool foldOwnGroups(const Source& x, GroupRows& own, Range range, T* cells, bool cached, Folder fold) {
  constexpr size_t kLength = cellLength(Folder::kFold);
  constexpr bool kReadsValues = Folder::kFold != Fold::Count;
  Reader reader(x);
  for (size_t row = range.start; row < range.end; row += kTileLength) {
    const size_t count = std::min(kTileLength, range.end - row);
    const uint32_t* ids = own.readIds(row, count);
    if (!ids) return false;
    const Tile<T> tile = kReadsValues ? reader.read<T>(row, count) : Tile<T>{nullptr, reader.validity(row, count)};
    const auto take = [&, values = tile.values](size_t i) {
      fold(cells + ids[i] * kLength, kReadsValues ? values[i] : 0);
    };
    if (cached && own.takesAll(tile.validity)) {
      const size_t later = row + kTileLength;
      forEachRow(count, take, own.lookahead(later), kReadsValues ? reader.lookahead(later) : Lookahead{});
    } else {
      const size_t selected = own.select(tile.validity, count);
      if (!cached) own.prefetch(selected, cells, kLength * sizeof(T));
#pragma GCC unroll 2
      for (size_t k = 0; k < selected; ++k) take(own.rows[k]);
    }
  }
  return true;
}

// While the cells stay in the cache, a row is folded in about the time that another thread would need to skip it.
constexpr size_t kMostCachedCellBytes = 1 << 20;

template <class Folder>
bool foldGroupsWith(const Source& x, const Source& ids, Range range, const GroupCells& cells, Folder fold) {
  using T = typename Folder::Element;
  const bool cached = cells.groups * cellLength(Folder::kFold) * sizeof(T) <= kMostCachedCellBytes;
  const size_t work = range.length() * 8;
  const size_t parts = cached ? 1 : threadsFor(work);
  std::atomic<bool> fit{true};
  parallelFor(parts, work, [&](size_t part) {
    GroupRows own(ids, cells.groups, {cells.groups * part / parts, cells.groups * (part + 1) / parts});
    if (!foldOwnGroups(x, own, range, static_cast<T*>(cells.elements), cached, fold)) fit = false;
  });
  return fit;
}

// False if an id is out of range.
inline bool foldGroups(const Source& x, const Source& ids, Range range, const GroupCells& cells) {
  const auto with = [&](auto fold) { return foldGroupsWith(x, ids, range, cells, fold); };
  const uint64_t sign = x.holds(ElementType::Int64) ? uint64_t{1} << 63 : 0;
  switch (cells.fold) {
    case Fold::Count:
      return with(CountFold());
    case Fold::Running:
      return cells.single ? with(RunningFold<float>()) : with(RunningFold<double>());
    case Fold::Compensated:
      if (cells.recovery == Recovery::None) {
        return cells.single ? with(CompensatedFold<float, /*kRecovers=*/false>{})
                            : with(CompensatedFold<double, /*kRecovers=*/false>{});
      }
      return cells.single ? with(CompensatedFold<float, /*kRecovers=*/true>{cells.recovery})
                          : with(CompensatedFold<double, /*kRecovers=*/true>{cells.recovery});
    case Fold::Neumaier:
      return with(NeumaierFold());
    case Fold::KahanAndPlain:
      return with(KahanAndPlainFold());
    case Fold::Deviations:
      return with(DeviationsFold());
    case Fold::Welford:
      return with(WelfordFold<double>());
    case Fold::SingleWelford:
      return with(WelfordFold<float>());
    case Fold::YoungsCramer:
      return with(YoungsCramerFold());
    case Fold::Min:
      return with(ExtremeFold</*kGreatest=*/false>());
    case Fold::Max:
      return with(ExtremeFold</*kGreatest=*/true>());
    case Fold::IntegerSum:
      return with(IntegerSumFold());
    default:
      return with(IntegerExtremeFold{cells.fold == Fold::IntegerMax ? ~sign : sign});
  }
}

// Folds all rows into one cell, which stays in registers.
template <class Folder, class Cell>
Cell foldRows(const Source& x, Range range, Cell cell, Folder fold) {
  Reader reader(x);
  for (size_t row = range.start; row < range.end; row += kTileLength) {
    const size_t count = std::min(kTileLength, range.end - row);
    const Tile<double> tile = reader.read<double>(row, count);
    for (size_t w = 0; w < wordsFor(count); ++w) {
      Word word = tile.validity ? tile.validity[w] : lowBits(count - w * kWordBits);
      for (; word; word &= word - 1) fold(cell.data(), tile.values[w * kWordBits + __builtin_ctzll(word)]);
    }
  }
  return cell;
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
