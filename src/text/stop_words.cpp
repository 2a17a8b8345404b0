#include "text/stop_words.hpp"

#include <re2/re2.h>

#include <unordered_map>

#include "core/strings.hpp"
#include "text/embedded.hpp"

namespace vl {
namespace {

struct Lists {
  std::unordered_map<std::string_view, LanguageSet> languages;
  std::unordered_map<std::string_view, LanguageSet> words;
};

const Lists& lists() {
  static const Lists parsed = [] {
    Lists result;
    for (const std::string_view line : split(trim(embedded::stop_words), '\n')) {
      const LanguageSet bit = LanguageSet{1} << result.languages.size();
      const auto words = split(line, ' ');
      result.languages[words.front()] = bit;
      for (const std::string_view word : std::span(words).subspan(1)) result.words[word] |= bit;
    }
    return result;
  }();
  return parsed;
}

LanguageSet find_in(const std::unordered_map<std::string_view, LanguageSet>& sets, std::string_view key) {
  const auto found = sets.find(key);
  return found == sets.end() ? 0 : found->second;
}

}  // namespace

LanguageSet language_set(std::string_view code) { return find_in(lists().languages, code); }

LanguageSet stop_languages(std::string_view word) { return find_in(lists().words, word); }

bool is_vocable(std::string_view word) {
  static const RE2 vocable(
      "(?:[aeiou]+h+-?)+|a{2,}|o{2,}|e{2,}|(?:[ln]a+h*-?)+|(?:da+-?)+|(?:ba+-?)+|(?:ha+h*-?)+|(?:doo+-?)+|(?:do){2,}|"
      "(?:y+e+a+h*-?)+|ye+h*|ya+h*y*|yu+h+|yo+|a+y+e?|e+y+|he+y+|ho+|wh?o+a+h*|wh?oo+h*|wo+h*|hu+h+|h*m{2,}h?m*|"
      "hm+|u+m+|du+m?|dee|sha|skrr+t?|brr+|(?:라|랄|나|오|아|우|워|예|어|음|야|헤이){2,}|[오아우워예어음야]");
  return RE2::FullMatch(word, vocable);
}

}  // namespace vl
