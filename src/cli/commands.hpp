#pragma once

#include <functional>
#include <string>
#include <vector>

#include "app/options.hpp"
#include "app/search.hpp"
#include "study/import/source.hpp"

namespace vl {

/// Everything that any command can be given.
struct Arguments {
  std::vector<std::string> operands;
  /// The config file's, then the command line's.
  std::vector<Choices> choices;
  RunOptions run;
  ImportOptions import;
  SearchOptions search;
  std::string output;
  std::string format = "text";
  std::vector<std::string> only;
  std::vector<std::string> columns;
  std::string report;
  bool tokens = false;
};

struct Command {
  std::string name;
  /// As in "STUDY [NAME]" or "INPUT...".
  std::string operands;
  std::string help;
  /// Its options, apart from the shared ones.
  std::function<void(Fields&, Arguments&)> describe;
  std::function<void(const Arguments&, const Context&)> run;
  /// The analyses whose options it takes.
  std::vector<std::string> analyses;
  bool takes_where = true;
};

[[nodiscard]] std::vector<Command> all_commands();

}  // namespace vl
