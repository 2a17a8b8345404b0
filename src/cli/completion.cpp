#include "cli/completion.hpp"

#include <fmt/format.h>

#include "app/registry.hpp"
#include "core/error.hpp"
#include "core/strings.hpp"

namespace vl {
namespace {

/// Each flag of the command, with its choices.
std::map<std::string, std::string> flags_of(const Command& command) {
  std::map<std::string, std::string> flags{{"config", ""}, {"help", ""}};
  const auto add = [&](const Fields& fields, const std::string& prefix) {
    for (const Field& field : fields) flags[prefix + field.flag()] = join(field.choices(), " ");
  };
  Arguments arguments;
  Fields own = fields_of(arguments.run);
  command.describe(own, arguments);
  add(own, "");
  for (const std::string& name : command.analyses)
    add(make_analysis(name)->fields(), command.analyses.size() > 1 ? name + "." : "");
  return flags;
}

std::string bash_script(std::span<const Command> commands) {
  std::string names;
  std::string choices;
  std::string flags;
  for (const Command& command : commands) {
    names += command.name + " ";
    std::string own;
    for (const auto& [flag, values] : flags_of(command)) {
      own += "--" + flag + " ";
      if (!values.empty()) choices += fmt::format("    '{} --{}') words='{}' ;;\n", command.name, flag, values);
    }
    flags += fmt::format("    '{} '*) [[ $word == -* ]] && words='{}' ;;\n", command.name, own);
  }
  return fmt::format(R"(_verselens() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} words=
  case "${{COMP_WORDS[1]}} ${{COMP_WORDS[COMP_CWORD - 1]}}" in
{}{}  esac
  ((COMP_CWORD == 1)) && words='{}'
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}}
complete -o default -F _verselens verselens ./verselens
)",
                     choices, flags, names);
}

std::string fish_script(std::span<const Command> commands) {
  std::string script;
  for (const Command& command : commands) {
    script += fmt::format("complete -c verselens -f -n __fish_use_subcommand -a {}\n", command.name);
    for (const auto& [flag, values] : flags_of(command))
      script += fmt::format("complete -c verselens -n '__fish_seen_subcommand_from {}' -l {}{}\n", command.name, flag,
                            values.empty() ? "" : " -x -a '" + values + "'");
  }
  return script;
}

}  // namespace

std::string completion(std::span<const Command> commands, const std::string& shell) {
  if (shell == "bash") return bash_script(commands);
  if (shell == "zsh") return "autoload -U +X bashcompinit && bashcompinit\n" + bash_script(commands);
  if (shell == "fish") return fish_script(commands);
  throw InputError(fmt::format("there is no completion for \"{}\"", shell), "Give bash, zsh or fish.");
}

}  // namespace vl
