#include "app/request.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/registry.hpp"
#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/strings.hpp"

namespace vl {
namespace {

[[noreturn]] void refuse(const Command& command, const std::string& message, const std::string& hint = "") {
  throw InputError(message, fmt::format("{}See: verselens {} --help", hint, command.name));
}

void check_operands(const Command& command, std::span<const std::string> given) {
  auto names = split(command.operands, ' ');
  std::erase(names, "");
  if (given.size() < names.size() && !names[given.size()].starts_with('['))
    refuse(command, fmt::format("{} needs {}", command.name, command.operands));
  if (given.size() > names.size() && command.operands.find("...") == std::string::npos)
    refuse(command, fmt::format("{} has no use for \"{}\"", command.name, given[names.size()]));
}

/// One config file serves every command.
std::vector<std::string> general_names() {
  Arguments unused;
  Fields fields = fields_of(unused.run);
  for (const Command& command : all_commands()) command.describe(fields, unused);
  std::vector<std::string> names{"port"};
  for (const Field& field : fields) names.push_back(field.name());
  return names;
}

Choices choices_in(const Command& command, const Request& request, const Fields& own) {
  std::map<std::string, bool> reaches_out{{"config", true}};
  const auto learn = [&](const Fields& fields, const std::string& prefix) {
    for (const Field& field : fields) reaches_out[prefix + field.name()] |= field.reaches_out();
  };
  learn(own, "");
  for (const std::string& name : command.analyses) {
    const auto analysis = make_analysis(name);
    for (const std::string& prefix : {std::string(), name + "."}) learn(analysis->fields(), prefix);
  }
  Choices choices;
  for (const auto& [name, values] : request.options) {
    if (!reaches_out.contains(name)) {
      std::vector<std::string> known;
      for (const auto& entry : reaches_out) known.push_back(entry.first);
      refuse(command, fmt::format("{} has no option {}", command.name, name), suggestion(name, known));
    }
    if (request.is_remote && reaches_out[name])
      throw InputError(fmt::format("{} names a file or a server", name),
                       "Give it on the command line, or in the --config of serve.");
    const std::size_t dot = name.find('.');
    (dot == std::string::npos ? choices.general : choices.specific[name.substr(0, dot)])[name.substr(dot + 1)] = values;
  }
  return choices;
}

}  // namespace

const Command& find_command(std::span<const Command> commands, const std::string& name) {
  const auto command = std::ranges::find(commands, name, &Command::name);
  if (command != commands.end()) return *command;
  std::vector<std::string> names;
  for (const Command& known : commands) names.push_back(known.name);
  throw InputError(fmt::format("there is no command \"{}\"", name), suggestion(name, names) + "See: verselens --help");
}

void run_request(const Command& command, const Request& request, Context context, const Output& output) {
  Arguments arguments{.operands = request.operands, .choices = request.defaults, .run = {.encoder = request.encoder}};
  Fields fields = fields_of(arguments.run);
  command.describe(fields, arguments);
  Choices typed = choices_in(command, request, fields);
  check_operands(command, request.operands);
  if (!command.takes_where && typed.general.contains("where"))
    refuse(command, fmt::format("{} has no use for --where", command.name));
  for (const std::string& file : typed.general["config"])
    arguments.choices.push_back(read_config(file, general_names()));
  arguments.choices.push_back(std::move(typed));
  for (const Choices& choices : arguments.choices) fields.apply(choices.general);
  context.seed = arguments.run.seed;
  with_threads(arguments.run.threads, [&] { command.run(arguments, context, output); });
}

Reply run_request(const Request& request, const Context& context) {
  Reply reply;
  const auto gather = [&](const Table& batch) {
    if (reply.table.columns().empty()) reply.table = Table(batch.schema());
    reply.table.append(batch, indices(batch.rows()));
  };
  run_request(find_command(all_commands(), request.command), request, context,
              {[&](std::string_view text) { reply.text += text; }, gather});
  return reply;
}

void Activity::run(const std::function<void(const Context&)>& work) {
  Context context;
  context.on_progress = [this](std::string_view task, std::size_t done, std::size_t total) {
    const std::scoped_lock lock(mutex_);
    state_.task = task;
    state_.done = done;
    state_.total = total;
  };
  context.on_warning = [this](std::string_view message) {
    const std::scoped_lock lock(mutex_);
    state_.warnings.emplace_back(message);
  };
  with_cancellation(&stop_, [&] { work(context); });
}

Activity::State Activity::state() const {
  const std::scoped_lock lock(mutex_);
  return state_;
}

Failure current_failure() {
  try {
    throw;
  } catch (const Error& error) {
    return {fmt::format("{}. {}", error.what(), error.remedy()), dynamic_cast<const InputError*>(&error) != nullptr};
  } catch (const std::bad_alloc&) {
    return {"out of memory. Narrow the songs with --where, or use a larger machine."};
  } catch (const std::filesystem::filesystem_error& error) {
    return {fmt::format("cannot use {}: {}. Check the path, its permissions and the disk.", error.path1().string(),
                        error.code().message())};
  } catch (const std::exception& error) {
    return {error.what()};
  }
}

}  // namespace vl
