#include "app/screen/screener.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "study/corpus.hpp"
#include "study/decisions.hpp"
#include "text/language.hpp"
#include "text/script.hpp"
#include "text/stop_words.hpp"
#include "text/unicode.hpp"

namespace vl {
namespace {

void raise(Judgement& judgement, Verdict verdict, const char* by, const std::string& remark = "") {
  if (verdict <= judgement.verdict) return;
  judgement.verdict = verdict;
  judgement.decided_by = by;
  judgement.remark = remark;
}

/// A line or two is too little to tell a language by its letters, but its small words may still be English.
bool is_short_english(std::string_view text) {
  constexpr std::size_t kMostWords = 30;
  if (text.size() > 10 * kMostWords || !is_ascii(text)) return false;
  const Words words(text);
  std::ptrdiff_t lead = 0;
  for (const std::string_view word : words) {
    const LanguageSet languages = stop_languages(word);
    if (languages != 0) lead += (languages & (language_set("en") | language_set("scikit-learn"))) != 0 ? 1 : -1;
  }
  return words.size() <= kMostWords && (lead > 0 || (lead == 0 && words.size() <= 3));
}

}  // namespace

Screener::Screener(const Path& policy, const Study* study, const std::string& run, bool lexicon_only,
                   const Context& context)
    : policy_(policy) {
  if (study == nullptr) return;
  study->require_run(run);
  const auto held = study->lock();
  if (const auto saved = lexicon_only ? std::nullopt : SavedResult::find(study->result_folder(run, "explicit"))) {
    model_ = explicitness::ScreeningModel::load(*saved);
    if (saved->manifest().corpus != read_corpus_manifest(study->corpus_folder()).digest)
      context.warn(
          "the model was trained before the study's songs last changed. To train it again, run: verselens explicit");
  }
  const Table decided = read_decisions(*study);
  for (std::size_t row = 0; row < decided.rows(); ++row) {
    const Decision decision{decided["verdict"][row].text() == "clean" ? Verdict::clean : Verdict::is_explicit,
                            decided["comment"][row].to_string()};
    const std::string digest = decided["lyrics_digest"][row].to_string();
    decisions_[digest + " " + decided["id"][row].to_string()] = decision;
    if (!digest.empty()) decisions_[digest] = decision;
  }
}

Screener Screener::without_decisions() const {
  Screener copy = *this;
  copy.decisions_.clear();
  return copy;
}

void Screener::ask_model(std::string_view lyrics, std::span<const Match> matches, Judgement& judgement) const {
  if (!model_) return;
  // The model must not hold against a song what the policy pardons.
  std::string text(lyrics);
  std::vector<Match> held;
  for (const Match& match : matches) {
    const bool is_hidden = policy_.pardons(*match.term) || match.term->severity == Severity::allowed;
    if (is_hidden) text.replace(match.found.data() - lyrics.data(), match.found.size(), match.found.size(), ' ');
    if (!is_hidden) held.push_back(match);
  }
  const double probability = model_->probability({text, held});
  judgement.probability = probability;
  if (probability < model_->review_from || judgement.verdict != Verdict::clean) return;
  const std::string words = model_->telling_words(text);
  raise(judgement, probability >= model_->explicit_from ? Verdict::is_explicit : Verdict::review, "model",
        fmt::format("the model gives {:.2f}{}", probability, words.empty() ? "" : ", mostly for: " + words));
}

std::string Screener::unreadable_language(const ScreenedSong& song, const std::string& detected) const {
  constexpr double kTelling = 0.1;
  const auto covers = [&](std::string_view code) { return policy_.languages().contains(code); };
  for (const std::string& language : {detected, song.language}) {
    if (!language.empty() && !covers(language) && (language != detected || !is_short_english(song.lyrics.text)))
      return language_name(language);
  }
  if (is_ascii(song.lyrics.text)) return "";
  // A verse in another script does not change the language of the whole.
  const std::vector<ScriptShare> scripts = script_mix(song.lyrics.text);
  const bool is_native =
      !detected.empty() && detected != "en" && detected != "it" && detected != "es" && detected != "ko";
  for (const auto& [name, share] : scripts) {
    if (share >= kTelling && name != "Latin" && name != "Hangul" && !is_native) return fmt::format("{} script", name);
  }
  return "";
}

void Screener::apply_decision(const ScreenedSong& song, Judgement& judgement) const {
  if (decisions_.empty()) return;
  const std::string digest = lyrics_digest(song.lyrics.text);
  const auto found = decisions_.find(song.is_in_study ? digest + " " + song.id : digest);
  if (found == decisions_.end()) return;
  judgement.verdict = found->second.verdict;
  judgement.decided_by = "moderator";
  judgement.remark = "decided by a moderator" + (found->second.comment.empty() ? "" : ": " + found->second.comment);
}

Judgement Screener::judge(const ScreenedSong& song, Lexicon::Memory& memory) const {
  Judgement judgement;
  const std::string& text = song.lyrics.text;
  if (song.lyrics.status == Status::not_a_song) {
    raise(judgement, Verdict::review, "policy", "the text is not a song's, or is too long to be");
  } else if (text.empty()) {
    judgement = {.verdict = Verdict::no_lyrics,
                 .remark = song.lyrics.status == Status::instrumental ? "instrumental" : "no lyrics"};
    if (song.is_flagged) judgement.remark += ", but Spotify marks it explicit";
  } else {
    const std::string detected = detect_language(text, Words(text));
    judgement.matches = policy_.lexicon().find(text, song.language.empty() ? detected : song.language, memory);
    for (const Match& match : judgement.matches) raise(judgement, policy_.verdict_for(*match.term), "policy");
    judgement.probability = lexicon_score(judgement.matches);
    const std::string unreadable = unreadable_language(song, detected);
    if (!unreadable.empty()) raise(judgement, Verdict::review, "language", "the lexicon does not cover " + unreadable);
    ask_model(text, judgement.matches, judgement);
    if (song.is_flagged) raise(judgement, Verdict::review, "spotify", "Spotify marks it explicit");
    std::erase_if(judgement.matches, [](const Match& match) { return match.term->severity == Severity::allowed; });
  }
  apply_decision(song, judgement);
  return judgement;
}

}  // namespace vl
