#pragma once

#include <optional>
#include <string>
#include <string_view>

// The values that people put in cells.
namespace vl {

/// The year in any usual spelling of a date or a year. Two digits give none, since their century would be a guess.
[[nodiscard]] std::optional<int> year_in(std::string_view date);

/// The ISO date of a spreadsheet's day number.
[[nodiscard]] std::string spreadsheet_date(int days);

/// Whether a cell is empty, or says that it is, as NA and null do.
[[nodiscard]] bool is_unknown(std::string_view cell);

/// A flag, or the word explicit or clean.
[[nodiscard]] std::optional<bool> parse_explicit(std::string_view cell);

/// A title or an artist, in one plain line.
[[nodiscard]] std::string plain_name(std::string_view cell);

/// 12.0, which spreadsheets and data frames write, gives 12.
[[nodiscard]] std::string plain_id(std::string_view cell);

}  // namespace vl
