#pragma once

#include <memory>
#include <nlohmann/json.hpp>
#include <thread>

#include "app/request.hpp"

namespace vl {

/// Runs one command at a time in the background.
class Jobs {
 public:
  Jobs() = default;
  Jobs(const Jobs&) = delete;
  Jobs& operator=(const Jobs&) = delete;
  ~Jobs();

  /// `on_success` is called on the job's thread. Throws InputError if one is running.
  void start(Request request, std::function<void()> on_success);
  void cancel();
  /// Of the latest.
  [[nodiscard]] nlohmann::json state() const;

 private:
  mutable std::mutex mutex_;
  std::unique_ptr<Activity> activity_ = std::make_unique<Activity>();
  std::thread thread_;
  bool is_running_ = false;
  std::string command_;
  std::string text_;
  std::string failure_;
};

}  // namespace vl
