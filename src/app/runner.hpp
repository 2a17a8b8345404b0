#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/options.hpp"
#include "study/import/source.hpp"

namespace vl {

/// Loads each encoder once.
class Encoders {
 public:
  Encoders(EncoderOptions options, const Context& context) : options_(std::move(options)), context_(&context) {}
  /// The one that the user named, or else `fallback`, which is an analysis's `default_model`. Null for none.
  const Encoder* get(const std::string& fallback);
  const Encoder& named(const std::string& model);

 private:
  EncoderOptions options_;
  const Context* context_;
  std::map<std::string, std::unique_ptr<Encoder>> loaded_;
};

struct Outcome {
  std::string analysis;
  std::string title;
  /// Empty if it was skipped.
  std::optional<ResultManifest> result;
  /// Why it was skipped.
  std::string reason;
  /// The study already had this very result.
  bool was_saved = false;
};

using Analyses = std::vector<std::unique_ptr<Analysis>>;

struct Analyzed {
  CorpusManifest corpus;
  std::vector<Outcome> outcomes;
};

/// Imports `inputs`, if any, and runs the analyses that the corpus supports.
///
/// Nothing is written until the inputs are read, an analysis is known to be possible, and the models are at hand.
/// If any of these fails, it throws and the study is as it was.
[[nodiscard]] Analyzed analyze(Study& study, std::span<const std::string> inputs, const ImportOptions& import_options,
                               const Analyses& analyses, const RunOptions& options, const Context& context);

/// A saved result, unless there is none. Throws InputError if the songs have changed since it was made.
[[nodiscard]] std::optional<SavedResult> current_result(const Study& study, const std::string& run,
                                                        const std::string& analysis);

/// The encoder that made a result. `named`, if it is not auto, says where that model now is.
[[nodiscard]] std::unique_ptr<Encoder> encoder_of(const ResultManifest& result, const EncoderOptions& named,
                                                  const Context& context);

}  // namespace vl
