// Several totals of groups in fixed point, for groups of several rows each. A row finds its group's cell once for them
// all, and then costs only integer additions. Terms that do not fit their levels go to bins. Where the groups are few,
// each one's rows of a tile are added up in registers, and its cell takes only the total.
#pragma once

#include "kernels/exact_terms.h"
#include "kernels/group_bins.h"
#include "kernels/group_levels.h"

// One of the totals that a pass over rows adds to.
struct GroupSum {
  ExactTerms terms;
  GroupTotals into;
  Spills* spills;
};

// Adds two neighbouring pairs of a cell.
template <class V>
SAMEBITS_INLINE void addTwoPairs(V* to, V first, V second) {
#if defined(__x86_64__)
  if constexpr (kRegisterBytes >= 2 * sizeof(V)) {
    const __m256i both = _mm256_inserti128_si256(_mm256_castsi128_si256((__m128i)first), (__m128i)second, 1);
    return store(to, _mm256_add_epi64(load<__m256i>(to), both));
  }
#endif
  to[0] += first;
  to[1] += second;
}

// One thread's. It has one group more than the totals, for the rows that a filter drops.
class alignas(64) GroupGrid {
 public:
  static constexpr size_t kMostSums = 8;

  GroupGrid(const std::vector<GroupSum>& sums, size_t groups, size_t mostBins)
      : groups_(groups), copyStride_(groups <= kMostCopiedGroups ? groups + 1 : 0) {
    for (const GroupSum& sum : sums) {
      sums_.push_back(std::make_unique<Sum>(sum.terms, pairCount_, groups, mostBins));
      pairCount_ += sums_.back()->levels.pairCount();
    }
    cellLength_ = pairCount_ == 1 ? 1 : pairCount_ + pairCount_ % 2;
    counts_.resize(groups + 1 + (kCopies - 1) * copyStride_);
    lines_.resize(counts_.size() * cellLength_ / Line::kPairs + 1);
    emptiedCounts_.resize(groups + 1);
    converted_.resize(pairCount_);
    if (RowsByGroup::pays(groups, pairCount_)) tileTotals_.resize(groups * pairCount_);
  }

  // Whether a total has needed more than the most bins. What the grid holds of it is then of no use.
  bool hasLost(size_t sum) const { return sums_[sum]->bins.hasOverflowed(); }

  // At most a tile. `ids` fill whole words, with the extra group in each row whose bit of `kept` is not set.
  void add(const uint32_t* ids, const Word* kept, size_t row, size_t count) {
    bool isWhole = triesWholeTile();
    if (isWhole) byGroup_.take(ids, count, groups_);
    for (const auto& sum : sums_) {
      read(*sum, ids, kept, row, count);
      isWhole = isWhole && addUpTile(*sum, kept);
    }
    isWhole ? addTileToCells() : addWords(ids, kept, count);
    if ((uncheckedRows_ += count) >= kRowsBetweenChecks) emptyFullCells();
  }

  void addRowCounts(double* counts) const {
    for (size_t group = 0; group < groups_; ++group) counts[group] += rowsOf(group);
  }

  // Leaves the bins where they are.
  void moveCellsTo(size_t index, GroupTotals into, Spills& spills) const {
    const Sum& sum = *sums_[index];
    for (size_t group = 0; group < groups_; ++group)
      into.countOf(group) += rowsOf(group) - (sum.nulls.empty() ? 0 : sum.nulls[group]);
    for (size_t k = 0; k < sum.levels.pairCount(); ++k) {
      const double unit = twoToThe(sum.levels.exponentOfUnit(2 * k + 1));
      for (size_t first = 0; first < counts_.size(); first += groups_ + 1) {
        for (size_t group = 0; group < groups_; ++group)
          movePair(cellAt(first + group)[sum.firstPair + k], unit, into, spills, group, k * GroupTotals::kPair);
      }
    }
  }

  GroupBins& binsOf(size_t sum) { return sums_[sum]->bins; }

