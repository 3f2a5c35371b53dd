// The process's thread pool. `work` is always a rough time, in additions of a dense row: see Source::cost.
#pragma once

#include <cstddef>

namespace samebits {

constexpr size_t kMostThreads = 256;

// Limits the threads, this one included, that this thread's later calls may use.
void allowThreads(size_t threads);

// The threads that so much work is worth.
size_t threadsFor(size_t work);

// The tasks to cut it into: a power of two, and 1 when it should stay on this thread.
size_t tasksFor(size_t work);

void runTasks(size_t count, size_t work, void (*run)(const void* context, size_t task), const void* context);

// Runs task(0) … task(count − 1), and rethrows what one throws. Each thread starts on its own stretch of tasks, in
// order, so that repeated calls find their rows in its cache. This thread may run them all: a task must not wait for
// one that has not begun.
template <class Task>
void parallelFor(size_t count, size_t work, const Task& task) {
  runTasks(
      count, work, [](const void* context, size_t t) { (*static_cast<const Task*>(context))(t); }, &task);
}

// One turn of a loop that waits for another thread.
inline void relax() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("isb");
#endif
}

}  // namespace samebits
