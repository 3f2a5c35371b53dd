// Reduces many lines at once. Threads take whole strips of lines or, where those are few, whole subtrees of the plan.
#pragma once

#include "kernels/line_by_line.h"
#include "kernels/strip.h"

inline size_t sweepWork(const Sweep& sweep, size_t rows, size_t lines) {
  return (rows + 1) * lines * (hasSecond(sweep.step) ? 3 : 1);
}

template <class T>
void followInParallel(const Sweep& sweep, Range lines, Strip<T>& strip, const Plan& plan, size_t start, size_t slot) {
  const size_t width = lines.length(), work = sweepWork(sweep, plan.length, width);
  // Halves are near equal, so the slack keeps one level from splitting only in part.
  const size_t longest = plan.length / tasksFor(work) * 5 / 4;
  const auto isTask = [&](const Plan& part) { return !part.left || part.length <= longest; };
  std::vector<std::pair<const Plan*, size_t>> tasks, waiting = {{&plan, start}};
  while (!waiting.empty()) {
    const auto [part, row] = waiting.back();
    waiting.pop_back();
    if (isTask(*part)) {
      tasks.emplace_back(part, row);
    } else {
      waiting.emplace_back(part->right, row + part->left->length);
      waiting.emplace_back(part->left, row);
    }
  }
  const std::unique_ptr<double[]> results(new double[2 * width * tasks.size()]);
  Sweep stateless = sweep;
  stateless.state = nullptr;
  parallelFor(tasks.size(), work, [&](size_t t) {
    Strip<T> own(stateless, width);
    own.moveTo(lines);
    own.follow(*tasks[t].first, tasks[t].second);
    own.save(&results[2 * width * t], &results[2 * width * t + width]);
  });
  const double* next = results.get();
  strip.follow(plan, start, slot, [&](const Plan& part, size_t, size_t partSlot) {
    if (!isTask(part)) return false;
    strip.restore(partSlot, next, next + width);
    next += 2 * width;
    return true;
  });
}

template <class T>
void sweepStrips(const Sweep& sweep, Range lines, size_t width, bool forks) {
  Strip<T> strip(sweep, width);
  for (size_t line = lines.start; line < lines.end; line += width) {
    const Range own = {line, std::min(lines.end, line + width)};
    strip.moveTo(own);
    strip.follow(*sweep.plan, 0, 0, [&](const Plan& part, size_t start, size_t slot) {
      const bool isWhole = start >= sweep.window.start && start + part.length <= sweep.window.end;
      if (!forks || !isWhole || !part.left || tasksFor(sweepWork(sweep, part.length, own.length())) == 1) return false;
      followInParallel(sweep, own, strip, part, start, slot);
      return true;
    });
    if (sweep.window.end == sweep.plan->length)
      strip.save(sweep.first + line, sweep.second ? sweep.second + line : nullptr);
  }
}

template <class T>
void sweepIn(const Sweep& sweep) {
  // A cache line of doubles, and whole packets on most targets.
  constexpr size_t kUnit = 8;
  // A strip of contiguous lines is read several times over, so it must fit the first-level cache.
  constexpr size_t kCachedElements = 2048;
  const Plan& plan = *sweep.plan;
  const size_t count = sweep.lines.panelLength;
  if (sweep.state) return sweepStrips<T>(sweep, {0, count}, count, true);

  const auto divideUp = [](size_t a, size_t b) { return (a + b - 1) / b; };
  const bool isAcross = sweep.lines.stride == 1;
  const size_t narrowest = isAcross ? 4 * kUnit : kUnit;
  const size_t widest =
      isAcross ? kWidestStrip : std::clamp(kCachedElements / plan.length / kUnit * kUnit, kUnit, kWidestStrip);
  const size_t work = sweepWork(sweep, plan.length, count), threads = threadsFor(work);
  const size_t fewestStrips = divideUp(count, widest);
  const bool forks = plan.left && fewestStrips < 2 * threads &&
                     (count < narrowest * threads || plan.length >= 4 * threads * plan.longestLeaf);
  const size_t sharers = forks ? 1 : std::clamp<size_t>(count / narrowest, 1, threads);
  const size_t evenWidth = divideUp(count, divideUp(fewestStrips, sharers) * sharers);
  const size_t width = std::min(count, divideUp(evenWidth, kUnit) * kUnit);
  const size_t strips = divideUp(count, width), tasks = forks ? 1 : std::min(strips, tasksFor(work));
  if (tasks == 1) return sweepStrips<T>(sweep, {0, count}, width, forks);
  parallelFor(tasks, work, [&](size_t t) {
    sweepStrips<T>(sweep, {strips * t / tasks * width, std::min(count, strips * (t + 1) / tasks * width)}, width,
                   false);
  });
}

inline void sweep(const Sweep& job) {
  if (suitsVectorKernel(job)) return sweepLineByLine(job);
  job.single ? sweepIn<float>(job) : sweepIn<double>(job);
}
