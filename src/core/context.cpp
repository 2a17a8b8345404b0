#include "core/context.hpp"

#include <utility>

#include "core/parallel.hpp"

namespace vl {

Progress::Progress(const Context& context, std::string task, std::size_t total)
    : context_(&context), task_(std::move(task)), total_(total) {
  advance(0);
}

void Progress::advance(std::size_t steps) {
  check_cancelled();
  if (!context_->on_progress || total_ == 0) return;
  const std::scoped_lock lock(mutex_);
  done_ += steps;
  context_->on_progress(task_, done_, total_);
}

}  // namespace vl
