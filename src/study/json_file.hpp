#pragma once

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "core/files.hpp"

namespace vl {

template <class T>
[[nodiscard]] T read_json_file(const Path& path) {
  try {
    return nlohmann::json::parse(read_file(path)).get<T>();
  } catch (const nlohmann::json::exception&) {
    throw InputError(fmt::format("{} is damaged", path.string()),
                     "Restore it from a copy, or delete its folder and make it again.");
  }
}

template <class T>
void write_json_file(const Path& path, const T& value) {
  write_file(path, {nlohmann::json(value).dump(2, ' ', false, nlohmann::json::error_handler_t::replace), "\n"});
}

}  // namespace vl
