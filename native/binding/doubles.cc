// The commonest calls of all, over the whole of a Float64Array. They need no frame.
#include "binding/exports.h"

namespace samebits {
namespace {

class Doubles {
 public:
  explicit Doubles(Call& call) {
    const Bytes buffer = call.bytes();
    call.require(reinterpret_cast<uintptr_t>(buffer.data) % sizeof(double) == 0, "an aligned buffer");
    call.require(buffer.size >= sizeof(double), "at least one row");
    piece_ = {0, buffer.size / sizeof(double), ElementType::Float64, buffer.data, 0, 1, 0, 0, nullptr, 0};
  }
  Doubles(const Doubles&) = delete;

  const Source& source() const { return source_; }
  Range rows() const { return {0, piece_.length}; }

 private:
  Piece piece_;
  const Column column_ = {&piece_, 1};
  const Source source_ = {&column_, nullptr, 0, 0, false};
};

double pairwise(Call& call) {
  const Doubles x(call);
  return call.kernels().reductions.pairwise(x.source(), x.rows(), false);
}

template <bool kGreatest>
double extreme(Call& call) {
  const Doubles x(call);
  return call.kernels().reductions.extreme(x.source(), x.rows(), kGreatest, false).value;
}

double tiledSum(Call& call, Term term, const Doubles& x, const Doubles& y) {
  Terms terms{};
  terms.term = term;
  terms.x = &x.source();
  terms.y = &y.source();
  return call.kernels().reductions.tiled(terms, x.rows()).first;
}

double squares(Call& call) {
  const Doubles x(call);
  return tiledSum(call, Term::Square, x, x);
}

double products(Call& call) {
  const Doubles x(call);
  const Doubles y(call);
  call.require(x.rows().end == y.rows().end, "arrays of one length");
  return tiledSum(call, Term::Product, x, y);
}

}  // namespace

void exportDoublesKernels(Exports& exports) {
  exports.kernel<pairwise>("pairwiseOfDoubles");
  exports.kernel<extreme<false>>("minOfDoubles");
  exports.kernel<extreme<true>>("maxOfDoubles");
  exports.kernel<squares>("squaresOfDoubles");
  exports.kernel<products>("productsOfDoubles");
}

}  // namespace samebits
