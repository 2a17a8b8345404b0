#include "app/options.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/registry.hpp"
#include "core/error.hpp"
#include "core/strings.hpp"
#include "core/toml_file.hpp"
#include "net/hub.hpp"

namespace vl {
namespace {

std::vector<std::string> texts_of(const toml::node& node, const Path& path) {
  if (const auto* text = node.as_string()) return {text->get()};
  if (const auto* number = node.as_integer()) return {std::to_string(number->get())};
  if (const auto* number = node.as_floating_point()) return {fmt::to_string(number->get())};
  if (const auto* flag = node.as_boolean()) return {fmt::to_string(flag->get())};
  const auto* items = node.as_array();
  if (items == nullptr) {
    throw InputError(
        fmt::format("line {} of {} has a value that no option takes", node.source().begin.line, path.string()),
        "Give text, a number, true or false, or a list of these.");
  }
  std::vector<std::string> texts;
  for (const toml::node& item : *items) std::ranges::move(texts_of(item, path), std::back_inserter(texts));
  return texts;
}

void add_setting(Settings& settings, std::string_view key, const toml::node& value, std::span<const std::string> known,
                 const Path& path) {
  const std::string name = replace_all(key, "-", "_");
  if (std::ranges::find(known, name) == known.end()) {
    throw InputError(
        fmt::format("line {} of {} sets \"{}\", which is not an option there", value.source().begin.line, path.string(),
                    key),
        fmt::format("{}An analysis's options go under its name, as in [communities].", suggestion(name, known)));
  }
  settings[name] = texts_of(value, path);
}

}  // namespace

void describe(Fields& fields, RunOptions& options) {
  describe(fields, options.encoder);
  fields.add("threads", options.threads, "How many threads to use; 0 is one per core. Results do not depend on it.")
      .at_least(0)
      .at_most(1024);
  fields.add("seed", options.seed, "Decides every random choice.").at_least(0);
  fields
      .add("where", options.where,
           "Keeps only songs or rows that meet it, as in genre=rap, 'year>=1990' or 'language!=en'. Repeatable.")
      .placeholder("CONDITION");
  fields.add("run", options.run, "Keeps results under this name, beside the main ones, or reads them from there.")
      .placeholder("NAME");
  fields.add("as_published", options.as_published, "Uses the papers' settings in place of our defaults.");
  fields.add("show_slurs", options.show_slurs,
             "Spells slurs out in the report and in findings. Tables that `table` prints always do.");
}

Choices read_config(const Path& path, std::span<const std::string> general) {
  const toml::table file = read_toml(path);
  Choices choices;
  for (const auto& [key, value] : file) {
    const auto* table = value.as_table();
    if (table == nullptr) {
      add_setting(choices.general, key, value, general, path);
      continue;
    }
    const auto analysis = make_analysis(std::string(key));
    std::vector<std::string> known;
    for (const Field& field : analysis->fields()) known.push_back(field.name());
    for (const auto& [name, setting] : *table)
      add_setting(choices.specific[std::string(key)], name, setting, known, path);
  }
  return choices;
}

std::map<std::string, std::string> public_options(Analysis& analysis, const ResultManifest& manifest) {
  std::map<std::string, std::string> options = manifest.options;
  for (const Field& field : analysis.fields()) {
    if (!field.reaches_out() || !options.contains(field.name())) continue;
    std::vector<std::string> items = comma_list({&options[field.name()], 1});
    for (std::string& item : items) {
      // A model's hub name has a slash too.
      const bool is_hub_name =
          field.placeholder().starts_with("NAME") && HubRepository::is_valid_name(item) && !is_directory(Path(item));
      if (!is_hub_name) item = (Path(item) / "").parent_path().filename();
    }
    options[field.name()] = field.placeholder() == "URL" ? "" : join(items, ",");
  }
  return options;
}

std::unique_ptr<Analysis> configured_analysis(const std::string& name, bool as_published,
                                              std::span<const Choices> layers) {
  auto analysis = make_analysis(name);
  const Fields fields = analysis->fields();
  if (as_published) fields.apply_published();
  for (const Choices& layer : layers) {
    fields.apply(layer.general);
    if (const auto own = layer.specific.find(name); own != layer.specific.end()) fields.apply(own->second);
  }
  return analysis;
}

}  // namespace vl
