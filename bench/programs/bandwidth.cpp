// The hardware's limit: loops that move bytes and do nothing else.
// Each input line is "bytes-a-stream streams bytes-written in-place threads calls". The answer is in seconds.

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <iostream>
#include <thread>
#include <vector>

namespace {

#if defined(__AVX512F__)
constexpr size_t kPacketBytes = 64;
#elif defined(__AVX2__)
constexpr size_t kPacketBytes = 32;
#else
constexpr size_t kPacketBytes = 16;
#endif
constexpr size_t kMaxStreams = 3;
constexpr size_t kUnroll = 4;

using Packet = uint64_t __attribute__((vector_size(kPacketBytes)));
struct Step {
  Packet packets[kUnroll];
};

struct Job {
  const Step* in[kMaxStreams];
  Step* out;
  size_t steps;
  size_t written_steps;
};

template <size_t kStreams>
Packet Load(const Job& job, size_t step, size_t k) {
  Packet value = job.in[0][step].packets[k];
  if constexpr (kStreams > 1) value += job.in[1][step].packets[k];
  if constexpr (kStreams > 2) value += job.in[2][step].packets[k];
  return value;
}

// A copy or triad over the steps that are written, and a read of the others.
template <size_t kStreams>
uint64_t Move(const Job job) {
  for (size_t step = 0; step < job.written_steps; ++step) {
#pragma GCC unroll 4
    for (size_t k = 0; k < kUnroll; ++k) job.out[step].packets[k] = Load<kStreams>(job, step, k) + 1;
  }
  Packet a{}, b{}, c{}, d{};
  for (size_t step = job.written_steps; step < job.steps; ++step) {
    a += Load<kStreams>(job, step, 0);
    b += Load<kStreams>(job, step, 1);
    c += Load<kStreams>(job, step, 2);
    d += Load<kStreams>(job, step, 3);
  }
  const Packet total = a + b + c + d;
  uint64_t folded = 0;
  for (size_t lane = 0; lane < kPacketBytes / 8; ++lane) folded += total[lane];
  return folded;
}

Job Share(Job job, size_t thread, size_t threads) {
  job.steps /= threads;
  job.written_steps /= threads;
  for (auto& stream : job.in) stream += thread * job.steps;
  job.out += thread * job.steps;
  return job;
}

// Times from when every thread is running until the last has finished.
double Time(const Job& job, size_t streams, size_t threads, size_t calls) {
  constexpr uint64_t (*kMoves[])(Job) = {Move<1>, Move<2>, Move<3>};
  std::atomic<size_t> ready{0}, finished{0};
  const auto meet = [threads](std::atomic<size_t>& arrived) {
    for (++arrived; arrived < threads;) std::this_thread::yield();
  };
  const auto work = [&](size_t thread) {
    const Job share = Share(job, thread, threads);
    meet(ready);
    const auto start = std::chrono::steady_clock::now();
    for (size_t call = 0; call < calls; ++call) {
      const uint64_t result = kMoves[streams - 1](share);
      asm volatile("" : : "r"(result) : "memory");
    }
    meet(finished);
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  std::vector<std::thread> helpers;
  for (size_t thread = 1; thread < threads; ++thread) helpers.emplace_back(work, thread);
  const double seconds = work(0);
  for (auto& helper : helpers) helper.join();
  return seconds;
}

}  // namespace

int main() {
  std::vector<Step> arrays[kMaxStreams + 1];
  std::cout << "ready" << std::endl;
  for (size_t bytes, streams, written, in_place, threads, calls;
       std::cin >> bytes >> streams >> written >> in_place >> threads >> calls;) {
    if (streams < 1 || streams > kMaxStreams || threads < 1) return 1;
    const size_t steps = bytes / sizeof(Step);
    // Filling them gives every page a frame of its own.
    for (auto& array : arrays) array.resize(std::max(array.size(), steps), Step{{Packet{} + 1}});
    const Job job{{arrays[0].data(), arrays[1].data(), arrays[2].data()},
                  arrays[in_place ? 0 : kMaxStreams].data(),
                  steps,
                  std::min(steps, written / sizeof(Step))};
    std::cout << Time(job, streams, threads, calls) << std::endl;
  }
}
