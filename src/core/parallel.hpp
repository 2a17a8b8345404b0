#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

namespace vl {

/// Runs `work` with at most `threads` threads for the loops inside it; 0 means one per core.
void with_threads(int threads, const std::function<void()>& work);

/// Runs `work`. Once `stop` is set, its loops and its `check_cancelled` calls throw Cancelled.
void with_cancellation(const std::atomic<bool>* stop, const std::function<void()>& work);
void check_cancelled();

/// Calls `body` for each index below `count`. If calls throw, the lowest index's exception is the one rethrown.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body);

/// Splits [0, count) into runs of `grain`. The runs depend on the data alone, never on the thread count.
void parallel_runs(std::size_t count, std::size_t grain,
                   const std::function<void(std::size_t begin, std::size_t end)>& body);

/// `make(i)` for each index below `count`, in order.
template <class Make>
auto parallel_map(std::size_t count, const Make& make, std::size_t grain = 1) {
  std::vector<decltype(make(std::size_t{}))> results(count);
  parallel_runs(count, grain, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) results[i] = make(i);
  });
  return results;
}

[[nodiscard]] std::size_t worker_count();
[[nodiscard]] std::size_t worker_index();

/// Scratch space that each thread reuses across the bodies of one parallel loop.
template <class T>
class PerThread {
 public:
  T& local() {
    auto& slot = slots_[worker_index()].value;
    return slot ? *slot : slot.emplace();
  }

 private:
  struct alignas(64) Slot {
    std::optional<T> value;
  };
  std::vector<Slot> slots_ = std::vector<Slot>(worker_count());
};

}  // namespace vl
