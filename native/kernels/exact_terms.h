// What an exact total adds up: values or products, of doubles or of integers of any width.
#pragma once

#include "kernels/reader.h"
#include "kernels/wide_total.h"

// An operand's row is the sum of limbs[k]·2^(32k). One limb holds any doubles, and several hold integers of 32 bits.
using Limbs = std::vector<Source>;
constexpr size_t kLimbBits = 32;
// More would not fit a double.
constexpr size_t kMostLimbs = 31;

enum class TermKind { Values, Squares, Products, Last = Products };

// A row that is null in either operand is left out. Only products use the values of y, and the others may have no y.
struct ExactTerms {
  TermKind kind;
  Limbs x;
  Limbs y;

  bool multiplies() const { return kind != TermKind::Values; }

  size_t cost() const {
    size_t cost = multiplies() ? 4 : 1;
    for (const Source& limb : x) cost += limb.cost();
    for (const Source& limb : y) cost += limb.cost();
    return cost;
  }
};

// Reads a tile of an operand as parts: arrays of doubles that add up to its rows, as few as the tile needs.
class PartReader {
 public:
  explicit PartReader(const Limbs& limbs) : limbs_(limbs), reader_(limbs.back()) {}

  bool holdsIntegers() const { return limbs_.size() > 1; }
  size_t partCount() const { return partCount_; }
  const double* part(size_t k) const { return k == 0 ? first_ : own_.get() + k * kTileLength; }

  // Returns which rows are present, or null if all are.
  const Word* read(size_t row, size_t count) {
    const Tile<double> top = reader_.read<double>(row, count);
    first_ = top.values;
    partCount_ = 1;
    if (holdsIntegers()) joinLimbs(row, count);
    return top.validity;
  }

  void zeroNulls(const Word* validity, size_t count) {
    for (size_t k = 0; k < partCount_; ++k) fillNulls(part(k), validity, count, 0.0, own(k));
    first_ = own(0);
  }

  // An infinity must meet the sign of the whole value, and only once. So such rows move to the first part.
  void collapseWhereNotFinite(const double* other, size_t count) {
    for (size_t k = 1; k < partCount_; ++k)
      for (size_t i = 0; i < count; ++i)
        if (!std::isfinite(other[i])) own(0)[i] += std::exchange(own(k)[i], 0);
  }

 private:
  double* own(size_t k) {
    if (!own_) own_.reset(new double[limbs_.size() * kTileLength]);
    return own_.get() + k * kTileLength;
  }

  // From the top down, a limb joins the part before it if every sum stays within 53 bits.
  void joinLimbs(size_t row, size_t count) {
    bool isFull = joinLimb</*kStartsPart=*/true>(first_, limbs_.size() - 1, count);
    first_ = own(0);
    for (size_t k = limbs_.size() - 1; k-- > 0;) {
      Reader reader(limbs_[k]);
      const double* limb = reader.read<double>(row, count).values;
      partCount_ += isFull;
      isFull =
          isFull ? joinLimb</*kStartsPart=*/true>(limb, k, count) : joinLimb</*kStartsPart=*/false>(limb, k, count);
    }
  }

  // Adds limb k to the last part, and tells whether that is then too wide for another.
  template <bool kStartsPart>
  bool joinLimb(const double* __restrict limb, size_t k, size_t count) {
    double* __restrict const joined = own(partCount_ - 1);
    const double weight = twoToThe(kLimbBits * k), limit = twoToThe(52 - kLimbBits) * weight;
    int64_t isTooWide = 0;
    for (size_t i = 0; i < count; ++i) {
      joined[i] = kStartsPart ? limb[i] * weight : joined[i] + limb[i] * weight;
      isTooWide |= bitCast<int64_t>(limit - std::fabs(joined[i]));
    }
    return isTooWide < 0;
  }

  const Limbs& limbs_;
  Reader reader_;
  std::unique_ptr<double[]> own_;
  const double* first_ = nullptr;
  size_t partCount_ = 0;
};

// One share of a tile's terms: a[i], or a[i]·b[i] if there is a b. Null rows hold zeros.
struct TermTile {
  const double* a;
  const double* b;
  const Word* validity;
  size_t count;
  size_t share;  // The first is the greatest, and the one whose rows are to be counted.
};

class ExactTermReader {
 public:
  explicit ExactTermReader(const ExactTerms& terms) : kind_(terms.kind), x_(terms.x) {
    if (!terms.y.empty()) y_.emplace(terms.y);
  }

  // Calls `use` with each TermTile of at most a tile of rows.
  template <class Use>
  SAMEBITS_INLINE void forEachShare(size_t row, size_t count, Use use) {
    const Word* validity = read(row, count);
    const PartReader& other = kind_ == TermKind::Products ? *y_ : x_;
    const size_t factors = kind_ == TermKind::Values ? 1 : other.partCount();
    const bool isSquare = kind_ == TermKind::Squares;
    for (size_t i = 0, share = 0; i < x_.partCount(); ++i) {
      for (size_t j = isSquare ? i : 0; j < factors; ++j) {
        TermTile tile = {x_.part(i), kind_ == TermKind::Values ? nullptr : other.part(j), validity, count, share++};
        if (isSquare && j > i) tile.b = altered(tile.b, count, [](double value) { return 2 * value; });
        if (kind_ == TermKind::Products && tile.share > 0) leaveOutNonFinite(tile);
        use(tile);
      }
    }
  }

 private:
  const Word* read(size_t row, size_t count) {
    const Word* validity = x_.read(row, count);
    if (const Word* other = y_ ? y_->read(row, count) : nullptr) {
      for (size_t w = 0; w < wordsFor(count); ++w) both_[w] = validity ? validity[w] & other[w] : other[w];
      validity = both_;
    }
    if (validity) x_.zeroNulls(validity, count);
    if (kind_ != TermKind::Products) return validity;
    if (validity) y_->zeroNulls(validity, count);
    if (!y_->holdsIntegers()) x_.collapseWhereNotFinite(y_->part(0), count);
    if (!x_.holdsIntegers()) y_->collapseWhereNotFinite(x_.part(0), count);
    return validity;
  }

  // Only an operand of one limb can have such rows, and the first share has taken them.
  void leaveOutNonFinite(TermTile& tile) {
    if (x_.holdsIntegers() && y_->holdsIntegers()) return;
    const double*& values = x_.holdsIntegers() ? tile.b : tile.a;
    values = altered(values, tile.count, [](double value) { return std::isfinite(value) ? value : 0; });
  }

  template <class Alter>
  const double* altered(const double* values, size_t count, Alter alter) {
    altered_.resize(kTileLength);
    std::transform(values, values + count, altered_.data(), alter);
    return altered_.data();
  }

  const TermKind kind_;
  PartReader x_;
  std::optional<PartReader> y_;
  std::vector<double> altered_;
  Word both_[kTileWords] = {};
};
