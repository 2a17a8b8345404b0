#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "analyses/analysis.hpp"
#include "core/fields.hpp"
#include "encoder/encoder.hpp"

namespace vl {

/// The options that every command shares.
struct RunOptions {
  EncoderOptions encoder;
  int threads = 0;
  int seed = 0;
  std::vector<std::string> where;
  std::string run;
  bool as_published = false;
  bool show_slurs = false;
};

void describe(Fields& fields, RunOptions& options);

/// What the user set, in one config file or on one command line.
struct Choices {
  Settings general;
  /// By analysis.
  std::map<std::string, Settings> specific;
};

/// Reads a TOML file: general options at the top, and a table for each analysis. `general` lists the names allowed
/// at the top.
[[nodiscard]] Choices read_config(const Path& path, std::span<const std::string> general);

/// A result's options, with files by their names alone and without servers, which are the author's own business.
[[nodiscard]] std::map<std::string, std::string> public_options(Analysis& analysis, const ResultManifest& manifest);

/// The analysis with its defaults or the paper's settings, and then each of `layers` in turn.
[[nodiscard]] std::unique_ptr<Analysis> configured_analysis(const std::string& name, bool as_published,
                                                            std::span<const Choices> layers);

}  // namespace vl
