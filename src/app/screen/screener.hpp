#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "analyses/explicit/model.hpp"
#include "lexicon/policy.hpp"
#include "study/study.hpp"
#include "text/lyrics.hpp"

namespace vl {

struct ScreenedSong {
  std::string id;
  std::string source;
  std::string title;
  std::string artist;
  /// Empty if it is not known.
  std::string language;
  Lyrics lyrics;
  /// `enrich` found it marked explicit.
  bool is_flagged = false;
  /// The id is the study's.
  bool is_in_study = false;
};

struct Judgement {
  Verdict verdict = Verdict::clean;
  /// moderator, policy, model, spotify or language. Empty for a song with nothing against it.
  std::string decided_by;
  std::optional<double> probability;
  /// What there is to say besides the matches.
  std::string remark;
  /// In order, without the harmless ones.
  std::vector<Match> matches;
};

/// Gives verdicts. A moderator's decision outranks the policy, which outranks the model.
class Screener {
 public:
  /// `study` may be null. Its model is used unless `lexicon_only`.
  Screener(const Path& policy, const Study* study, const std::string& run, bool lexicon_only, const Context& context);

  [[nodiscard]] const Policy& policy() const { return policy_; }
  [[nodiscard]] Screener without_decisions() const;
  /// The matches point into `song`.
  [[nodiscard]] Judgement judge(const ScreenedSong& song, Lexicon::Memory& memory) const;

 private:
  struct Decision {
    Verdict verdict = Verdict::clean;
    std::string comment;
  };

  void ask_model(std::string_view lyrics, std::span<const Match> matches, Judgement& judgement) const;
  [[nodiscard]] std::string unreadable_language(const ScreenedSong& song, const std::string& detected) const;
  void apply_decision(const ScreenedSong& song, Judgement& judgement) const;

  Policy policy_;
  std::optional<explicitness::ScreeningModel> model_;
  /// By the text's digest, with the id after it and without.
  std::unordered_map<std::string, Decision> decisions_;
};

}  // namespace vl
