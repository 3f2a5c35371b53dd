// What every scan does around its arithmetic: reading the heads, and storing a tile of results with its nulls.
#pragma once

#include "kernels/evaluate.h"
#include "kernels/mask.h"

static_assert(kScanAlignment == kTileLength);

class HeadReader {
 public:
  explicit HeadReader(const Scan& scan) : heads_(scan.heads), reader_(scan.heads ? *scan.heads : scan.values) {}

  // Whether any of the rows is a head. Only then is `bits` sure to be written.
  bool read(size_t row, size_t count, Word* bits) {
    if (!heads_) return false;
    readMask(reader_, *heads_, row, count, bits);
    Word any = 0;
    for (size_t w = 0; w < wordsFor(count); ++w) any |= bits[w];
    return any != 0;
  }

 private:
  const Source* heads_;
  Reader reader_;
};

// Where to compute a tile's results: in their place if they need no conversion.
inline double* scanTarget(const Destination& to, size_t row, double* scratch) {
  return to.type == ElementType::Float64 && !to.streaming ? static_cast<double*>(to.values) + row : scratch;
}

inline void storeScanned(const Scan& scan, double* results, const Word* validity, size_t row, size_t count) {
  if (validity && scan.blanksNulls) fillNulls(results, validity, count, scan.blank, results);
  storeValues(results, row, count, scan.to);
  if (scan.to.validity) storeValidity(validity, count, scan.to.validity + row / 8);
}
