#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analyses/drift/readings.hpp"
#include "core/parallel.hpp"
#include "core/strings.hpp"
#include "endpoint/chat.hpp"
#include "net/http.hpp"
#include "text/lyrics.hpp"
#include "text/unicode.hpp"
#include "text/word_index.hpp"
#include "text/words.hpp"

// Replies name lines and words by number, since filters block a model that repeats lyrics.
namespace vl::drift {
namespace {

using nlohmann::json;

constexpr std::size_t kLongestTheme = 120;

template <class Items>
std::string numbered(const Items& items) {
  std::string text;
  for (std::size_t i = 0; i < items.size(); ++i) text += fmt::format("{}. {}\n", i + 1, items[i]);
  return text;
}

json number_up_to(std::size_t most) { return {{"type", "integer"}, {"minimum", 1}, {"maximum", most}}; }

bool is_up_to(const json& number, std::size_t most) {
  return number.is_number_unsigned() && number >= 1 && number <= most;
}

bool is_short_text(const json& text) {
  return text.is_string() && !trim(text.get<std::string>()).empty() && text.get<std::string>().size() <= kLongestTheme;
}

// Each of these returns the refusal, if there is one.

std::string ask_portions(Chat& chat, Reading& reading, bool with_repeats) {
  const std::vector<std::string_view> lines = lines_of(reading.song->lyrics);
  if (lines.size() == 1) return "";  // There is no line to name, so our own runs of words stay.
  const ChatAnswer answer =
      chat.ask({.instruction = "You are given the numbered lines of a song. Divide it into consecutive portions that "
                               "each express one thought in "
                               "more than one sentence. Reply in JSON as {\"starts\": [1, 5, 9]}, with the number of "
                               "each portion's first line. Do not quote the song.",
                .text = numbered(lines),
                .name = "starts",
                .item = number_up_to(lines.size()),
                .most_items = lines.size(),
                .is_valid = [&](const json& item) { return is_up_to(item, lines.size()); }});
  if (!answer.refusal.empty()) return answer.refusal;
  const auto starts = answer.items.get<std::set<std::size_t>>();
  std::vector<std::string> portions;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    (i == 0 || starts.contains(i + 1) ? portions.emplace_back() : portions.back().append("\n")).append(lines[i]);
  }
  std::set<std::string> seen;
  std::erase_if(portions, [&](const std::string& portion) { return !with_repeats && !seen.insert(portion).second; });
  reading.portions = std::move(portions);
  return "";
}

std::string ask_themes(Chat& chat, Reading& reading) {
  const ChatAnswer answer =
      chat.ask({.instruction = "You are given a song's lyrics. List its main themes, up to six, each in a few words of "
                               "the song's own language. "
                               "Reply in JSON as {\"themes\": [\"first\", \"second\"]}. Do not quote the song.",
                .text = std::string(reading.song->lyrics),
                .name = "themes",
                .item = {{"type", "string"}},
                .most_items = 6,
                .is_valid = is_short_text});
  if (answer.refusal.empty())
    reading.themes = collapse_spaces(join(answer.items.get<std::vector<std::string>>(), ", "));
  return answer.refusal;
}

std::string ask_lemmas(Chat& chat, Reading& reading) {
  const Words words(reading.song->lyrics);
  WordIndex distinct;
  for (const std::string_view word : words) distinct.add(word);
  const ChatAnswer answer =
      chat.ask({.instruction = "You are given the numbered words of a song. For each noun, verb and adjective, give "
                               "its number and its dictionary "
                               "form: the infinitive, or the singular. Leave out other words. Reply in JSON as "
                               "{\"words\": [{\"number\": 2, \"lemma\": \"run\"}]}.",
                .text = numbered(distinct),
                .name = "words",
                .item = {{"type", "object"},
                         {"properties", {{"number", number_up_to(distinct.size())}, {"lemma", {{"type", "string"}}}}},
                         {"required", json::array({"number", "lemma"})},
                         {"additionalProperties", false}},
                .most_items = distinct.size(),
                .is_valid = [&](const json& item) {
                  return item.is_object() && is_up_to(item.value("number", json()), distinct.size()) &&
                         is_short_text(item.value("lemma", json()));
                }});
  if (!answer.refusal.empty()) return answer.refusal;
  std::vector<std::string> lemmas(distinct.size());
  for (const json& item : answer.items)
    lemmas[item["number"].get<std::size_t>() - 1] = lower_case(collapse_spaces(item["lemma"].get<std::string>()));
  reading.written = reading.lemmas = "";
  for (const std::string_view word : words) {
    const std::string& lemma = lemmas[distinct.find(word)];
    if (lemma.empty()) continue;
    reading.written.append(word).push_back('\n');
    reading.lemmas.append(lemma).push_back('\n');
  }
  return "";
}

}  // namespace

void ask_language_model(std::span<Reading> readings, const Options& options, const AnalysisInput& input) {
  if (options.llm_url.empty()) return;
  const ReplyCache cache(input.cache_folder);
  Chat chat({base_url(options.llm_url, "--llm-url"), options.llm_model, "VERSELENS_LLM_KEY"}, cache);
  Progress progress(input.context, "Asking the language model", readings.size());
  parallel_for(readings.size(), [&](std::size_t i) {
    Reading& reading = readings[i];
    const auto ask = [&](const char* task, const auto& asking) {
      if (!reading.refusal.empty() || !options.asks_llm(task)) return;
      if (const std::string refusal = asking(); !refusal.empty())
        reading.refusal = fmt::format("{}: {}", task, refusal);
    };
    ask("portions", [&] { return ask_portions(chat, reading, options.repeats); });
    ask("themes", [&] { return ask_themes(chat, reading); });
    ask("lemmas", [&] { return ask_lemmas(chat, reading); });
    progress.advance();
  });
}

}  // namespace vl::drift
