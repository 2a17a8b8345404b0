#include "study/study.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <random>

#include "core/error.hpp"
#include "text/unicode.hpp"
#include "text/words.hpp"

namespace vl {
namespace {

namespace fs = std::filesystem;
constexpr const char* kMarker = "study.json";
constexpr std::string_view kStaging = ".staging-";

/// A marker that is being written, or was when its command was killed, does not count.
bool has_visible_entries(const Path& folder) {
  return std::ranges::any_of(fs::directory_iterator(folder), [](const auto& entry) {
    const std::string name = entry.path().filename();
    return !name.starts_with('.') && !(name.starts_with(kMarker) && name.ends_with(".partial"));
  });
}

}  // namespace

bool Study::is_study(const Path& folder) {
  return is_regular_file(folder / kMarker) && read_file(folder / kMarker).find("\"verselens\"") != std::string::npos;
}

Study::Study(Path folder, Mode mode) : folder_(std::move(folder)) {
  // In this order, since another command may be making the study just now.
  const bool is_taken =
      folder_.empty() || (exists(folder_) && (!is_directory(folder_) || has_visible_entries(folder_)));
  if (is_study(folder_)) {
    check_format();
    recover();
  } else if (mode == Mode::open_or_create) {
    if (is_taken) {
      throw InputError(fmt::format("{} exists and is not a study", folder_.string()), "Give -o a new or empty folder.");
    }
    for (Path part = fs::absolute(folder_).lexically_normal(); !exists(part); part = part.parent_path()) made_ = part;
    create_directories(folder_);
    if (exists(folder_ / ".lock")) recover();
  }
  if (mode == Mode::open && (!is_study(folder_) || !exists(corpus_folder()))) {
    throw InputError(fmt::format("there is no study at {}", folder_.string()),
                     fmt::format("Make one with: verselens import INPUT -o {}", folder_.string()));
  }
}

Study::~Study() {
  std::error_code ignored;
  if (exists(folder_ / kMarker, ignored)) return;
  // Only what is ours and empty goes, since another command may be at work here.
  for (const char* name : {".lock", ".import.lock"}) {
    if (::access((folder_ / name).c_str(), W_OK) == 0 && !FileLock::is_held(folder_ / name))
      fs::remove(folder_ / name, ignored);
  }
  for (Path part = fs::absolute(folder_, ignored).lexically_normal(); made_ && exists(*made_, ignored);
       part = part.parent_path()) {
    if (exists(part, ignored) && !fs::remove(part, ignored)) break;
  }
}

void Study::check_format() const {
  const auto marker = nlohmann::json::parse(read_file(folder_ / kMarker), nullptr, false);
  const auto format = marker.is_object() ? marker.value("format", nlohmann::json()) : nlohmann::json();
  if (format == kFormat) return;
  if (!format.is_number()) {
    throw InputError(fmt::format("{} is damaged", (folder_ / kMarker).string()),
                     "Restore it from a copy, or import into a new study.");
  }
  throw InputError(fmt::format("{} has study format {}, and this verselens reads format {}", folder_.string(),
                               format.dump(), kFormat),
                   "Update verselens.");
}

void Study::mark() {
  if (is_study(folder_)) return;
  write_file(folder_ / kMarker, {nlohmann::json{{"format", kFormat}, {"verselens", VERSELENS_VERSION}}.dump(2), "\n"});
}

/// Clears up after commands that were killed. One that died between its two renames left the old folder aside.
void Study::recover() const {
  const auto held = lock();
  if (!held) return;
  for (const auto& entry : fs::directory_iterator(folder_)) {
    const Path& root = entry.path();
    if (!root.filename().string().starts_with(kStaging) || FileLock::is_held(root / "lock")) continue;
    if (exists(root / "old") && exists(root / "new")) {
      const Path target = folder_ / read_file(root / "target");
      if (!exists(target)) fs::rename(root / "old", target);
    }
    remove_all(root);
  }
}

std::unique_ptr<FileLock> Study::lock() const {
  return ::access(folder_.c_str(), W_OK) == 0 ? std::make_unique<FileLock>(folder_ / ".lock") : nullptr;
}

Path Study::run_folder(const std::string& run) const {
  if (run.empty()) return folder_;
  bool plain = run.size() <= 100 && !run.starts_with('.');
  for (std::size_t at = 0; at < run.size();) {
    const char32_t character = next_character(run, at);
    plain = plain && (is_word_character(character) || character == '-' || character == '_' || character == '.');
  }
  if (!plain)
    throw InputError(fmt::format("--run cannot be \"{}\"", run), "Use letters, digits, dashes, dots and underscores.");
  return folder_ / "runs" / run;
}

void Study::require_run(const std::string& run) const {
  if (!exists(run_folder(run)))
    throw InputError(fmt::format("the study has no run \"{}\"", run),
                     "Give --run the name that an analysis was run with.");
}

std::vector<std::string> Study::runs() const {
  std::vector<std::string> names{""};
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(folder_ / "runs", absent)) {
    if (exists(entry.path() / "results")) names.push_back(entry.path().filename());
  }
  return names;
}

Staging::Staging(const Study& study)
    : study_(&study), root_(study.folder() / fmt::format("{}{:08x}", kStaging, std::random_device()())) {
  const auto held = study.lock();
  create_directories(path());
  in_use_.emplace(root_ / "lock");
}

Staging::~Staging() {
  std::error_code ignored;
  try {
    const auto held = study_->lock();
    // With both still here the commit failed midway, and the next command restores the old one.
    if (!exists(root_ / "old") || !exists(path())) fs::remove_all(root_, ignored);
  } catch (const std::exception&) {
    return;
  }
}

void Staging::commit(const Path& target) const {
  const auto held = study_->lock();
  create_directories(target.parent_path());
  if (exists(target)) {
    write_file(root_ / "target", {target.lexically_relative(study_->folder()).string()});
    fs::rename(target, root_ / "old");
  }
  fs::rename(path(), target);
}

}  // namespace vl
