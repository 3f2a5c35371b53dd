// Statistics of windows from estimates of their totals. Each is the true result rounded once, or NaN in a lane where
// doubles cannot decide that.
#pragma once

#include "kernels/window_levels.h"

// Below this, the error of a product that a result depends on may have underflowed.
constexpr double kLeastDecidedResult = 0x1p-800;

// The rounding of base + offset, if it is the same throughout the margin.
template <class P>
SAMEBITS_INLINE P roundedIfClear(P base, P offset, P margin) {
  const P below = base + (offset - margin);
  return below == base + (offset + margin) ? below : splat<P>(kNoWindowResult);
}

// Twice the most by which high + low is off, and enough to move `low`.
SAMEBITS_INLINE Packet<double> marginOfEstimate(const WindowEstimate& total) {
  using P = Packet<double>;
  return (P)(~total.isExact & bitsOf(magnitude(total.low) * 0x1p-51 + 2 * total.doubt));
}

SAMEBITS_INLINE Packet<double> decideWindowSum(const WindowEstimate& total) {
  return roundedIfClear(total.high, total.low, marginOfEstimate(total));
}

// total / (count·unitsInOne). Ties are common here, so a correction that is exact gets no margin.
SAMEBITS_INLINE Packet<double> decideWindowMean(const WindowEstimate& total, Packet<double> count, double unitsInOne) {
  using P = Packet<double>;
  const P divisor = count * unitsInOne;
  P sum = total.high;
  const P tail = addWithError(sum, total.low);
  const P quotient = sum / divisor;
  P left = remainderOfProduct(sum, quotient, divisor);
  const P lost = addWithError(left, tail);
  const P correction = left / divisor;
  const P slip = magnitude(lost) + magnitude(remainderOfProduct(left, correction, divisor)) + marginOfEstimate(total);
  const P margin = slip == 0 ? P{} : magnitude(correction) * 0x1p-50 + 2 * slip / divisor;
  const auto isSafe = (productError(count, splat<P>(unitsInOne), divisor) == 0) &
                      ((magnitude(quotient) > kLeastDecidedResult) | (sum == 0));
  return isSafe ? roundedIfClear(quotient, correction, margin) : splat<P>(kNoWindowResult);
}

// estimate·a·b, for a rounded estimate and powers of two. A subnormal result is rounded a second time, which is right
// unless it meets a tie.
SAMEBITS_INLINE Packet<double> scaledBack(Packet<double> estimate, Packet<double> a, Packet<double> b) {
  using P = Packet<double>;
  const P result = estimate * a * b;
  const auto isNormal = (magnitude(result) > std::numeric_limits<double>::min()) | (estimate == 0);
  if (signBits((P)~isNormal) == 0) return result;
  const P step = std::numeric_limits<double>::denorm_min() / a / b;
  const auto isNoTie = 2 * magnitude(estimate - result / a / b) < step;
  return (isNormal | isNoTie) ? result : splat<P>(kNoWindowResult);
}

constexpr double kLiftOfTinyTotals = 0x1p900;

// The mean of a total that may be too small to divide until it is multiplied by `lift`, a power of two.
SAMEBITS_INLINE Packet<double> decideLiftedMean(const WindowEstimate& total, Packet<double> lift, Packet<double> count,
                                                double unitsInOne) {
  const WindowEstimate lifted = {total.high * lift, total.low * lift, total.doubt * lift, total.isExact};
  return scaledBack(decideWindowMean(lifted, count, unitsInOne), 1 / lift, splat<Packet<double>>(1));
}

// (n·Σx² − (Σx)²) / (n·(n − ddof)·unitsInOne²), or its root, in pairs of doubles. The dividend is a multiple of
// `grain`, if that is not 0.
SAMEBITS_INLINE Packet<double> decideWindowSpread(const WindowEstimate& values, const WindowEstimate& squares,
                                                  Packet<double> n, double ddof, double unitsInOne, bool isRoot,
                                                  double grain) {
  using P = Packet<double>;
  // More than all the roundings of one formula in pairs, relative to its largest term.
  constexpr double kPairError = 0x1p-98;
  P sum = values.high, ofSquares = squares.high;
  const P sumTail = addWithError(sum, values.low), squaresTail = addWithError(ofSquares, squares.low);
  const P scaled = n * ofSquares, squared = sum * sum;
  P spread = scaled;
  P spreadTail = addWithError(spread, -squared);
  spreadTail += (productError(n, ofSquares, scaled) - productError(sum, sum, squared)) +
                multiplyAdd(n, squaresTail, -2 * sum * sumTail);
  spreadTail = addWithError(spread, spreadTail);
  const P sumMargin = marginOfEstimate(values);
  const P spreadMargin = n * marginOfEstimate(squares) + (2 * magnitude(sum) + sumMargin) * sumMargin +
                         (magnitude(scaled) + squared) * kPairError;

  P freedom = n;
  const P freedomTail = addWithError(freedom, splat<P>(-ddof));
  P divisor = n * freedom;
  P divisorTail = multiplyAdd(n, freedomTail, productError(n, freedom, divisor));
  for (int factors = unitsInOne == 1 ? 0 : 2; factors > 0; --factors) {
    divisorTail = divisorTail * unitsInOne + productError(divisor, splat<P>(unitsInOne), divisor * unitsInOne);
    divisor *= unitsInOne;
  }

  const P reciprocal = 1 / divisor;
  const P variance = spread * reciprocal;
  P base = variance;
  P offset = (remainderOfProduct(spread, variance, divisor) + (spreadTail - variance * divisorTail)) * reciprocal;
  P margin = 2 * spreadMargin * reciprocal + variance * kPairError;
  if (isRoot) {
    base = squareRoot(variance);
    const P slope = 0.5 / base;
    offset = (remainderOfProduct(variance, base, base) + offset) * slope;
    margin *= 4 * slope;
  }
  const auto isSafe = (freedom > 0) & (variance > kLeastDecidedResult);
  const auto isZero = (freedom > 0) & (2 * (magnitude(spread) + spreadMargin) < grain);
  return isZero ? P{} : isSafe ? roundedIfClear(base, offset, margin) : splat<P>(kNoWindowResult);
}