 private:
  // Both of these, and a tile more, are too few integers to reach 2^63.
  static constexpr size_t kRowsOfFullCell = 2048, kRowsBetweenChecks = 4096;
  // Neighbouring rows of a few groups go to different copies, so that one need not wait for the other's store.
  static constexpr size_t kCopies = 4, kMostCopiedGroups = 32;
  // Adding up a whole tile is wasted if a term does not fit, so it goes on only while such tiles are rare.
  static constexpr ptrdiff_t kTilesWorthAMisfit = 4;
  // After so many words in a row that do not fit their levels, only the first of each tile is tried.
  static constexpr size_t kMisfitsOfAWideRange = 8;

  struct alignas(64) Line {
    static constexpr size_t kPairs = 4;
    LevelPair pairs[kPairs];
  };

  struct Sum {
    Sum(const ExactTerms& terms, size_t firstPair, size_t groups, size_t mostBins)
        : reader(terms), levels(terms.multiplies()), firstPair(firstPair), bins(groups, mostBins) {}

    ExactTermReader reader;
    Levels levels;
    const size_t firstPair;  // in a cell
    GroupBins bins;
    size_t misfits = 0;
    std::vector<uint64_t> nulls;  // by group, once there are any
    TermTile tile = {};           // the first share of the rows at hand
  };

  SAMEBITS_INLINE LevelPair* cellAt(size_t at) {
    return reinterpret_cast<LevelPair*>(lines_.data()) + at * cellLength_;
  }

  SAMEBITS_INLINE const LevelPair* cellAt(size_t at) const {
    return reinterpret_cast<const LevelPair*>(lines_.data()) + at * cellLength_;
  }

  SAMEBITS_INLINE int64_t rowsOf(size_t group) const {
    int64_t rows = emptiedCounts_[group];
    for (size_t at = group; at < counts_.size(); at += groups_ + 1) rows += counts_[at];
    return rows;
  }

  void read(Sum& sum, const uint32_t* ids, const Word* kept, size_t row, size_t count) {
    if (sum.bins.hasOverflowed()) return;
    sum.reader.forEachShare(row, count, [&](const TermTile& tile) {
      if (tile.share == 0) sum.tile = tile;
      for (size_t first = 0; tile.share > 0 && first < count; first += kWordBits)
        addToBins(sum.bins, ids + first, kept[first / kWordBits], tile.a + first, tile.b ? tile.b + first : nullptr);
    });
    if (!sum.tile.validity) return;
    sum.nulls.resize(groups_);
    for (size_t w = 0; w < wordsFor(count); ++w) {
      for (Word left = kept[w] & ~sum.tile.validity[w]; left; left &= left - 1)
        ++sum.nulls[ids[w * kWordBits + __builtin_ctzll(left)]];
    }
  }

  bool triesWholeTile() const {
    bool tries = !tileTotals_.empty() && tileCredit_ >= 0;
    for (const auto& sum : sums_) tries &= sum->levels.hasTop() && !sum->bins.hasOverflowed();
    return tries;
  }

  // Whether every term fits.
  __attribute__((noinline)) bool addUpTile(const Sum& sum, const Word* kept) {
    if (sum.levels.addUp(sum.tile, kept, byGroup_, groups_, &tileTotals_[sum.firstPair], pairCount_)) return true;
    tileCredit_ -= kTilesWorthAMisfit;
    return false;
  }

  void addTileToCells() {
    ++tileCredit_;
    for (size_t group = 0; group < groups_; ++group) {
      counts_[group] += byGroup_.lengthOf(group);
      for (size_t k = 0; k < pairCount_; ++k) cellAt(group)[k] += tileTotals_[group * pairCount_ + k];
    }
  }

  SAMEBITS_INLINE void addWords(const uint32_t* ids, const Word* kept, size_t count) {
    for (size_t first = 0; first < count; first += kWordBits) {
      const Word word = kept[first / kWordBits];
      if (word == 0) continue;
      for (const auto& sum : sums_) convert(*sum, ids + first, word, first);
      addToCells(ids + first);
    }
  }

