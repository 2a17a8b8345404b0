#include "text/script.hpp"

#include <unicode/uchar.h>
#include <unicode/uscript.h>

#include <algorithm>

#include "text/unicode.hpp"

namespace vl {

std::vector<ScriptShare> script_mix(std::string_view text) {
  std::vector<std::pair<UScriptCode, std::size_t>> counts{{USCRIPT_LATIN, 0}};
  for (std::size_t at = 0; at < text.size();) {
    const auto character = static_cast<UChar32>(next_character(text, at));
    if (character < 0x80) {
      counts[0].second += (character | 0x20) >= 'a' && (character | 0x20) <= 'z' ? 1 : 0;
      continue;
    }
    UErrorCode status = U_ZERO_ERROR;
    const UScriptCode script = uscript_getScript(character, &status);
    if (u_isalpha(character) == 0 || script == USCRIPT_COMMON) continue;
    const auto found = std::ranges::find(counts, script, [](const auto& count) { return count.first; });
    ++(found == counts.end() ? counts.emplace_back(script, 0) : *found).second;
  }
  double total = 0;
  for (const auto& [script, count] : counts) total += static_cast<double>(count);
  std::vector<ScriptShare> mix;
  for (const auto& [script, count] : counts) {
    if (count > 0) mix.push_back({.name = uscript_getName(script), .share = static_cast<double>(count) / total});
  }
  std::ranges::stable_sort(mix, std::greater(), &ScriptShare::share);
  return mix;
}

ScriptShare main_script(std::string_view text) {
  const auto mix = script_mix(text);
  return mix.empty() ? ScriptShare() : mix.front();
}

}  // namespace vl
