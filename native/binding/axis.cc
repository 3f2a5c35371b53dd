#include <algorithm>

#include "binding/exports.h"

namespace samebits {
namespace {

constexpr size_t kMostPlans = 1024;
constexpr size_t kMostLeafMoves = 16;

// Unpacks a plan and its parts, and proves that it uses no lane before it has begun, and no slot past its count.
class PlanArguments {
 public:
  explicit PlanArguments(Call& call) : call_(call) {
    const size_t count = call.integer(1, kMostPlans);
    // Neither list grows past this, so pointers into them hold.
    plans_.reserve(count);
    moves_.reserve(count * kMostLeafMoves);
    while (plans_.size() < count) {
      const size_t moveCount = call.size(kMostLeafMoves);
      plans_.push_back(moveCount == 0 ? halves() : leaf(moveCount));
      call.require(plans_.back().length <= Call::kLargest && plans_.back().slots <= kMostPlanSlots, "a smaller plan");
    }
  }

  const Plan& root() const { return plans_.back(); }

 private:
  const Plan& earlier() { return plans_[call_.integer(0, static_cast<ptrdiff_t>(plans_.size()) - 1)]; }

  Plan halves() {
    const Plan& left = earlier();
    const Plan& right = earlier();
    return {left.length + right.length,
            &left,
            &right,
            nullptr,
            0,
            std::max(left.lanes, right.lanes),
            std::max(left.slots, right.slots + 1),
            std::max(left.longestLeaf, right.longestLeaf)};
  }

  Plan leaf(size_t moveCount) {
    const Move* moves = moves_.data() + moves_.size();
    size_t length = 0, lanes = 0;
    for (size_t m = 0; m < moveCount; ++m) {
      Move move = {call_.choice<MoveKind>(), 0, 0, 0, 0};
      call_.require((move.kind == MoveKind::Begin) == (m == 0), "a leaf that begins once");
      move.lanes = call_.integer(1, m == 0 ? kMostPlanLanes : lanes);
      if (m == 0) lanes = move.lanes;
      if (move.kind == MoveKind::Merge) {
        move.into = call_.size(lanes);
        move.from = call_.integer(move.into + move.lanes, lanes - move.lanes);
      } else {
        move.turns = call_.integer(1, Call::kLargest);
      }
      length += move.lanes * move.turns;
      moves_.push_back(move);
    }
    return {length, nullptr, nullptr, moves, moveCount, lanes, lanes, length};
  }

  Call& call_;
  std::vector<Plan> plans_;
  std::vector<Move> moves_;
};

double sweep(Call& call) {
  const Source source = call.source(call.range());
  const Piece& lines = *source.columns->pieces;
  const size_t count = lines.panelLength;
  call.require(!source.isFormula() && count > 0 && lines.stride > 0, "the lines of a matrix");
  const PlanArguments plans(call);
  Sweep sweep = {};
  sweep.lines = lines;
  sweep.plan = &plans.root();
  call.require(sweep.plan->length == lines.length / count, "a plan as long as a line");
  sweep.step = call.choice<LineStep>();
  sweep.vectorKernel = call.choice<VectorKernel>();
  sweep.single = call.flag();
  call.require(!sweep.single || (lines.type == ElementType::Float32 && sweep.step <= LineStep::LastSingle),
               "a step and elements that have Float32 arithmetic");
  sweep.skipsNaN = call.flag();
  sweep.zero = call.number();
  sweep.window = call.range();
  call.require(sweep.window.end <= sweep.plan->length, "rows within a line");
  sweep.first = call.array<double>(count);
  if (call.flag()) sweep.second = call.array<double>(count);
  if (sweep.step == LineStep::Moments || sweep.step == LineStep::SquaredDeviations)
    sweep.centers = call.array<double>(count);
  if (sweep.window.length() < sweep.plan->length) {
    call.require(count <= kWidestStrip, "fewer lines");
    sweep.state = call.array<double>(2 * sweep.plan->slots * count);
  }
  call.kernels().axis.sweep(sweep);
  return 0;
}

}  // namespace

void exportAxisKernels(Exports& exports) { exports.kernel<sweep>("sweep"); }

}  // namespace samebits
