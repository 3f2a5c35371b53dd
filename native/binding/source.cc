// Unpacks a source, and proves that each of its rows lies inside its buffer.
#include <algorithm>

#include "binding/call.h"

namespace samebits {
namespace {

constexpr ptrdiff_t kLargestStep = Call::kLargest;
constexpr size_t kMostRegisters = 16384;

// In place of a count of columns or pieces: the rows are an array's first elements, and only their type and number
// follow.
constexpr size_t kWholeArray = 0;

// Each piece and step starts as a copy of these, which GCC makes faster than it clears one.
const Piece kDensePiece = pieceOfDoubles(nullptr, 0);
const Step kBlankStep = {Operator::Load, 0, 1, {}};

// The operands that each Operator takes. Linear takes up to that many.
constexpr size_t kOperandCounts[] = {1, kMostOperands, 2, 2, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2, 3, 1, 1, 1, 1, 1, 1};
static_assert(std::size(kOperandCounts) == static_cast<size_t>(Operator::Last) + 1);

bool mayBeConstant(Operator op, size_t operand) {
  if (op == Operator::Where) return operand > 0;
  return op != Operator::Load && op < Operator::NanToNull && op != Operator::And && op != Operator::Or;
}

// The lowest and highest index that some rows touch.
struct Extent {
  ptrdiff_t lowest;
  ptrdiff_t highest;

