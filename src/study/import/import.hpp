#pragma once

#include <optional>
#include <span>
#include <string>

#include "core/error.hpp"
#include "study/corpus.hpp"
#include "study/import/source.hpp"
#include "study/study.hpp"

namespace vl {

/// A study's corpus with inputs added and the user's edits applied. The study is untouched until `commit`.
///
/// A file that the study already has adds nothing. A changed file replaces its earlier rows of the same artist and
/// title, and leaves its other earlier rows in place.
class Import {
 public:
  Import(Study& study, std::span<const std::string> inputs, const ImportOptions& options, const Context& context);

  /// Holds the corpus as it is after the import.
  [[nodiscard]] Path folder() const { return staging_ ? staging_->path() : study_->corpus_folder(); }
  [[nodiscard]] bool changes_study() const { return staging_.has_value(); }
  /// The error to give if lyrics were expected, when none of the new inputs has a column of them.
  [[nodiscard]] const std::optional<InputError>& lacks_lyrics() const { return lacks_lyrics_; }
  void commit();

 private:
  Study* study_;
  FileLock lock_;
  std::optional<Staging> staging_;
  std::optional<std::string> genres_;
  std::optional<InputError> lacks_lyrics_;
};

/// Applies any edits to corrections.csv and genres.csv since the corpus was made. True if there were any.
bool apply_edits(Study& study, const Context& context);

}  // namespace vl