  // A word of the tile, from row `first` on.
  SAMEBITS_INLINE void convert(Sum& sum, const uint32_t* ids, Word kept, size_t first) {
    if (sum.bins.hasOverflowed()) return;
    const double* a = sum.tile.a + first;
    const double* b = sum.tile.b ? sum.tile.b + first : nullptr;
    if (sum.misfits < kMisfitsOfAWideRange || first == 0) {
      const size_t misfits = std::exchange(sum.misfits, 0);
      const bool isTried = sum.levels.hasTop() && first + kWordBits <= sum.tile.count;
      if (isTried && sum.levels.convert(a, b, &converted_[sum.firstPair])) return;
      if ((!isTried || ~kept) && convertKept(sum, kept, a, b)) return;
      sum.misfits = misfits + 1;
    }
    for (size_t k = 0; k < sum.levels.pairCount(); ++k) converted_[sum.firstPair + k] = {};
    addToBins(sum.bins, ids, kept, a, b);
  }

  // The other rows may hold anything, or lie past the end.
  __attribute__((noinline)) bool convertKept(Sum& sum, Word kept, const double* a, const double* b) {
    alignas(64) double own[2][kWordBits] = {};
    for (Word left = kept; left; left &= left - 1) {
      const size_t i = __builtin_ctzll(left);
      own[0][i] = a[i];
      if (b) own[1][i] = b[i];
    }
    if (!sum.levels.hasTop()) sum.levels.chooseTop(own[0], own[1]);
    return sum.levels.convert(own[0], own[1], &converted_[sum.firstPair]);
  }

  __attribute__((noinline)) static void addToBins(GroupBins& bins, const uint32_t* ids, Word kept, const double* a,
                                                  const double* b) {
    const auto forEachKept = [kept](auto add) {
      for (Word left = kept; left; left &= left - 1) add(__builtin_ctzll(left));
    };
    if (!b) return forEachKept([&](size_t i) { bins.addValue(ids[i], a[i]); });
    if (a == b) return forEachKept([&](size_t i) { bins.addProduct(ids[i], a[i], a[i]); });
    forEachKept([&](size_t i) { bins.addProduct(ids[i], a[i], b[i]); });
  }

  // Calls add(row, place) for a word of rows, with the place of each among LevelPairs.
  template <class Add>
  SAMEBITS_INLINE static void forEachPlace(Add add) {
    constexpr size_t kStep = 8;
#pragma GCC unroll 1
    for (size_t i = 0; i < kWordBits; i += kStep) {
      SAMEBITS_UNROLL
      for (size_t j = 0; j < kStep; ++j) add(i + j, i + LevelPairs::placeOf(j));
    }
  }

  SAMEBITS_INLINE void addToCells(const uint32_t* ids) {
    using Ids = Vector<uint32_t, std::max<size_t>(kCopies, kWidth<uint32_t>)>;
    alignas(64) uint32_t cells[kWordBits], offsets[kWordBits];
    const Ids copies = (laneNumbers<Ids>() & uint32_t{kCopies - 1}) * static_cast<uint32_t>(copyStride_);
    const uint32_t cellBytes = cellLength_ * sizeof(LevelPair);
    for (size_t i = 0; i < kWordBits; i += kLengthOf<Ids>) {
      const Ids at = load<Ids>(ids + i) + copies;
      store(cells + i, at);
      store(offsets + i, at * cellBytes);
    }
    // Compilers would take each lane out of its packet, which is slower than loading it.
    asm volatile("" : : "r"(cells), "r"(offsets) : "memory");

    const size_t pairCount = pairCount_;
    unsigned char* const bytes = reinterpret_cast<unsigned char*>(lines_.data());
    const auto pairsAt = [&](size_t i, size_t k) {
      unsigned char* column = bytes + k * sizeof(LevelPair);
      // Compilers would add k to each row's offset.
      asm("" : "+r"(column));
      return reinterpret_cast<LevelPair*>(column + offsets[i]);
    };
    for (size_t k = 0; k + 1 < pairCount; k += 2) {
      const LevelPairs* const from = &converted_[k];
      forEachPlace([&](size_t i, size_t at) { addTwoPairs(pairsAt(i, k), from[0].pairs[at], from[1].pairs[at]); });
    }
    uint16_t* const counts = counts_.data();
    if (pairCount % 2 == 0) {
      forEachPlace([&](size_t i, size_t) { ++counts[cells[i]]; });
    } else {
      const LevelPairs& last = converted_[pairCount - 1];
      forEachPlace([&](size_t i, size_t at) {
        *pairsAt(i, pairCount - 1) += last.pairs[at];
        ++counts[cells[i]];
      });
    }
  }

