#include "study/result.hpp"

#include <algorithm>

#include "core/npy.hpp"
#include "core/parallel.hpp"
#include "study/json_file.hpp"
#include "table/parquet.hpp"

namespace vl {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Figure, name, title, caption, plot)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ResultManifest, analysis, version, verselens, key, corpus, inputs, songs, options,
                                   model, tables, files, findings, methods)

std::optional<SavedResult> SavedResult::find(const Path& folder) {
  if (!exists(folder / "manifest.json")) return std::nullopt;
  return SavedResult(folder, read_json_file<ResultManifest>(folder / "manifest.json"));
}

SavedResult SavedResult::save(const Study& study, const Path& folder, ResultManifest manifest, const Result& result) {
  const Staging staging(study);
  for (const auto& [name, table] : result.tables) manifest.tables.push_back(name);
  manifest.findings = result.findings;
  manifest.methods = result.methods;
  const SavedResult staged(staging.path(), manifest);
  parallel_for(manifest.tables.size(), [&](std::size_t i) {
    write_parquet(staged.table_file(manifest.tables[i]), result.tables.at(manifest.tables[i]));
  });
  for (const auto& [name, array] : result.arrays) write_npy(staging.path() / (name + ".npy"), array);
  for (const auto& [name, bytes] : result.files) write_file(staged.file(name), {bytes});
  write_json_file(staging.path() / "figures.json", result.figures);
  for (const auto& entry : std::filesystem::directory_iterator(staging.path()))
    manifest.files[entry.path().filename()] = entry.file_size();
  write_json_file(staging.path() / "manifest.json", manifest);
  staging.commit(folder);
  return {folder, std::move(manifest)};
}

bool SavedResult::is_whole() const {
  std::error_code absent;
  return std::ranges::all_of(manifest_.files,
                             [&](const auto& file) { return file_size(folder_ / file.first, absent) == file.second; });
}

Table SavedResult::table(const std::string& name) const { return read_parquet(table_file(name)); }

Matrix SavedResult::array(const std::string& name) const { return read_npy(folder_ / (name + ".npy")); }

std::vector<Figure> SavedResult::figures() const {
  return read_json_file<std::vector<Figure>>(folder_ / "figures.json");
}

}  // namespace vl
