#include "cli/command_line.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "app/registry.hpp"
#include "cli/commands.hpp"
#include "cli/reference.hpp"
#include "cli/terminal.hpp"
#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/strings.hpp"

namespace vl {
namespace {

/// Parses one command's words into Arguments.
class Parser {
 public:
  explicit Parser(const Command& command) : command_(&command), app_(command.help, "verselens " + command.name) {
    app_.usage(fmt::format("Usage: verselens {} {} [OPTIONS]", command.name, command.operands));
    app_.allow_extras();
    app_.add_option("operands", arguments_.operands)->group("");
    command.describe(own_, arguments_);
    add_options(own_, "", "Options", typed_.general);
    for (const std::string& name : command.analyses) {
      const auto analysis = make_analysis(name);
      const bool is_one_of_many = command.analyses.size() > 1;
      add_options(analysis->fields(), is_one_of_many ? name + "." : "", "Options of " + name, typed_.specific[name]);
      if (is_one_of_many) add_options(analysis->fields(), "", "", typed_.general);
    }
    add_options(fields_of(arguments_.run), "", "Shared options", typed_.general);
    app_.add_option("--config", config_, "Reads options from a TOML file. The command line overrides it.")
        ->type_name("FILE")
        ->group("Shared options");
  }

  /// Null if the help was asked for, and printed.
  const Arguments* parse(std::vector<std::string> words) {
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
      if (word != "--") refuse(fmt::format("{} has no option {}", command_->name, flag), suggestion(flag, flags_));
    }
    check_operands();
    if (!command_->takes_where && typed_.general.contains("where"))
      refuse(fmt::format("{} has no use for --where", command_->name));
    if (!config_.empty()) arguments_.choices.push_back(read_config(config_, general_names()));
    arguments_.choices.push_back(typed_);
    for (const Choices& choices : arguments_.choices) {
      own_.apply(choices.general);
      fields_of(arguments_.run).apply(choices.general);
    }
    return &arguments_;
  }

 private:
  [[noreturn]] void refuse(const std::string& message, const std::string& hint = "") const {
    throw InputError(message, fmt::format("{}See: verselens {} --help", hint, command_->name));
  }

  /// Options in no group are hidden from the help.
  void add_options(const Fields& fields, const std::string& prefix, const std::string& group, Settings& settings) {
    for (const Field& field : fields) {
      const std::string flag = "--" + prefix + field.flag();
      if (std::ranges::count(flags_, flag) > 0) continue;
      flags_.push_back(flag);
      const auto keep = [&settings, name = field.name(), is_list = field.is_list()](const std::string& value) {
        if (!is_list) settings[name].clear();
        settings[name].push_back(value);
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

  void check_operands() const {
    auto names = split(command_->operands, ' ');
    std::erase(names, "");
    const auto& given = arguments_.operands;
    if (given.size() < names.size() && !names[given.size()].starts_with('[')) {
      refuse(fmt::format("{} needs {}", command_->name, command_->operands));
    }
    if (given.size() > names.size() && command_->operands.find("...") == std::string::npos) {
      refuse(fmt::format("{} has no use for \"{}\"", command_->name, given[names.size()]));
    }
  }

  /// One config file serves every command.
  static std::vector<std::string> general_names() {
    Arguments unused;
    Fields fields = fields_of(unused.run);
    for (const Command& command : all_commands()) command.describe(fields, unused);
    std::vector<std::string> names;
    for (const Field& field : fields) names.push_back(field.name());
    return names;
  }

  const Command* command_;
  CLI::App app_;
  Arguments arguments_;
  Fields own_;
  Choices typed_;
  std::string config_;
  std::vector<std::string> flags_;
};

std::string overall_help(std::span<const Command> commands) {
  std::string text = "verselens studies song lyrics.\n\nUsage: verselens COMMAND ... [OPTIONS]\n\n";
  for (const Command& command : commands) text += fmt::format("  {:<13}{}\n", command.name, command.help);
  return text +
         "\nStart with: verselens analyze songs.csv -o study\nFor a command's options: verselens COMMAND --help\n";
}

void dispatch(std::vector<std::string> words) {
  const std::vector<Command> commands = all_commands();
  if (words.empty()) throw InputError("no command was given", "\n" + overall_help(commands));
  const std::string name = words.front();
  if (name == "--help" || name == "-h" || name == "help" || name == "--version") {
    print_result(name == "--version" ? "verselens " VERSELENS_VERSION "\n" : overall_help(commands));
    return;
  }
  const auto command = std::ranges::find(commands, name, &Command::name);
  if (command == commands.end()) {
    std::vector<std::string> names;
    for (const Command& known : commands) names.push_back(known.name);
    throw InputError(fmt::format("there is no command \"{}\"", name),
                     suggestion(name, names) + "See: verselens --help");
  }
  words.erase(words.begin());
  Parser parser(*command);
  if (const Arguments* arguments = parser.parse(std::move(words))) {
    with_threads(arguments->run.threads, [&] { command->run(*arguments, terminal_context(arguments->run.seed)); });
  }
}

}  // namespace

int run_command_line(std::vector<std::string> words) {
  try {
    dispatch(std::move(words));
    return 0;
  } catch (const Error& error) {
    print_problem(fmt::format("verselens: {}. {}\n", error.what(), error.remedy()));
    return dynamic_cast<const InputError*>(&error) != nullptr ? 2 : 1;
  } catch (const std::bad_alloc&) {
    print_problem("verselens: out of memory. Narrow the songs with --where, or use a larger machine.\n");
  } catch (const std::filesystem::filesystem_error& error) {
    print_problem(fmt::format("verselens: cannot use {}: {}. Check the path, its permissions and the disk.\n",
                              error.path1().string(), error.code().message()));
  } catch (const std::exception& error) {
    print_problem(fmt::format("verselens: {}\n", error.what()));
  }
  return 1;
}

}  // namespace vl
