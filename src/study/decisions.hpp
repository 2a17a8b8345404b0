#pragma once

#include <string>

#include "study/study.hpp"
#include "table/table.hpp"

// A moderator's verdicts. Each holds for the very text that was judged, and lapses if the song's lyrics change.
namespace vl {

[[nodiscard]] const Schema& decisions_schema();
[[nodiscard]] Table read_decisions(const Study& study);
/// As the table has it. Empty for no text.
[[nodiscard]] std::string lyrics_digest(std::string_view lyrics);

/// `verdict` is clean or explicit, or undecided to take a decision back. Throws InputError.
void decide(const Study& study, const std::string& id, const std::string& verdict, const std::string& comment);

}  // namespace vl
