#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/matrix.hpp"
#include "study/study.hpp"
#include "table/table.hpp"

namespace vl {

struct Figure {
  std::string name;
  std::string title;
  std::string caption;
  /// Plotly's data and layout, as JSON.
  std::string plot;
};

/// What an analysis found.
struct Result {
  /// By full name, such as communities.songs.
  std::map<std::string, Table> tables;
  /// What `place` needs later.
  std::map<std::string, Matrix> arrays;
  /// The bytes of any other files, by file name.
  std::map<std::string, std::string> files;
  /// Plain sentences, the weightiest first.
  std::vector<std::string> findings;
  std::vector<Figure> figures;
  /// Paragraphs that a paper could quote.
  std::vector<std::string> methods;
};

/// A result folder's manifest.json.
struct ResultManifest {
  std::string analysis;
  int version = 0;
  std::string verselens;
  /// Covers the corpus, the options and the model: a run with the same key would give the same result.
  std::string key;
  /// The digest of the songs table that it was made from.
  std::string corpus;
  /// The digests of any files that its options name.
  std::vector<std::string> inputs;
  std::size_t songs = 0;
  std::map<std::string, std::string> options;
  /// name, revision, precision and digest; empty if it used no encoder.
  std::map<std::string, std::string> model;
  std::vector<std::string> tables;
  /// The size of each other file in the folder.
  std::map<std::string, std::size_t> files;
  std::vector<std::string> findings;
  std::vector<std::string> methods;
};

/// A result in a study.
class SavedResult {
 public:
  [[nodiscard]] static std::optional<SavedResult> find(const Path& folder);
  /// Replaces the folder's result whole. The manifest takes its tables, findings and methods from `result`.
  static SavedResult save(const Study& study, const Path& folder, ResultManifest manifest, const Result& result);

  [[nodiscard]] const ResultManifest& manifest() const { return manifest_; }
  /// Whether every file is there, at the size at which it was saved.
  [[nodiscard]] bool is_whole() const;
  [[nodiscard]] Path table_file(const std::string& name) const { return folder_ / (name + ".parquet"); }
  [[nodiscard]] Path file(const std::string& name) const { return folder_ / name; }
  [[nodiscard]] Table table(const std::string& name) const;
  [[nodiscard]] Matrix array(const std::string& name) const;
  [[nodiscard]] std::vector<Figure> figures() const;

 private:
  SavedResult(Path folder, ResultManifest manifest) : folder_(std::move(folder)), manifest_(std::move(manifest)) {}

  Path folder_;
  ResultManifest manifest_;
};

}  // namespace vl
