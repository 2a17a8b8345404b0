#include "cli/terminal.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <mutex>
#include <utility>

#include "core/error.hpp"
#include "core/strings.hpp"

namespace vl {
namespace {

using Clock = std::chrono::steady_clock;

class ProgressLine {
 public:
  void update(std::string_view task, std::size_t done, std::size_t total) {
    using namespace std::chrono_literals;
    const std::scoped_lock lock(mutex_);
    const auto now = Clock::now();
    if (task != task_ || done < first_) {
      task_ = task;
      started_ = now;
      first_ = done;
    }
    if (now - drawn_ < 150ms) return;
    drawn_ = now;
    std::string line = fmt::format("{}: {}", task, with_commas(done));
    if (total > 0) line += fmt::format(" of {} ({}%)", with_commas(total), 100 * done / total);
    if (total > done && done > first_ && now - started_ > 2s) {
      const double left = std::chrono::duration<double>(now - started_).count() * static_cast<double>(total - done) /
                          static_cast<double>(done - first_);
      line += left < 90 ? fmt::format(", {:.0f} s left", left) : fmt::format(", {:.0f} min left", left / 60);
    }
    fmt::print(stderr, "\r\033[K{}", line);
    visible_ = true;
  }

  void wipe() {
    const std::scoped_lock lock(mutex_);
    if (std::exchange(visible_, false)) fmt::print(stderr, "\r\033[K");
  }

 private:
  std::mutex mutex_;
  std::string task_;
  std::size_t first_ = 0;
  Clock::time_point started_;
  Clock::time_point drawn_ = Clock::now();
  bool visible_ = false;
};

ProgressLine& progress_line() {
  static ProgressLine line;
  return line;
}

/// Messages quote users' files, whose control characters must not reach the terminal.
std::string harmless(std::string_view text) {
  std::string plain(text);
  for (char& byte : plain) byte = byte == '\033' || byte == '\r' || byte == '\a' ? ' ' : byte;
  return plain;
}

}  // namespace

Context terminal_context() {
  Context context{
      .on_warning = [](std::string_view message) { print_problem(fmt::format("verselens: warning: {}\n", message)); }};
  if (::isatty(STDERR_FILENO) != 0) {
    context.on_progress = [](std::string_view task, std::size_t done, std::size_t total) {
      progress_line().update(task, done, total);
    };
  }
  return context;
}

void print_result(std::string_view text) {
  progress_line().wipe();
  static const bool is_terminal = ::isatty(STDOUT_FILENO) != 0;
  const std::string shown = is_terminal ? harmless(text) : std::string(text);
  if (std::fwrite(shown.data(), 1, shown.size(), stdout) != shown.size() || std::fflush(stdout) != 0) {
    throw Error("cannot write the output", "Check the disk's free space.");
  }
}

void print_problem(std::string_view text) {
  progress_line().wipe();
  std::fputs(harmless(text).c_str(), stderr);
}

}  // namespace vl
