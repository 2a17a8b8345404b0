#pragma once

#include <atomic>
#include <functional>

#include "endpoint/client.hpp"
#include "study/reply_cache.hpp"

namespace vl {

/// A request for a list.
struct Question {
  /// Must describe the reply too, since some servers do not show the model the schema.
  std::string instruction;
  std::string text;
  /// The list's name in the reply, and the JSON schema of an item.
  std::string name;
  nlohmann::json item;
  std::size_t most_items = 0;
  std::function<bool(const nlohmann::json& item)> is_valid;
};

struct ChatAnswer {
  /// Valid items, at least one, unless there is a refusal.
  nlohmann::json items;
  std::string refusal;
};

/// Asks a language model, and remembers its answers and refusals. Threads may share one.
class Chat {
 public:
  Chat(Endpoint endpoint, const ReplyCache& cache) : endpoint_(std::move(endpoint)), cache_(&cache) {}

  [[nodiscard]] ChatAnswer ask(const Question& question);

 private:
  [[nodiscard]] EndpointReply post(const nlohmann::json& request);

  Endpoint endpoint_;
  const ReplyCache* cache_;
  /// The server has refused a temperature or a limit on tokens, as reasoning models do.
  std::atomic<bool> is_fussy_ = false;
};

}  // namespace vl
