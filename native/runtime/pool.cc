#include "runtime/pool.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>

#include "runtime/float_environment.h"

namespace samebits {
namespace {

using Clock = std::chrono::steady_clock;

// Less than this for each thread does not pay for the hand-over.
constexpr size_t kWorkPerThread = 16384;
// Waking a thread costs microseconds, which a lone call must be this large to earn back.
constexpr size_t kWorkWorthWaking = 400000;
// Large jobs are cut finer than one task a thread, so that a late or slow thread holds nobody up.
constexpr size_t kWorkPerTask = 65536;
constexpr size_t kMostTasksPerThread = 32;
// Long enough to bridge back-to-back calls, and short enough to leave the cores to other processes.
constexpr auto kSpin = std::chrono::microseconds(40);

thread_local size_t allowedThreads = 1;

struct Job {
  size_t threads;
  void (*run)(const void*, size_t);
  const void* context;
};

class Pool {
 public:
  // False if another thread is using the pool.
  bool tryRun(size_t count, size_t work, Job job) {
    const std::unique_lock<std::mutex> turn(caller_, std::try_to_lock);
    if (!turn) return false;
    const bool worthWaking = work >= kWorkWorthWaking || Clock::now() - lastEnd_ < kSpin;
    if (worthWaking) startHelpers(job.threads - 1);
    job.threads = std::min(job.threads, helpers_ + 1);
    job_ = job;
    for (size_t t = 0; t < job.threads; ++t) {
      stretches_[t].next.store(count * t / job.threads, std::memory_order_relaxed);
      stretches_[t].end = count * (t + 1) / job.threads;
    }
    gate_.store(++jobs_ << kJobShift | job.threads << kThreadsShift | kOpen);
    if (worthWaking) wakeHelpers(job.threads - 1);

    takeTasks(0);
    gate_.fetch_and(~kOpen);
    for (unsigned turns = 0; gate_.load(std::memory_order_acquire) & kInsideMask; ++turns) {
      turns < 4096 ? relax() : std::this_thread::yield();
    }
    lastEnd_ = Clock::now();
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
    return true;
  }

 private:
  // The gate holds the helpers inside the job, whether more may enter, its threads and its number.
  static constexpr uint64_t kInsideMask = 0xfff;
  static constexpr uint64_t kOpen = 0x1000;
  static constexpr int kThreadsShift = 13;
  static constexpr int kJobShift = 25;

  struct alignas(64) Stretch {
    std::atomic<size_t> next{0};
    size_t end = 0;
  };

  struct alignas(64) Bed {
    std::atomic<bool> occupied{false};
    std::mutex mutex;
    std::condition_variable alarm;
  };

  void startHelpers(size_t wanted) {
    try {
      for (; helpers_ < wanted; ++helpers_) std::thread(&Pool::help, this, helpers_ + 1).detach();
    } catch (const std::system_error&) {
      // The job runs on the threads that there are.
    }
  }

  void wakeHelpers(size_t wanted) {
    for (size_t t = 1; t <= wanted; ++t) {
      Bed& bed = beds_[t];
      if (!bed.occupied.load() || !bed.occupied.exchange(false)) continue;
      // The helper either has yet to test its flag, or already waits.
      bed.mutex.lock();
      bed.mutex.unlock();
      bed.alarm.notify_one();
    }
  }

  void takeTasks(size_t self) {
    const Job job = job_;
    for (size_t k = 0; k < job.threads; ++k) {
      Stretch& stretch = stretches_[(self + k) % job.threads];
      while (stretch.next.load(std::memory_order_relaxed) < stretch.end) {
        const size_t task = stretch.next.fetch_add(1, std::memory_order_relaxed);
        if (task >= stretch.end) break;
        try {
          job.run(job.context, task);
        } catch (...) {
          const std::lock_guard<std::mutex> lock(failureMutex_);
          failure_ = std::current_exception();
        }
      }
    }
  }

  static bool invites(uint64_t gate, size_t self, uint64_t lastJob) {
    return (gate & kOpen) && gate >> kJobShift != lastJob && self < (gate >> kThreadsShift & kInsideMask);
  }

  uint64_t awaitInvitation(size_t self, uint64_t lastJob) {
    for (;;) {
      for (const auto deadline = Clock::now() + kSpin; Clock::now() < deadline;) {
        for (int turns = 0; turns < 16; ++turns) {
          const uint64_t gate = gate_.load(std::memory_order_relaxed);
          if (invites(gate, self, lastJob)) return gate;
          relax();
        }
      }
      Bed& bed = beds_[self];
      std::unique_lock<std::mutex> lock(bed.mutex);
      bed.occupied.store(true);
      if (invites(gate_.load(), self, lastJob)) bed.occupied.store(false);
      bed.alarm.wait(lock, [&] { return !bed.occupied.load(); });
    }
  }

  void help(size_t self) {
    const StandardFloatEnvironment environment;
    for (uint64_t lastJob = 0;;) {
      uint64_t gate = awaitInvitation(self, lastJob);
      if (!gate_.compare_exchange_strong(gate, gate + 1, std::memory_order_acquire)) continue;
      lastJob = gate >> kJobShift;
      takeTasks(self);
      gate_.fetch_sub(1, std::memory_order_release);
    }
  }

  alignas(64) std::atomic<uint64_t> gate_{0};
  Job job_{};
  alignas(64) std::mutex caller_;
  size_t helpers_ = 0;
  uint64_t jobs_ = 0;
  Clock::time_point lastEnd_;
  std::mutex failureMutex_;
  std::exception_ptr failure_;
  Stretch stretches_[kMostThreads];
  Bed beds_[kMostThreads];
};

}  // namespace

void allowThreads(size_t threads) { allowedThreads = std::clamp<size_t>(threads, 1, kMostThreads); }

size_t threadsFor(size_t work) {
  return work < 2 * kWorkPerThread ? 1 : std::min(allowedThreads, work / kWorkPerThread);
}

size_t tasksFor(size_t work) {
  const size_t threads = threadsFor(work);
  if (threads == 1) return 1;
  const size_t wanted = std::clamp(work / kWorkPerTask, threads, threads * kMostTasksPerThread);
  size_t tasks = 2;
  while (tasks < wanted) tasks *= 2;
  return tasks;
}

void runTasks(size_t count, size_t work, void (*run)(const void*, size_t), const void* context) {
  const size_t threads = std::min(count, threadsFor(work));
  if (threads > 1) {
    // Never destroyed: a condition variable with a waiter would hang the process's exit.
    static Pool* const pool = new Pool;
    if (pool->tryRun(count, work, {threads, run, context})) return;
  }
  for (size_t task = 0; task < count; ++task) run(context, task);
}

}  // namespace samebits
