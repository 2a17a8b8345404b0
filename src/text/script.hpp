#pragma once

#include <string_view>
#include <vector>

namespace vl {

struct ScriptShare {
  /// Unicode's name, such as Latin or Hangul. It lives as long as the program.
  std::string_view name;
  double share = 0;
};

/// Each script's share of the text's letters, largest first. Empty when there are no letters.
[[nodiscard]] std::vector<ScriptShare> script_mix(std::string_view text);

/// The first of those, or no name.
[[nodiscard]] ScriptShare main_script(std::string_view text);

}  // namespace vl
