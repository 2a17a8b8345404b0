#include "endpoint/remote_embedder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/strings.hpp"
#include "text/unicode.hpp"

namespace vl {
namespace {

using nlohmann::json;

// A token has at least one byte, so these keep within OpenAI's limits, and Gemini's 100 texts.
constexpr std::size_t kMostTexts = 100;
constexpr std::size_t kMostBytes = 250000;
constexpr std::size_t kLongestText = 8000;

std::string_view opening(std::string_view text) {
  std::size_t end = text.size() <= kLongestText ? text.size() : 0;
  while (end < std::min(text.size(), kLongestText)) next_character(text, end);
  return text.empty() ? "-" : text.substr(0, end);
}

}  // namespace

RemoteEmbedder::RemoteEmbedder(Endpoint endpoint, const ReplyCache& cache) : endpoint_(std::move(endpoint)) {
  dimensions_ = parse_number<std::size_t>(cache.find(digest()).value_or("")).value_or(0);
  if (dimensions_ > 0) return;
  dimensions_ = fetch(std::vector<std::string_view>{"a song"})[0].size();
  cache.store(digest(), std::to_string(dimensions_));
}

std::vector<std::vector<float>> RemoteEmbedder::fetch(std::span<const std::string_view> texts) const {
  json input = json::array();
  for (const std::string_view text : texts) input.push_back(opening(text));
  const EndpointReply reply = post_to(endpoint_, "/embeddings", {{"input", input}, {"encoding_format", "float"}});
  if (!reply.objection.empty())
    throw InputError(fmt::format("{} would not embed these texts: {}", endpoint_.url, reply.objection),
                     "Check the model's name, and how many tokens the server reads.");
  std::vector<std::vector<float>> vectors(texts.size());
  try {
    // Gemini leaves out an index of 0.
    for (const json& item : reply.body.at("data")) item.at("embedding").get_to(vectors.at(item.value("index", 0U)));
  } catch (const std::exception&) {
    vectors[0].clear();
  }
  const auto is_sound = [&](const std::vector<float>& vector) {
    return vector.size() == (dimensions_ > 0 ? dimensions_ : vectors[0].size()) && std::isnormal(dot(vector, vector));
  };
  if (!std::ranges::all_of(vectors, is_sound))
    throw Error(fmt::format("{} did not give each text a vector of the same length", endpoint_.url),
                "Check that the model embeds, and that the server pools its tokens.");
  return vectors;
}

Matrix RemoteEmbedder::encode(std::span<const std::string_view> texts, Progress* progress) const {
  Matrix vectors(texts.size(), dimensions_);
  for (std::size_t begin = 0, end = 0; begin < texts.size(); begin = end) {
    for (std::size_t bytes = 0; end < std::min(texts.size(), begin + kMostTexts) && bytes < kMostBytes; ++end)
      bytes += opening(texts[end]).size();
    std::size_t row = begin;
    for (const auto& vector : fetch(texts.subspan(begin, end - begin))) std::ranges::copy(vector, &vectors(row++, 0));
    if (progress != nullptr) progress->advance(end - begin);
  }
  return vectors;
}

}  // namespace vl
