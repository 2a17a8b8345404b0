#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace vl {

/// What a column can mean.
enum class Role : std::uint8_t {
  id,
  title,
  artist,
  lyrics,
  released,
  year,
  genre,
  genres,
  language,
  is_explicit,
  instrumental,
  tagging
};
inline constexpr std::size_t kRoles = 12;

[[nodiscard]] std::string_view role_name(Role role);

template <class T>
struct ByRole {
  std::array<T, kRoles> values{};

  T& operator[](Role role) { return values.at(static_cast<std::size_t>(role)); }
  const T& operator[](Role role) const { return values.at(static_cast<std::size_t>(role)); }
};

/// Each role's column, if it has one.
using Layout = ByRole<std::optional<std::size_t>>;

/// Recognises columns by their usual names, whatever their case and punctuation, unless the user has named them.
class Columns {
 public:
  /// `choices` are as in "lyrics=NAME".
  explicit Columns(std::span<const std::string> choices);

  [[nodiscard]] bool means(Role role, std::string_view name) const { return rank(role, name).has_value(); }
  [[nodiscard]] Layout find(std::span<const std::string> names) const;
  /// Which of a table's first rows is its header, if any of them names songs' columns.
  [[nodiscard]] std::optional<std::size_t> find_header(std::span<const std::vector<std::string>> rows) const;
  /// The name that the user gave the role, if any.
  [[nodiscard]] const std::optional<std::string>& chosen(Role role) const { return chosen_[role]; }

 private:
  /// Lower is likelier.
  [[nodiscard]] std::optional<std::size_t> rank(Role role, std::string_view name) const;

  ByRole<std::optional<std::string>> chosen_;
};

/// How far down a table its header is looked for.
inline constexpr std::size_t kHeaderRows = 20;

}  // namespace vl
