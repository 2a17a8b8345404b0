#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/files.hpp"

namespace vl {

/// The folder of a corpus, its cached vectors and its results. docs/study-format.md gives the layout.
class Study {
 public:
  static constexpr int kFormat = 1;
  enum class Mode : std::uint8_t { open, open_or_create };

  /// Refuses a folder that holds something else, or a study of a later format, without touching it.
  Study(Path folder, Mode mode);
  Study(const Study&) = delete;
  Study& operator=(const Study&) = delete;
  /// Removes a folder that this object made, if nothing was ever committed to it.
  ~Study();

  [[nodiscard]] static bool is_study(const Path& folder);
  /// Makes the folder a study, if it is not one yet.
  void mark();

  [[nodiscard]] const Path& folder() const { return folder_; }
  [[nodiscard]] Path corpus_folder() const { return folder_ / "corpus"; }
  [[nodiscard]] Path cache_folder() const { return folder_ / "cache"; }
  [[nodiscard]] Path corrections_file() const { return folder_ / "corrections.csv"; }
  [[nodiscard]] Path genres_file() const { return folder_ / "genres.csv"; }
  [[nodiscard]] Path enriched_file() const { return folder_ / "enriched.parquet"; }
  [[nodiscard]] Path decisions_file() const { return folder_ / "decisions.parquet"; }
  /// An empty `run` is the main one. Throws InputError for a name that is not plain.
  [[nodiscard]] Path run_folder(const std::string& run) const;
  /// Throws InputError unless results were saved under this name.
  void require_run(const std::string& run) const;
  /// The main run first.
  [[nodiscard]] std::vector<std::string> runs() const;
  [[nodiscard]] Path result_folder(const std::string& run, const std::string& analysis) const {
    return run_folder(run) / "results" / analysis;
  }

  /// Held while a folder is replaced, and while several files of one are read. Null in a read-only study.
  [[nodiscard]] std::unique_ptr<FileLock> lock() const;

 private:
  void check_format() const;
  void recover() const;

  Path folder_;
  /// The outermost folder that this object made.
  std::optional<Path> made_;
};

/// A folder in the making, which replaces its target whole or not at all.
class Staging {
 public:
  explicit Staging(const Study& study);
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;
  ~Staging();

  [[nodiscard]] Path path() const { return root_ / "new"; }
  void commit(const Path& target) const;

 private:
  const Study* study_;
  Path root_;
  std::optional<FileLock> in_use_;
};

}  // namespace vl
