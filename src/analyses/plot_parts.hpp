#pragma once

#include <nlohmann/json.hpp>

#include "analyses/plots.hpp"

// What all figures share.
namespace vl::plotly {

using nlohmann::json;

[[nodiscard]] const char* colour(std::size_t index);
[[nodiscard]] std::string escaped(std::string_view text);
[[nodiscard]] json escaped(std::span<const std::string> texts);
[[nodiscard]] json axis_titled(const std::string& title);
/// Places 0, 1, ... from the top down.
[[nodiscard]] json category_axis(std::span<const std::string> categories);
[[nodiscard]] json legend_above();
[[nodiscard]] json links_of(std::span<const Link> links);
/// The whole specification, with `changes` made to the usual layout.
[[nodiscard]] std::string plot(const json& data, const json& changes);

}  // namespace vl::plotly
