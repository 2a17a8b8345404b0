#include "core/parallel.hpp"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <utility>

#include "core/error.hpp"
#include "core/matrix.hpp"

namespace vl {
namespace {

thread_local const std::atomic<bool>* stop_flag = nullptr;

}  // namespace

void with_cancellation(const std::atomic<bool>* stop, const std::function<void()>& work) {
  struct Restore {
    const std::atomic<bool>* earlier;
    ~Restore() { stop_flag = earlier; }
  } const restore{std::exchange(stop_flag, stop)};
  work();
}

void check_cancelled() {
  if (stop_flag != nullptr && *stop_flag) throw Cancelled();
}

void with_threads(int threads, const std::function<void()>& work) {
  if (threads <= 0) {
    work();
    return;
  }
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
  tbb::task_arena(threads).execute([&, stop = stop_flag] { with_cancellation(stop, work); });
}

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) {
  std::atomic<std::size_t> next = 0;
  std::mutex mutex;
  std::size_t failed = count;
  std::exception_ptr failure;
  // Indices are handed out in order, so every index below a failed one has been started.
  const auto drain = [&] {
    for (std::size_t i = next++; i < count; i = next++) {
      try {
        check_cancelled();
        body(i);
      } catch (...) {
        next = count;
        const std::scoped_lock lock(mutex);
        if (i < failed) {
          failed = i;
          failure = std::current_exception();
        }
      }
    }
  };
  const auto worker = [&, stop = stop_flag](std::size_t /*number*/) { with_cancellation(stop, drain); };
  // Isolation stops a thread that waits here from taking up an outer body, which would share its scratch space.
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(std::size_t{0}, std::min(count, worker_count()), worker); });
  if (failure) std::rethrow_exception(failure);
}

void parallel_runs(std::size_t count, std::size_t grain, const std::function<void(std::size_t, std::size_t)>& body) {
  parallel_for(divide_up(count, grain),
               [&](std::size_t run) { body(run * grain, std::min(count, (run + 1) * grain)); });
}

std::size_t worker_count() { return tbb::this_task_arena::max_concurrency(); }

std::size_t worker_index() { return std::max(0, tbb::this_task_arena::current_thread_index()); }

}  // namespace vl
