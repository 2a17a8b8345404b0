#include "text/embedded.hpp"

namespace vl {

std::optional<std::string_view> look_up(std::string_view table, std::string_view key) {
  while (!table.empty()) {
    const std::size_t start = table.substr(0, table.size() / 2).rfind('\n') + 1;
    const std::size_t end = table.find('\n', start);
    const std::string_view line = table.substr(start, end - start);
    const std::string_view found = line.substr(0, line.find('\t'));
    if (found == key) return line.substr(found.size() + 1);
    table = found < key ? table.substr(end + 1) : table.substr(0, start);
  }
  return std::nullopt;
}

}  // namespace vl
