#include "runtime/self_check.h"

#include <array>

#include "runtime/float_environment.h"

namespace samebits {
namespace {

constexpr size_t kLength = 128;
constexpr Range kAll = {0, kLength};

// A column of zeros whose rows can be set.
struct Sample {
  std::array<double, kLength> values{};
  Piece piece = {0, kLength, ElementType::Float64, values.data(), 0, 1, 0, 0, nullptr, 0};
  Column column = {&piece, 1};
  Source source = {&column, nullptr, 0, 0, false};
};

// (1 + 2⁻³⁰)(1 − 2⁻³⁰) rounds to 1, and a fused addition of −1 would keep the difference.
bool roundsProducts(const Kernels& kernels) {
  Sample x, y;
  x.values[0] = -1, y.values[0] = 1;
  x.values[16] = 1 + 0x1p-30, y.values[16] = 1 - 0x1p-30;
  return kernels.reductions.tiled({Term::Product, &x.source, &y.source, 0, 0}, kAll).first == 0;
}

// Lane 0 absorbs each 1 on its own, and lanes 1 and 9 meet before they join it.
bool keepsBrackets(const Kernels& kernels) {
  Sample x;
  x.values[0] = 0x1p53;
  for (size_t row : {1, 9, 16, 32, 48, 64, 80, 96, 112}) x.values[row] = 1;
  return kernels.reductions.pairwise(x.source, kAll, false) == 0x1p53 + 2;
}

// Algebra says that the correction is 0.
bool keepsCorrections(const Kernels& kernels) {
  Sample x;
  x.values[0] = 0x1p53;
  x.values[1] = x.values[2] = 1;
  return kernels.reductions.compensated(x.source, kAll, {0, 0}).total == 0x1p53 + 2;
}

}  // namespace

const char* failedSelfCheck(const Kernels& kernels) {
  const StandardFloatEnvironment environment;
  if (!roundsProducts(kernels)) return "a multiplication was fused with an addition";
  if (!keepsBrackets(kernels) || !keepsCorrections(kernels)) return "additions were reordered";
  return nullptr;
}

}  // namespace samebits
