// Keeps the pool out of the way when the cores are taken, as in a service with a process on each. A helper there only
// moves time from one process to another, and costs a wake-up and two context switches on top.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <limits>
#include <mutex>

namespace samebits {

using Clock = std::chrono::steady_clock;

// Each sign of crowding halves the threads for a while. That while is short after a lone sign, which an idle machine
// gives too, and doubles for as long as crowding comes straight back.
class Backoff {
 public:
  static constexpr size_t kNoLimit = std::numeric_limits<size_t>::max();
  static constexpr Clock::duration kShortest = std::chrono::microseconds(250);
  static constexpr Clock::duration kLongest = std::chrono::milliseconds(128);
  // More than a scheduler's time slice, which a helper may have to wait before it can tell.
  static constexpr Clock::duration kCalm = std::chrono::milliseconds(12);

  // A job on so many threads did not have a core for each.
  void noteCrowding(size_t threads, Clock::time_point now) {
    const std::unique_lock<std::mutex> lock(mutex_, std::try_to_lock);
    if (!lock) return;
    const Clock::time_point end = end_.load(std::memory_order_relaxed);
    // Several threads report the same event.
    if (now < end && threads > limit_.load(std::memory_order_relaxed)) return;
    length_ = now < end + kCalm ? std::min(2 * length_, kLongest) : kShortest;
    end_.store(now + length_, std::memory_order_relaxed);
    limit_.store(std::max<size_t>(threads / 2, 1), std::memory_order_relaxed);
  }

  size_t threadLimit(Clock::time_point now) const {
    return now < end_.load(std::memory_order_relaxed) ? limit_.load(std::memory_order_relaxed) : kNoLimit;
  }

 private:
  std::atomic<Clock::time_point> end_{Clock::time_point::min()};
  std::atomic<size_t> limit_{kNoLimit};
  std::mutex mutex_;
  Clock::duration length_ = kShortest;
};

}  // namespace samebits
