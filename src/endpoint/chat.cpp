#include "endpoint/chat.hpp"

#include <algorithm>

#include "core/strings.hpp"

namespace vl {
namespace {

using nlohmann::json;

json request_for(const Question& question) {
  const json list{{"type", "array"}, {"items", question.item}, {"minItems", 1}, {"maxItems", question.most_items}};
  const json schema{{"type", "object"},
                    {"properties", {{question.name, list}}},
                    {"required", json::array({question.name})},
                    {"additionalProperties", false}};
  return {
      {"messages", json::array({{{"role", "system"}, {"content", question.instruction}},
                                {{"role", "user"}, {"content", question.text}}})},
      {"response_format",
       {{"type", "json_schema"}, {"json_schema", {{"name", question.name}, {"strict", true}, {"schema", schema}}}}}};
}

std::string text_at(const json& body, const char* path) {
  const json::json_pointer pointer(path);
  return body.contains(pointer) && body[pointer].is_string() ? body[pointer].get<std::string>() : "";
}

/// Empty unless the model or its filter said no.
std::string refusal_in(const json& body) {
  if (!text_at(body, "/choices/0/message/refusal").empty()) return "the model refused";
  const std::string ending = text_at(body, "/choices/0/finish_reason");
  return ending.empty() || ascii_lower(ending) == "stop" || ending == "length"
             ? ""
             : "the reply was blocked (" + ending + ")";
}

/// Null unless it is all that was asked for. A server that drops the schema may wrap it in prose or a code fence.
json items_in(const json& body, const Question& question) {
  const std::string content = text_at(body, "/choices/0/message/content");
  const std::size_t start = std::min(content.size(), content.find('{'));
  const json object = json::parse(content.substr(start, content.rfind('}') + 1 - start), nullptr, false);
  if (!object.contains(question.name)) return {};
  const json& items = object[question.name];
  return items.is_array() && !items.empty() && std::ranges::all_of(items, question.is_valid) ? items : json();
}

}  // namespace

EndpointReply Chat::post(const json& request) {
  constexpr const char* kPath = "/chat/completions";
  if (!is_fussy_) {
    json limited = request;
    limited.update({{"temperature", 0}, {"max_tokens", 8192}});
    if (EndpointReply reply = post_to(endpoint_, kPath, limited); reply.objection.empty()) return reply;
  }
  EndpointReply reply = post_to(endpoint_, kPath, request);
  if (reply.objection.empty()) is_fussy_ = true;
  return reply;
}

ChatAnswer Chat::ask(const Question& question) {
  json request = request_for(question);
  const Digest key = Hasher().add(endpoint_.url).add(endpoint_.model).add(request.dump()).digest();
  if (const auto known = cache_->find(key)) {
    const json kept = json::parse(*known);
    return kept.is_string() ? ChatAnswer{.refusal = kept} : ChatAnswer{.items = kept};
  }
  ChatAnswer answer;
  for (int attempt = 0; attempt < 2 && answer.items.is_null() && answer.refusal.empty(); ++attempt) {
    const EndpointReply reply = post(request);
    // The server's settings may be at fault, so this one is not remembered.
    if (!reply.objection.empty()) return {.refusal = "the server refused: " + reply.objection};
    answer.refusal = refusal_in(reply.body);
    if (answer.refusal.empty()) answer.items = items_in(reply.body, question);
    request["messages"][0]["content"] = question.instruction + " Reply with that JSON object and nothing else.";
  }
  if (answer.items.is_null() && answer.refusal.empty()) answer.refusal = "twice the reply was not what was asked for";
  cache_->store(key, (answer.refusal.empty() ? answer.items : json(answer.refusal)).dump());
  return answer;
}

}  // namespace vl
