#pragma once

#include <atomic>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "app/commands.hpp"

namespace vl {

/// A command as a user gave it, through any interface.
struct Request {
  std::string command;
  std::vector<std::string> operands;
  /// By name, or as in topics.neighbors. "config" names a file of more.
  Settings options;
  /// Set before the config file and the options, and trusted.
  std::vector<Choices> defaults;
  /// Refuses options that name files or servers.
  bool is_remote = false;
  /// What no text can set: see EncoderOptions.
  EncoderOptions encoder;
};

/// Throws InputError for an unknown name.
[[nodiscard]] const Command& find_command(std::span<const Command> commands, const std::string& name);

/// Checks the request against the command, and runs it. `context` is given the seed.
void run_request(const Command& command, const Request& request, Context context, const Output& output);

struct Reply {
  std::string text;
  /// Without columns if the command gives none.
  Table table;
};

/// The same for one of `all_commands`, with its results gathered.
[[nodiscard]] Reply run_request(const Request& request, const Context& context);

/// Lets one thread watch and stop the work of another.
class Activity {
 public:
  struct State {
    std::string task;
    std::size_t done = 0;
    std::size_t total = 0;
    std::vector<std::string> warnings;
  };

  /// Calls `work`, which throws Cancelled soon after `cancel`.
  void run(const std::function<void(const Context&)>& work);
  void cancel() { stop_ = true; }
  [[nodiscard]] State state() const;

 private:
  std::atomic<bool> stop_ = false;
  mutable std::mutex mutex_;
  State state_;
};

/// What an exception means to a user.
struct Failure {
  std::string message;
  bool is_input = false;
};

/// Call it in a catch block.
[[nodiscard]] Failure current_failure();

}  // namespace vl
