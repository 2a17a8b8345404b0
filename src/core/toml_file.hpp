#pragma once

#include <fmt/format.h>
#include <toml++/toml.h>

#include "core/error.hpp"
#include "core/files.hpp"

namespace vl {

[[nodiscard]] inline toml::table read_toml(const Path& path) {
  try {
    return toml::parse(read_file(path));
  } catch (const toml::parse_error& error) {
    throw InputError(fmt::format("line {} of {} is not valid TOML: {}", error.source().begin.line, path.string(),
                                 error.description()),
                     "Write it as name = value, with text in straight quotes, and save it as UTF-8.");
  }
}

}  // namespace vl
