#pragma once

#include <cstdint>
#include <functional>
#include <mutex>
#include <string>
#include <string_view>

namespace vl {

/// What every computation is given besides its data: a seed, and a way to speak to the user.
struct Context {
  std::uint64_t seed = 0;
  std::function<void(std::string_view task, std::size_t done, std::size_t total)> on_progress;
  std::function<void(std::string_view message)> on_warning;

  void warn(std::string_view message) const {
    if (on_warning) on_warning(message);
  }
};

/// Counts the steps of one task. Threads may advance it at the same time.
class Progress {
 public:
  Progress(const Context& context, std::string task, std::size_t total);
  void advance(std::size_t steps = 1);

 private:
  const Context* context_;
  std::string task_;
  std::size_t total_;
  std::size_t done_ = 0;
  std::mutex mutex_;
};

}  // namespace vl
