// Contiguous lines that are long enough to fill packets alone go to the kernels for vectors.
#pragma once

#include "kernels/extremes.h"
#include "kernels/line_steps.h"
#include "kernels/numpy.h"
#include "kernels/pairwise.h"

inline bool suitsVectorKernel(const Sweep& sweep) {
  constexpr size_t kShortest = 128;
  const size_t length = sweep.plan->length;
  // A pairwise sum begins with a chain, which is faster beside those of other lines.
  const size_t chained = sweep.vectorKernel == VectorKernel::Pairwise ? length % kRecursionLimit : 0;
  return sweep.vectorKernel != VectorKernel::None && sweep.lines.panelStride == 1 && !sweep.skipsNaN && !sweep.state &&
         length >= kShortest && 8 * chained <= length;
}

inline void reduceEachLine(const Sweep& sweep, Range lines) {
  const Range rows = {0, sweep.plan->length};
  Piece piece = {0, rows.end, sweep.lines.type, sweep.lines.values, 0, 1, 0, 0, nullptr, 0};
  const Column column = {&piece, 1};
  const Source line = {&column, nullptr, 0, 0, false};
  for (size_t j = lines.start; j < lines.end; ++j) {
    piece.offset = sweep.lines.offset + j * sweep.lines.stride;
    if (sweep.vectorKernel == VectorKernel::Extreme) {
      const Extreme best = extreme(line, rows, seeksGreatest(sweep.step), ranksRows(sweep.step));
      sweep.first[j] = best.value;
      if (sweep.second) sweep.second[j] = best.row;
    } else {
      sweep.first[j] = (sweep.vectorKernel == VectorKernel::Numpy ? numpy : pairwise)(line, rows, sweep.single);
    }
  }
}

inline void sweepLineByLine(const Sweep& sweep) {
  const size_t count = sweep.lines.panelLength, work = sweep.lines.length;
  // Threads share each of a few long lines, since whole ones would not divide evenly.
  const bool sharesLines = count < 8 * threadsFor(work) && threadsFor(sweep.plan->length) == threadsFor(work);
  const size_t tasks = sharesLines ? 1 : std::min(count, tasksFor(work));
  parallelFor(tasks, work, [&](size_t t) { reduceEachLine(sweep, {count * t / tasks, count * (t + 1) / tasks}); });
}
