#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "lexicon/spelling.hpp"
#include "text/word_index.hpp"

namespace vl {

/// An `allowed` term is harmless, and so is any other within it: "moby dick".
enum class Severity : std::uint8_t { allowed, mild, moderate, strong };

[[nodiscard]] std::string_view severity_name(Severity severity);

struct Term {
  /// Words parted by spaces, each as a WordPattern.
  std::string text;
  /// Empty for all. English and strong terms are looked for in songs of any language.
  std::string language;
  std::string category;
  Severity severity = Severity::allowed;
  /// It is from the user's policy, and outranks ours where both fit.
  bool is_own = false;
};

struct Match {
  const Term* term = nullptr;
  /// A part of the text that was searched.
  std::string_view found;
};

/// From 0 to 1, rising with the number and severity of the distinct terms. It ranks songs, and is not calibrated.
[[nodiscard]] double lexicon_score(std::span<const Match> matches);

class Lexicon {
 public:
  /// Of terms with the same text, the last stands.
  explicit Lexicon(std::vector<Term> terms);

  /// What one thread has learnt about the tokens that it has met, for one lexicon.
  class Memory {
    friend Lexicon;
    /// A word within a token, and the patterns that it fits.
    struct Part {
      std::size_t begin = 0;
      std::size_t end = 0;
      std::vector<std::pair<std::int32_t, WordPattern::Fit>> fits;
      bool is_masked = false;
    };
    WordIndex tokens_;
    std::vector<std::vector<Part>> parts_;
  };

  [[nodiscard]] const std::vector<Term>& terms() const { return terms_; }
  /// In order, without overlaps. No match spans two lines.
  [[nodiscard]] std::vector<Match> find(std::string_view text, std::string_view language, Memory& memory) const;

 private:
  using Part = Memory::Part;
  struct Word {
    std::string_view text;
    std::size_t token = 0;
    std::size_t part = 0;
  };

  [[nodiscard]] Part look_up(std::string_view word, std::size_t begin, std::size_t end) const;
  [[nodiscard]] std::vector<Part> parts_of(std::string_view token) const;
  void add_words(std::string_view token, Memory& memory, std::vector<Word>& words) const;
  [[nodiscard]] std::pair<const Term*, std::size_t> best_at(std::span<const Word> words, std::string_view language,
                                                            const Memory& memory) const;
  void find_in_line(std::span<const Word> words, std::string_view language, const Memory& memory,
                    std::vector<Match>& matches) const;

  std::vector<Term> terms_;
  std::vector<WordPattern> patterns_;
  /// Each term's patterns, and the terms that each pattern begins.
  std::vector<std::vector<std::int32_t>> words_of_;
  std::vector<std::vector<std::int32_t>> begun_by_;
  Term masked_{.text = "****", .category = "masked", .severity = Severity::moderate};
};

}  // namespace vl