  void emptyFullCells() {
    constexpr size_t kCheckedTogether = 256;
    uncheckedRows_ = 0;
    for (size_t first = 0; first < counts_.size(); first += kCheckedTogether) {
      const uint16_t* const counts = &counts_[first];
      const size_t length = std::min(kCheckedTogether, counts_.size() - first);
      uint16_t bits = 0;
      for (size_t i = 0; i < length; ++i) bits |= counts[i];
      for (size_t i = 0; bits >= kRowsOfFullCell && i < length; ++i)
        if (counts[i] >= kRowsOfFullCell) emptyCell(first + i);
    }
  }

  __attribute__((noinline)) void emptyCell(size_t at) {
    // In halves, since a bin has room for terms of 53 bits.
    constexpr size_t kHalf = 32;
    const size_t group = at % (groups_ + 1);
    emptiedCounts_[group] += std::exchange(counts_[at], 0);
    if (group == groups_) return;
    for (const auto& sum : sums_) {
      for (size_t level = 0; level < 2 * sum->levels.pairCount(); ++level) {
        const int64_t held = cellAt(at)[sum->firstPair + level / 2][level % 2];
        const size_t place = sum->levels.exponentOfUnit(level) - WideTotal::kLowestExponent;
        sum->bins.add(group, static_cast<uint32_t>(held), place);
        sum->bins.add(group, held >> kHalf, place + kHalf);
      }
    }
    for (size_t k = 0; k < cellLength_; ++k) cellAt(at)[k] = LevelPair{};
  }

  // `unit` is that of the lower level.
  SAMEBITS_INLINE static void movePair(LevelPair pair, double unit, GroupTotals into, Spills& spills, size_t group,
                                       size_t part) {
    constexpr uint64_t kCarry = uint64_t{1} << Levels::kLevelBits;
    const int64_t upper = static_cast<int64_t>(pair[0]) + (static_cast<int64_t>(pair[1]) >> Levels::kLevelBits);
    const double rounded = static_cast<double>(upper), upperUnit = unit * kCarry;
    double high = rounded * upperUnit;
    const double low = addWithError(high, static_cast<int64_t>(pair[1] % kCarry) * unit);
    if (double* const parts = into.partsOf(group) + part; parts[0] == 0 && parts[1] == 0) {
      parts[0] = high;
      parts[1] = low;
    } else {
      addToGroup(into, spills, group, high, part);
      addToGroup(into, spills, group, low, part);
    }
    const int64_t lost = upper - static_cast<int64_t>(rounded);
    if (lost != 0) addToGroup(into, spills, group, lost * upperUnit, part);
  }

  const size_t groups_;
  const size_t copyStride_;
  size_t pairCount_ = 0;
  size_t cellLength_;  // in pairs
  std::vector<std::unique_ptr<Sum>> sums_;
  std::vector<Line> lines_;
  std::vector<uint16_t> counts_;
  std::vector<int64_t> emptiedCounts_;
  size_t uncheckedRows_ = 0;
  std::vector<LevelPairs> converted_;
  RowsByGroup byGroup_;
  std::vector<LevelPair> tileTotals_;  // of the tile at hand, by group; empty where the groups are too many
  ptrdiff_t tileCredit_ = kTilesWorthAMisfit;
};
