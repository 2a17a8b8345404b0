#include "app/interface.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/commands.hpp"
#include "app/registry.hpp"
#include "app/runner.hpp"
#include "core/error.hpp"
#include "core/strings.hpp"
#include "table/parquet.hpp"
#include "table/print.hpp"

namespace vl {
namespace {

using nlohmann::json;

json fields_json(const Fields& fields) {
  json all = json::array();
  for (const Field& field : fields) {
    all.push_back({{"name", field.name()},
                   {"kind", field.kind()},
                   {"help", full_help(field)},
                   {"default", field.text()},
                   {"choices", field.choices()},
                   {"reaches_out", field.reaches_out()}});
  }
  return all;
}

json spec_json(const TableSpec& spec, std::optional<std::size_t> rows) {
  json glossary = json::array();
  for (const ColumnSpec& column : spec.schema) {
    if (!column.help.empty()) glossary.push_back(json::array({column.name, column.help}));
  }
  return {{"name", spec.name},         {"help", spec.help}, {"rows", rows ? json(*rows) : json()},
          {"leads_to", spec.leads_to}, {"keys", spec.keys}, {"glossary", glossary}};
}

}  // namespace

std::string full_help(const Field& field) {
  std::vector<std::string> facts;
  if (!field.bounds().empty()) facts.push_back(field.bounds());
  if (!field.text().empty() && (field.text() != "false" || field.published()))
    facts.push_back("default " + field.text());
  if (const auto& value = field.published()) facts.push_back("as published " + *value);
  return facts.empty() ? field.help() : fmt::format("{} ({})", field.help(), join(facts, "; "));
}

std::string interface_json() {
  Arguments arguments;
  json all{{"version", VERSELENS_VERSION}, {"shared", fields_json(fields_of(arguments.run))}};
  for (const Command& command : all_commands()) {
    Fields own;
    command.describe(own, arguments);
    all["commands"][command.name] = {{"help", command.help}, {"options", fields_json(own)}};
  }
  for (const auto& analysis : all_analyses()) {
    const AnalysisInfo& info = analysis->info();
    all["commands"][info.name]["options"] = fields_json(analysis->fields());
    all["analyses"].push_back({{"name", info.name}, {"title", info.title}});
  }
  return all.dump();
}

std::string result_json(const Study& study, const std::string& run, const std::string& analysis) {
  const auto made = make_analysis(analysis);
  const auto held = study.lock();
  const auto saved = current_result(study, run, analysis);
  if (!saved) throw InputError(fmt::format("the study has no {} result yet", analysis), "Run that analysis first.");
  const ResultManifest& manifest = saved->manifest();
  json head{{"title", made->info().title},
            {"findings", manifest.findings},
            {"methods", manifest.methods},
            {"key", manifest.key},
            {"options", public_options(*made, manifest)},
            {"tables", json::array()},
            {"figures", json::array()}};
  for (const TableSpec& spec : made->info().tables) {
    if (std::ranges::count(manifest.tables, spec.name) > 0)
      head["tables"].push_back(spec_json(spec, count_parquet_rows(saved->table_file(spec.name))));
  }
  // Plots stay text, which spares parsing a map's megabytes here.
  for (Figure& figure : saved->figures())
    head["figures"].push_back({{"name", figure.name},
                               {"title", figure.title},
                               {"caption", figure.caption},
                               {"plot", std::move(figure.plot)}});
  return head.dump(-1, ' ', false, json::error_handler_t::replace);
}

std::string table_json(const TableSpec& spec, const Table& table, std::optional<std::size_t> all_rows) {
  std::string text = spec_json(spec, all_rows).dump();
  text.back() = ',';
  text += "\"columns\":[";
  const std::size_t rows = table.rows();
  for (const Column& column : table.columns()) {
    text += &column == table.columns().data() ? "{\"name\":" : ",{\"name\":";
    append_json_string(text, column.name());
    text += ",\"values\":[";
    for (std::size_t row = 0; row < rows; ++row) {
      append_json(text, column[row]);
      text += row + 1 < rows ? "," : "";
    }
    text += "]}";
  }
  return text + "]}";
}

}  // namespace vl
