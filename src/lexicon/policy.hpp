#pragma once

#include <map>
#include <set>
#include <string>

#include "core/files.hpp"
#include "lexicon/lexicon.hpp"

namespace vl {

/// In order of gravity, but for the last.
enum class Verdict : std::uint8_t { clean, review, is_explicit, no_lyrics };

[[nodiscard]] std::string_view verdict_name(Verdict verdict);

/// The lexicon with a station's changes, and what each kind of term calls for.
class Policy {
 public:
  /// With an empty path, the built-in one. Throws InputError.
  explicit Policy(const Path& path = {});

  [[nodiscard]] const Lexicon& lexicon() const { return lexicon_; }
  [[nodiscard]] Verdict verdict_for(const Term& term) const;
  /// The user has made this term less grave than the built-in policy would.
  [[nodiscard]] bool pardons(const Term& term) const;
  /// The languages that the lexicon covers.
  [[nodiscard]] const std::set<std::string, std::less<>>& languages() const { return languages_; }

 private:
  Lexicon lexicon_{{}};
  /// By severity, category, or category:severity.
  std::map<std::string, Verdict, std::less<>> rules_;
  std::set<std::string, std::less<>> languages_;
};

}  // namespace vl
