#include "server/jobs.hpp"

#include "core/error.hpp"

namespace vl {

Jobs::~Jobs() {
  cancel();
  if (thread_.joinable()) thread_.join();
}

void Jobs::start(Request request, std::function<void()> on_success) {
  const std::scoped_lock lock(mutex_);
  if (is_running_) throw InputError(command_ + " is still running", "Wait for it, or cancel it.");
  if (thread_.joinable()) thread_.join();
  activity_ = std::make_unique<Activity>();
  is_running_ = true;
  command_ = request.command;
  text_ = failure_ = "";
  thread_ = std::thread([this, request = std::move(request), on_success = std::move(on_success)] {
    std::string text;
    std::string failure;
    try {
      activity_->run([&](const Context& context) { text = run_request(request, context).text; });
      on_success();
    } catch (const std::exception&) {
      failure = current_failure().message;
    }
    const std::scoped_lock ending(mutex_);
    text_ = std::move(text);
    failure_ = std::move(failure);
    is_running_ = false;
  });
}

void Jobs::cancel() {
  const std::scoped_lock lock(mutex_);
  activity_->cancel();
}

nlohmann::json Jobs::state() const {
  const std::scoped_lock lock(mutex_);
  const Activity::State state = activity_->state();
  return {{"running", is_running_}, {"command", command_},        {"task", state.task}, {"done", state.done},
          {"total", state.total},   {"warnings", state.warnings}, {"text", text_},      {"failure", failure_}};
}

}  // namespace vl
