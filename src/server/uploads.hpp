#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "study/study.hpp"

namespace vl {

inline constexpr std::size_t kLargestUpload = std::size_t{1} << 30;

/// Where the study keeps an uploaded file until it is imported. Throws InputError unless `name` is a plain file name.
[[nodiscard]] Path upload_file(const Study& study, const std::string& name);

/// Its first rows, and the column that each role would be given.
[[nodiscard]] nlohmann::json preview(const Path& file, const std::string& encoding);

}  // namespace vl
