#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>

#include "classify/smote.hpp"
#include "lexicon/policy.hpp"

namespace vl {
namespace {

TEST(Lexicon, FindsEachOfItsOwnTerms) {
  const Policy policy;
  Lexicon::Memory memory;
  for (const Term& term : policy.lexicon().terms()) {
    std::string text = term.text;
    std::erase(text, '*');
    const std::string line = "well, " + text + "!";
    const std::vector<Match> matches = policy.lexicon().find(line, term.language, memory);
    ASSERT_EQ(matches.size(), 1) << text;
    EXPECT_EQ(matches[0].found, text);
    EXPECT_EQ(matches[0].term->severity, term.severity) << text;
  }
}

TEST(Lexicon, MatchesLieInOrderWithinLinesWhateverTheText) {
  const Policy policy;
  Lexicon::Memory memory;
  const std::vector<std::string> pieces{"f", "u", "ck", "sh", "it", "*", "**", "-",  "--",   " ",    " ", "\n",
                                        "'", "’", "$",  "@",  ".",  "!", "_",  "my", "dick", "씨발", "…", "\xFF"};
  EXPECT_TRUE(rc::check([&] {
    std::string text;
    for (const std::string& piece : *rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(pieces)))
      text += piece;
    const char* end = text.data();
    for (const Match& match : policy.lexicon().find(text, "en", memory)) {
      RC_ASSERT(match.found.data() - end >= 0);
      RC_ASSERT(!match.found.empty());
      RC_ASSERT(match.found.find('\n') == std::string_view::npos);
      end = match.found.data() + match.found.size();
    }
    RC_ASSERT(end - text.data() <= std::ssize(text));
  }));
}

TEST(Smote, AddsPointsBetweenNearOnesOfTheSmallerClass) {
  Examples examples{.features = Sparse(2)};
  for (int i = 0; i < 100; ++i) {
    // The smaller class has two far clusters of six, each along an axis of its own.
    examples.features.add_row(SparseRow{{i % 2, i < 12 ? 10 + static_cast<float>(i) / 10 : 1}});
    examples.classes.push_back(i < 12 ? 1 : 0);
  }
  const Examples balanced = with_smote(examples, Random(1, "smote"));
  EXPECT_EQ(std::ranges::count(balanced.classes, 1), 88);
  for (std::size_t i = 100; i < balanced.classes.size(); ++i) {
    ASSERT_EQ(balanced.features.row(i).size(), 1);
    EXPECT_NEAR(balanced.features.row(i)[0].value, 10.55, 0.551);
  }
}

}  // namespace
}  // namespace vl
