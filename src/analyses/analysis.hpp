#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/context.hpp"
#include "core/fields.hpp"
#include "study/corpus.hpp"
#include "study/result.hpp"
#include "study/vector_cache.hpp"

namespace vl {

struct TableSpec {
  std::string name;
  std::string help;
  Schema schema;
  /// Tables that only programs would read stay out of the report.
  bool in_report = true;
  /// It holds lyrics, and so stays out of what is made for sharing.
  bool quotes_lyrics = false;
  /// A row opens the rows of this table that agree with it in `keys`.
  std::string leads_to;
  std::vector<std::string> keys;
};

struct AnalysisInfo {
  /// The command, and the prefix of its tables.
  std::string name;
  std::string title;
  std::string help;
  /// Raise it when a change alters the results, so that saved ones are not taken for new ones.
  int version = 1;
  /// It describes the corpus and answers no question, so `analyze` does not count it as work done.
  bool is_descriptive = false;
  std::vector<TableSpec> tables;

  /// An empty table to fill.
  [[nodiscard]] Table table(const std::string& table_name) const;
};

struct AnalysisInput {
  const Corpus& corpus;
  /// Null for an analysis that names no model.
  VectorCache* vectors;
  const Context& context;
  /// What is being asked for, and the result that it will replace, if any. That one may be outdated.
  const ResultManifest& manifest;
  const SavedResult* previous;
  /// The current result of the analysis that this one builds on, if there is one.
  const SavedResult* basis;
  /// One for each of its `named_models`.
  std::span<const Encoder* const> named_encoders;
  const Path& cache_folder;
};

/// A default model that stands for none, unless the user names one.
inline constexpr const char* kOnlyIfNamed = "auto";

/// One research question with its options. The command line, config file, report and reference all derive from it.
class Analysis {
 public:
  Analysis() = default;
  Analysis(const Analysis&) = delete;
  Analysis& operator=(const Analysis&) = delete;
  virtual ~Analysis() = default;

  [[nodiscard]] virtual const AnalysisInfo& info() const = 0;
  /// Bound to this object's options.
  [[nodiscard]] virtual Fields fields() = 0;

  /// The encoder to use unless the user names one; empty if it needs none.
  [[nodiscard]] virtual std::string default_model(const Corpus& /*corpus*/, bool /*as_published*/) const { return ""; }
  /// Encoders that its own options name.
  [[nodiscard]] virtual std::vector<std::string> named_models() const { return {}; }
  /// An earlier analysis whose result it reads, if there is one. Empty for none.
  [[nodiscard]] virtual std::string builds_on() const { return ""; }
  /// The user's files that its options name, since a result depends on their content.
  [[nodiscard]] virtual std::vector<Path> input_files() const { return {}; }
  /// Throws InputError if the corpus cannot support the analysis. It must be quick.
  virtual void check(const Corpus& corpus) const = 0;
  /// Puts into the cache the vectors that `run` will ask for.
  virtual void embed(const Corpus& /*corpus*/, VectorCache& /*vectors*/, const Context& /*context*/) const {}
  [[nodiscard]] virtual Result run(const AnalysisInput& input) const = 0;

  [[nodiscard]] virtual bool can_place() const { return false; }
  /// A row for each new song, given the saved result and this object set to its options.
  [[nodiscard]] virtual Table place(const SavedResult& /*saved*/, std::span<const std::string_view> /*lyrics*/,
                                    VectorCache& /*vectors*/, const Context& /*context*/) const {
    return {};
  }
};

/// The earliest version of each song among `songs`, in order.
[[nodiscard]] std::vector<std::int32_t> one_version_each(const Corpus& corpus, std::span<const std::int32_t> songs);

/// Throws InputError unless the corpus has this many songs, with a song's versions counted once.
void require_songs(const Corpus& corpus, std::size_t fewest, const std::string& analysis, const std::string& remedy);

}  // namespace vl
