#include "binding/exports.h"

namespace samebits {
namespace {

double pairwise(Call& call) {
  const Range range = call.range();
  const Source source = call.source(range);
  return call.kernels().reductions.pairwise(source, range, call.flag());
}

double numpy(Call& call) {
  const Range range = call.range();
  const Source source = call.source(range);
  return call.kernels().reductions.numpy(source, range, call.flag());
}

// The state is the slots, then the count of leaves, the open leaf and its length.
double arrow(Call& call) {
  constexpr size_t kSlots = ArrowState::kSlots;
  const Range range = call.range();
  const Source source = call.source(range);
  double* words = call.array<double>(kSlots + 3);
  ArrowState state;
  std::copy_n(words, kSlots, state.slots);
  const double leaves = words[kSlots], openLength = words[kSlots + 2];
  call.require(leaves >= 0 && leaves < Call::kLargest && openLength >= 0 && openLength < 16, "a sum in progress");
  state.leaves = static_cast<size_t>(leaves);
  state.openLeaf = words[kSlots + 1];
  state.openLength = static_cast<size_t>(openLength);
  call.kernels().reductions.arrow(source, range, state);
  std::copy_n(state.slots, kSlots, words);
  words[kSlots] = state.leaves;
  words[kSlots + 1] = state.openLeaf;
  words[kSlots + 2] = state.openLength;
  return 0;
}

// Terms, with the sources that they point to.
struct TermArguments {
  explicit TermArguments(Call& call) : range(call.range()), x(call.source(range)) {
    terms.term = call.choice<Term>();
    terms.center = call.number();
    terms.panelLength = call.size();
    y = terms.term == Term::Product ? call.source(range) : x;
    terms.x = &x;
    terms.y = &y;
  }
  TermArguments(const TermArguments&) = delete;

  Range range;
  Source x;
  Source y;
  Terms terms;
};

LaneShape laneShape(Call& call, Range range) {
  const LaneShape shape = {call.flag(), call.size(8), call.size(4), call.size()};
  const size_t bytes = shape.width * (shape.single ? sizeof(float) : sizeof(double));
  call.require(bytes == 16 || bytes == 32, "packets of 16 or 32 bytes");
  call.require(shape.accumulators != 0 && shape.accumulators != 3, "1, 2 or 4 accumulators");
  call.require(shape.length >= range.end, "rows within the input");
  return shape;
}

double lanePackets(Call& call) {
  const TermArguments arguments(call);
  const LaneShape shape = laneShape(call, arguments.range);
  const size_t count = shape.width * shape.accumulators;
  double lanes[kMostLanes];
  for (size_t j = 0; j < count; ++j) lanes[j] = call.number();
  call.kernels().reductions.lanePackets(arguments.terms, shape, arguments.range, lanes);
  for (size_t j = 0; j < count; ++j) call.setResult(j, lanes[j]);
  return 0;
}

double laneTails(Call& call) {
  const TermArguments arguments(call);
  const LaneShape shape = laneShape(call, arguments.range);
  return call.kernels().reductions.laneTails(arguments.terms, shape, arguments.range, call.number());
}

double tiled(Call& call) {
  const TermArguments arguments(call);
  const size_t length = arguments.range.length(), panelLength = arguments.terms.panelLength;
  call.require(panelLength == 0 || length <= panelLength || length % panelLength == 0, "whole panels");
  const Moments<double> totals = call.kernels().reductions.tiled(arguments.terms, arguments.range);
  call.setResult(0, totals.second);
  return totals.first;
}

double running(Call& call) {
  const Range range = call.range();
  const Source source = call.source(range);
  const bool multiply = call.flag();
  const bool single = call.flag();
  return call.kernels().reductions.running(source, range, multiply, single, call.number());
}

double compensated(Call& call) {
  const Range range = call.range();
  const Source source = call.source(range);
  const Compensated state = call.kernels().reductions.compensated(source, range, {call.number(), call.number()});
  call.setResult(0, state.correction);
  return state.total;
}

double extreme(Call& call) {
  const Range range = call.range();
  const Source source = call.source(range);
  const bool greatest = call.flag();
  const Extreme best = call.kernels().reductions.extreme(source, range, greatest, call.flag());
  call.setResult(0, best.row);
  return best.value;
}

double integerExtreme(Call& call) {
  const Range range = call.range();
  const Source source = call.source(range);
  call.require(source.holds(ElementType::Int64) || source.holds(ElementType::Uint64), "64-bit integers");
  return call.kernels().reductions.integerExtreme(source, range, call.flag());
}

double integerSum(Call& call) {
  const Range range = call.range();
  const Source source = call.source(range);
  call.require(range.length() <= kMostIntegerRows, "fewer rows");
  const IntegerTotal total = call.kernels().reductions.integerSum(source, range);
  call.setResult(0, total.high);
  return total.low;
}

double count(Call& call) {
  const Range range = call.range();
  return call.kernels().reductions.count(call.source(range), range);
}

}  // namespace

void exportReductionKernels(Exports& exports) {
  exports.kernel<pairwise>("pairwise");
  exports.kernel<numpy>("numpy");
  exports.kernel<arrow>("arrow");
  exports.kernel<lanePackets>("lanePackets");
  exports.kernel<laneTails>("laneTails");
  exports.kernel<tiled>("tiled");
  exports.kernel<running>("running");
  exports.kernel<compensated>("compensated");
  exports.kernel<extreme>("extreme");
  exports.kernel<integerExtreme>("integerExtreme");
  exports.kernel<integerSum>("integerSum");
  exports.kernel<count>("count");
}

}  // namespace samebits
