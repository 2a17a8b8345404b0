#pragma once

#include <map>
#include <nlohmann/json.hpp>

#include "app/commands.hpp"
#include "server/memo.hpp"

namespace vl {

/// Answers the web app's questions about a study, from what it keeps in memory while the study is unchanged.
/// `conditions` are as for --where. Threads may share it.
class Explorer {
 public:
  Explorer(const Study& study, const Arguments& arguments);

  /// Loads all that the first questions would wait for.
  void warm_up();

  [[nodiscard]] nlohmann::json overview();
  /// JSON.
  [[nodiscard]] std::shared_ptr<const std::string> result(const std::string& analysis);
  /// JSON of a table's first rows that meet `conditions`, and whose songs, if they name any, meet `of_songs`.
  [[nodiscard]] std::string view(const std::string& name, const std::vector<std::string>& conditions,
                                 std::span<const std::string> of_songs);
  [[nodiscard]] nlohmann::json ids(std::span<const std::string> conditions);
  /// Likewise. `by` is words, meaning or names.
  [[nodiscard]] std::string songs(const std::string& query, const std::string& by,
                                  std::span<const std::string> conditions);

  [[nodiscard]] nlohmann::json song(const std::string& id);
  [[nodiscard]] nlohmann::json screen(const std::string& lyrics);
  [[nodiscard]] nlohmann::json review_queue();

 private:
  struct Songs;

  [[nodiscard]] bool has_songs() const { return exists(study_->corpus_folder()); }
  /// Changes when the corpus or one of these analyses' results is replaced.
  [[nodiscard]] std::string stamp(std::initializer_list<std::string> analyses = {}) const;
  [[nodiscard]] std::shared_ptr<Songs> current_songs();
  [[nodiscard]] std::shared_ptr<MeaningSearch> meaning_search();
  [[nodiscard]] std::shared_ptr<const Screener> screener();
  [[nodiscard]] nlohmann::json judged(const ScreenedSong& song);
  [[nodiscard]] std::string masked(std::string text) const;

  const Study* study_;
  const Arguments* arguments_;
  Context context_;
  Memo<Songs> songs_;
  Memo<std::pair<std::shared_ptr<Songs>, MeaningSearch>> meaning_;
  Memo<const Screener> screener_;
  /// The verdicts of the songs in need of review, before any decision.
  Memo<const Table> queue_;
  std::map<std::string, Memo<const std::string>> results_;
};

}  // namespace vl
