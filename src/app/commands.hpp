#pragma once

#include <functional>
#include <string>
#include <vector>

#include "app/enrich/enrich.hpp"
#include "app/options.hpp"
#include "app/screen/screen.hpp"
#include "app/search.hpp"
#include "study/import/source.hpp"

// The commands, as every interface runs them.
namespace vl {

/// Everything that any command can be given.
struct Arguments {
  std::vector<std::string> operands;
  /// The config file's, then the caller's.
  std::vector<Choices> choices;
  RunOptions run;
  ImportOptions import;
  SearchOptions search;
  ScreenOptions screen;
  EnrichOptions enrich;
  std::string output;
  std::string format = "text";
  std::vector<std::string> only;
  std::vector<std::string> columns;
  std::string report;
  std::string comment;
  bool share = false;
  bool tokens = false;
  int port = 8765;
};

/// Where a command's results go. It gives at most one table, in batches.
struct Output {
  std::function<void(std::string_view)> text;
  std::function<void(const Table&)> table;
};

struct Command {
  std::string name;
  /// As in "STUDY [NAME]" or "INPUT...".
  std::string operands;
  std::string help;
  /// Its options, apart from the shared ones.
  std::function<void(Fields&, Arguments&)> describe;
  std::function<void(const Arguments&, const Context&, const Output&)> run;
  /// The analyses whose options it takes.
  std::vector<std::string> analyses;
  bool takes_where = true;
};

[[nodiscard]] std::vector<Command> all_commands();

inline void no_options(Fields& /*fields*/, Arguments& /*arguments*/) {}

}  // namespace vl
