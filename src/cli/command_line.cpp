#include "cli/command_line.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "app/interface.hpp"
#include "app/registry.hpp"
#include "app/request.hpp"
#include "cli/completion.hpp"
#include "cli/reference.hpp"
#include "cli/terminal.hpp"
#include "core/error.hpp"
#include "core/strings.hpp"
#include "server/server.hpp"
#include "table/print.hpp"

namespace vl {
namespace {

/// Parses one command's words into a Request.
class Parser {
 public:
  explicit Parser(const Command& command)
      : app_(command.help, "verselens " + command.name), request_{.command = command.name} {
    app_.usage(fmt::format("Usage: verselens {} {} [OPTIONS]", command.name, command.operands));
    app_.allow_extras();
    app_.add_option("operands", request_.operands)->group("");
    Arguments defaults;
    Fields own;
    command.describe(own, defaults);
    add_options(own, "", "Options");
    for (const std::string& name : command.analyses) {
      const auto analysis = make_analysis(name);
      const bool is_one_of_many = command.analyses.size() > 1;
      add_options(analysis->fields(), is_one_of_many ? name + "." : "", "Options of " + name);
      if (is_one_of_many) add_options(analysis->fields(), "", "");
    }
    std::string config;
    Fields shared = fields_of(defaults.run);
    shared.add("config", config, "Reads options from a TOML file. The command line overrides it.").placeholder("FILE");
    add_options(shared, "", "Shared options");
  }

  /// Null if the help was asked for, and printed.
  const Request* parse(std::vector<std::string> words) {
    try {
      std::ranges::reverse(words);
      app_.parse(words);
    } catch (const CLI::CallForHelp&) {
      print_result(app_.help());
      return nullptr;
    } catch (const CLI::ParseError& error) {
      refuse(error.what());
    }
    for (const std::string& word : app_.remaining()) {
      const std::string flag = word.substr(0, word.find('='));
      if (word != "--") refuse(fmt::format("{} has no option {}", request_.command, flag), suggestion(flag, flags_));
    }
    return &request_;
  }

 private:
  [[noreturn]] void refuse(const std::string& message, const std::string& hint = "") const {
    throw InputError(message, fmt::format("{}See: verselens {} --help", hint, request_.command));
  }

  /// Options in no group are hidden from the help.
  void add_options(const Fields& fields, const std::string& prefix, const std::string& group) {
    for (const Field& field : fields) {
      const std::string flag = "--" + prefix + field.flag();
      if (std::ranges::count(flags_, flag) > 0) continue;
      flags_.push_back(flag);
      const auto keep = [this, name = prefix + field.name(), is_list = field.is_list()](const std::string& value) {
        if (!is_list) request_.options[name].clear();
        request_.options[name].push_back(value);
      };
      CLI::Option* option = nullptr;
      if (field.is_switch()) {
        const std::string opposite =
            field.published() || field.text() == "true" ? ",!--" + prefix + "no-" + field.flag() : "";
        option = app_.add_flag_function(
            flag + opposite, [keep](std::int64_t count) { keep(count > 0 ? "true" : "false"); }, full_help(field));
      } else {
        option =
            app_.add_option_function<std::string>((flag == "--output" ? "-o," : "") + flag, keep, full_help(field));
        option->type_name(field.placeholder())->trigger_on_parse();
      }
      option->group(group);
    }
  }

  CLI::App app_;
  Request request_;
  std::vector<std::string> flags_;
};

/// The shared commands, and those that only a terminal has.
std::vector<Command> terminal_commands() {
  std::vector<Command> commands = all_commands();
  commands.push_back(serve_command());
  commands.push_back({"completion",
                      "SHELL",
                      "Prints a completion script for bash, zsh or fish.",
                      no_options,
                      [](const Arguments& arguments, const Context&, const Output& output) {
                        output.text(completion(terminal_commands(), arguments.operands[0]));
                      },
                      {},
                      false});
  commands.push_back(
      {"reference",
       "",
       "Prints every command, option and table, as Markdown.",
       no_options,
       [](const Arguments&, const Context&, const Output& output) { output.text(reference(terminal_commands())); },
       {},
       false});
  return commands;
}

std::string overall_help(std::span<const Command> commands) {
  std::string text = "verselens studies song lyrics.\n\nUsage: verselens COMMAND ... [OPTIONS]\n\n";
  for (const Command& command : commands) text += fmt::format("  {:<13}{}\n", command.name, command.help);
  return text +
         "\nStart with: verselens analyze songs.csv -o study\nFor a command's options: verselens COMMAND --help\n";
}

void run_and_print(const Command& command, const Request& request) {
  Command printing = command;
  printing.run = [&](const Arguments& arguments, const Context& context, const Output& /*unused*/) {
    TablePrinter printer(format_named(arguments.format), print_result);
    bool has_table = false;
    command.run(arguments, context, {print_result, [&](const Table& batch) {
                                       has_table = true;
                                       printer.print(batch);
                                     }});
    if (has_table) printer.finish();
  };
  run_request(printing, request, terminal_context(), {});
}

void dispatch(std::vector<std::string> words) {
  const std::vector<Command> commands = terminal_commands();
  if (words.empty()) throw InputError("no command was given", "\n" + overall_help(commands));
  const std::string name = words.front();
  if (name == "--help" || name == "-h" || name == "help" || name == "--version") {
    print_result(name == "--version" ? "verselens " VERSELENS_VERSION "\n" : overall_help(commands));
    return;
  }
  const Command& command = find_command(commands, name);
  words.erase(words.begin());
  Parser parser(command);
  if (const Request* request = parser.parse(std::move(words))) run_and_print(command, *request);
}

}  // namespace

int run_command_line(std::vector<std::string> words) {
  try {
    dispatch(std::move(words));
    return 0;
  } catch (const std::exception&) {
    const Failure failure = current_failure();
    print_problem(fmt::format("verselens: {}\n", failure.message));
    return failure.is_input ? 2 : 1;
  }
}

}  // namespace vl