  bool extend(size_t count, ptrdiff_t stride) {
    ptrdiff_t span;
    if (__builtin_mul_overflow(count - 1, stride, &span) || span < -kLargestStep || span > kLargestStep) return false;
    (span < 0 ? lowest : highest) += span;
    return true;
  }
};

inline Column wholeArray(Call& call, Range range, std::vector<Piece>& pieces) {
  call.require(pieces.size() < pieces.capacity(), "room for its pieces");
  Piece& piece = pieces.emplace_back(kDensePiece);
  piece.type = static_cast<ElementType>(call.size(static_cast<size_t>(ElementType::Uint64)));
  piece.length = call.integer(range.end, kLargestStep);
  piece.values = call.elements(piece.length, elementSize(piece.type));
  return {&piece, 1};
}

inline void append(std::vector<Column>& columns, Column taken) {
  Column& kept = columns.emplace_back();
  kept.pieces = taken.pieces;
  kept.pieceCount = taken.pieceCount;
}

}  // namespace

// Pieces and steps are filled in where they stay. A copy would have to wait for the stores to their fields.
inline void Call::takePiece(Piece& piece, PieceForm form) {
  piece.form = form;
  piece.start = size();
  piece.length = integer(1, kLargestStep);
  piece.type = choice<ElementType>();
  piece.offset = size();
  piece.stride = integer(-kLargestStep, kLargestStep);
  piece.panelLength = size();
  piece.panelStride = size();
  const ptrdiff_t validityOffset = integer(-1, kLargestStep);

  Extent extent = {piece.offset, piece.offset};
  const bool fits = piece.panelLength == 0
                        ? extent.extend(piece.length, piece.stride)
                        : piece.length % piece.panelLength == 0 && extent.extend(piece.panelLength, piece.stride) &&
                              extent.extend(piece.length / piece.panelLength, piece.panelStride);
  require(fits && extent.lowest >= 0, "a view inside its buffer");
  if (form == PieceForm::Decimals) {
    const size_t words = integer(1, kMostDecimalWords);
    piece.decimals = {words, static_cast<int>(size(kLargestDecimalScale))};
    require((words & (words - 1)) == 0 && piece.type == ElementType::Float64, "decimals of a known width");
    piece.values = array<uint32_t>((piece.offset + piece.length) * words) + piece.offset * words;
    piece.stride = piece.panelLength = 0;
  } else if (piece.type == ElementType::Bit) {
    require(piece.stride == 1 && piece.panelLength == 0, "consecutive bits");
    piece.values = array<uint8_t>(extent.highest / 8 + 1);
  } else {
    piece.values = elements(extent.highest + 1, elementSize(piece.type));
  }
  piece.validity = validityOffset < 0 ? nullptr : array<uint8_t>((validityOffset + piece.length + 7) / 8);
  piece.validityOffset = std::max<ptrdiff_t>(validityOffset, 0);
}

inline Column Call::storedColumn(Range range, PieceForm form) {
  std::vector<Piece>& pieces = instance_.pieces;
  const size_t count = size(pieces.capacity() - pieces.size());
  if (count == kWholeArray) return wholeArray(*this, range, pieces);
  for (size_t p = 0; p < count; ++p) takePiece(pieces.emplace_back(kDensePiece), form);
  const Column column = {&pieces.back() - (count - 1), count};
  require(column.pieces->start <= range.start && pieces.back().end() >= range.end, "pieces that cover the rows");
  for (const Piece* next = column.pieces + 1; next <= &pieces.back(); ++next) {
    require(next->start == next[-1].end() && next->type == next[-1].type, "consecutive pieces of one type");
  }
  return column;
}

inline Column Call::column(Range range) {
  const PieceForm form = choice<PieceForm>();
  if (form != PieceForm::Kept) return storedColumn(range, form);
  const Range rows = this->range();
  require(range.end <= rows.end, "no more kept rows than rows");
  const PieceForm wholeForm = choice<PieceForm>();
  require(wholeForm != PieceForm::Kept, "one selection");
  const Column whole = storedColumn(rows, wholeForm);
  Piece piece{};
  piece.form = form;
  piece.length = range.end;
  piece.type = whole.pieces->type;
  piece.kept = {whole.pieces, whole.pieceCount, nullptr, nullptr, false};
  const size_t end = piece.kept.end();
  piece.kept.bitmap = array<uint8_t>((end + 7) / 8);
  piece.kept.ranks = array<double>((end + kRankedRows - 1) / kRankedRows);
  for (size_t p = 0; p < whole.pieceCount; ++p) piece.kept.nullable |= whole.pieces[p].validity != nullptr;
  std::vector<Piece>& pieces = instance_.pieces;
  require(pieces.size() < pieces.capacity(), "room for its pieces");
  return {&pieces.emplace_back(piece), 1};
}

inline void Call::takeStep(Step& step, size_t columnCount, size_t& registerCount) {
  step.op = choice<Operator>();
  // Registers come into use in order, so all below the count have been written.
  step.target = size(std::min(registerCount, kMostRegisters));
  const size_t most = kOperandCounts[static_cast<size_t>(step.op)];
  step.operandCount = integer(step.op == Operator::Linear ? 1 : most, most);
  for (size_t k = 0; k < step.operandCount; ++k) {
    const ptrdiff_t slots = isLoad(step.op) ? columnCount : registerCount;
    step.operands[k].slot = integer(mayBeConstant(step.op, k) ? kConstantSlot : 0, slots - 1);
    step.operands[k].number = number();
  }
  registerCount = std::max(registerCount, step.target + 1);
}

Source Call::source(Range range) {
  // The lists never outgrow the room that came with the frame, so pointers into them hold.
  std::vector<Column>& columns = instance_.columns;
  std::vector<Step>& steps = instance_.steps;
  require(columns.size() < columns.capacity(), "room for its columns");
  const size_t columnCount = size(columns.capacity() - columns.size());
  Source source = {columns.data() + columns.size(), steps.data() + steps.size(), 0, 0, false};
  if (columnCount == kWholeArray) {
    append(columns, wholeArray(*this, range, instance_.pieces));
    return source;
  }
  const size_t firstPiece = instance_.pieces.size();
  source.stepCount = size(steps.capacity() - steps.size());
  for (size_t c = 0; c < columnCount; ++c) append(columns, column(range));
  for (size_t s = 0; s < source.stepCount; ++s) {
    takeStep(steps.emplace_back(kBlankStep), columnCount, source.registerCount);
    require(!source.runsInSingle() || hasSingleForm(steps.back().op), "a step that has a Float32 form");
    source.nullable |= steps.back().op == Operator::NanToNull;
  }
  for (size_t p = firstPiece; p < instance_.pieces.size(); ++p)
    source.nullable |= instance_.pieces[p].validity != nullptr;
  return source;
}

}  // namespace samebits
