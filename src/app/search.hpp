#pragma once

#include <memory>
#include <mutex>
#include <string>

#include "app/options.hpp"

// In both searches, `conditions` narrow the corpus further, as --where does.
namespace vl {

struct SearchOptions {
  bool exact = false;
  int limit = 0;
  bool lines = true;
};

void describe(Fields& fields, SearchOptions& options);

/// Finds the lines that hold some very words.
class Concordance {
 public:
  /// With `for_many`, it keeps a lower-case copy of the lyrics, which makes each search several times quicker.
  Concordance(const Corpus& corpus, bool for_many);

  [[nodiscard]] Table find(const std::string& query, std::size_t limit, std::span<const std::string> conditions) const;

 private:
  const Corpus* corpus_;
  std::vector<std::string> lower_;
};

/// Finds the songs nearest in meaning. Threads may share one.
class MeaningSearch {
 public:
  MeaningSearch(const Study& study, const Corpus& corpus, const RunOptions& options, const Context& context);

  /// `with_lines` also embeds the likeliest songs' lines, and ranks by song and best line together.
  [[nodiscard]] Table find(const std::string& query, std::size_t limit, bool with_lines,
                           std::span<const std::string> conditions);

 private:
  const Corpus* corpus_;
  std::unique_ptr<Encoder> encoder_;
  std::mutex mutex_;
  VectorCache cache_;
  Matrix songs_;
};

[[nodiscard]] Table search_songs(const Study& study, const std::string& query, const SearchOptions& search,
                                 const RunOptions& options, const Context& context);

}  // namespace vl
