#pragma once

#include <array>

#include "analyses/analysis.hpp"

namespace vl::drift {

enum Measure : std::uint8_t { kFull, kPortion, kTopic, kWord, kMeasures, kCombined = kMeasures };
inline constexpr std::array<const char*, kMeasures + 1> kMeasureNames{"full", "portion", "topic", "word", "combined"};

struct Options {
  std::string by = "year";
  int min_songs = 10;
  int most_songs = 50000;
  std::string song_vector = "chunks";
  bool repeats = false;
  bool length_null = true;
  std::vector<std::string> models;
  std::string embedding_url;
  std::string embedding_model;
  std::string llm_url;
  std::string llm_model;
  std::vector<std::string> llm_for{"portions", "themes", "lemmas"};

  [[nodiscard]] bool asks_llm(std::string_view task) const;
};

void describe(Fields& fields, Options& options);

/// Throws InputError for options that do not go together.
void check_endpoints(const Options& options);

[[nodiscard]] const AnalysisInfo& info();

}  // namespace vl::drift
