#include "study/import/json_songs.hpp"

#include <algorithm>
#include <set>

#include "core/strings.hpp"
#include "study/import/columns.hpp"

namespace vl {
namespace {

using Json = simdjson::dom::element;
using Object = simdjson::dom::object;
using Array = simdjson::dom::array;
using Cells = std::vector<std::pair<std::string, std::string>>;

bool is_container(Json value) { return value.is_object() || value.is_array(); }

std::vector<Json> children(Json value) {
  std::vector<Json> all;
  if (value.is_array()) {
    for (const Json item : Array(value)) all.push_back(item);
  } else if (value.is_object()) {
    for (const auto member : Object(value)) all.push_back(member.value);
  }
  return all;
}

/// A scalar's text, the name of an object such as an artist, or those of an array's items.
std::string text_of(Json value) {
  if (value.is_string()) return std::string(std::string_view(value));
  if (value.is_object()) return value["name"].is_string() ? text_of(value["name"]) : "";
  if (!value.is_array()) return value.is_null() ? "" : simdjson::minify(value);
  std::vector<std::string> items;
  for (const Json item : Array(value)) items.push_back(text_of(item));
  std::erase(items, "");
  return join(items, "; ");
}

/// Lyrics come as a text, as lines, as stanzas of lines, or as an object around any of these.
std::string lyrics_of(Json value) {
  if (value.is_object()) {
    for (const char* key : {"lines", "text", "lyrics", "plain", "body", "words", "line"}) {
      if (value[key].error() == simdjson::SUCCESS) return lyrics_of(value[key]);
    }
  }
  if (!is_container(value)) return value.is_bool() ? "" : text_of(value);
  std::string text;
  for (const Json item : children(value)) {
    const std::string part = item.is_number() && value.is_object() ? "" : lyrics_of(item);
    text += part + (trim(part).find('\n') == std::string_view::npos ? "\n" : "\n\n");
  }
  return text;
}

bool is_year(std::string_view key) {
  return key.size() == 4 && parse_number<int>(key).value_or(0) >= 1000 && key < "2100";
}

bool is_wrapper(std::string_view key) {
  static const std::set<std::string_view> wrappers{"albums",  "artists", "corpus",  "data",    "dataset",  "entries",
                                                   "items",   "lyrics",  "payload", "records", "response", "result",
                                                   "results", "rows",    "song",    "songs",   "track",    "tracks"};
  return wrappers.contains(ascii_lower(key)) || parse_number<long>(key).has_value();
}

class Finder {
 public:
  Finder(const Columns& columns, const RecordSink& sink) : columns_(&columns), sink_(&sink) {}

  /// `inherited` holds what enclosing objects said, and `key` the name under which `value` stands, if it tells
  /// anything.
  void search(Json value, Cells inherited, std::string_view key) const {
    if (value.is_object() && (read_frame(value) || read_song(value, inherited, key))) return;
    if (is_year(key)) {
      inherited.emplace_back("year", key);
    } else if (!key.empty() && !has(inherited, Role::artist)) {
      inherited.emplace_back("artist", key);
    }
    if (!value.is_object()) {
      search_items(children(value), inherited);
      return;
    }
    const auto members = children(value);
    const bool has_songs = holds_songs(value);
    const bool is_texts =
        std::ranges::none_of(members, [](Json member) { return member.is_object() || member.is_number(); }) &&
        std::ranges::any_of(members, is_text) && !has_songs;
    if (!is_texts) inherit(value, inherited);
    for (const auto [name, member] : Object(value)) {
      if (is_texts) {
        emit({{"title", std::string(name)}, {"lyrics", lyrics_of(member)}}, inherited);
      } else if (is_container(member) && (!has_songs || holds_songs(member) || is_track(member))) {
        search(member, inherited, is_wrapper(name) && !is_year(name) ? "" : name);
      }
    }
  }

 private:
  /// Beside songs, an item that is none is still a row, and must be accounted for.
  void search_items(const std::vector<Json>& items, const Cells& inherited) const {
    const bool has_songs =
        std::ranges::any_of(items, [&](Json item) { return item.is_object() && member_for(item, Role::lyrics); });
    for (const Json item : items) {
      if (has_songs && item.is_object() && !holds_songs(item)) {
        emit(cells_of(item), inherited);
      } else if (item.is_string() && std::string_view(item).find('\n') != std::string_view::npos) {
        emit({{"lyrics", text_of(item)}}, inherited);
      } else if (has_songs && !is_container(item)) {
        (*sink_)({.values = {simdjson::minify(item)}, .note = "it is not a song", .set_aside = true});
      } else {
        search(item, inherited, "");
      }
    }
  }

  /// Long enough to be a song rather than a label or an address.
  static bool is_text(Json value) { return !value.is_object() && std::ranges::count(lyrics_of(value), ' ') >= 3; }

  [[nodiscard]] std::optional<Json> member_for(Json object, Role role) const {
    for (const auto [name, member] : Object(object)) {
      if (columns_->means(role, name)) return member;
    }
    return std::nullopt;
  }

  [[nodiscard]] bool has(const Cells& cells, Role role) const {
    return std::ranges::any_of(cells, [&](const auto& cell) { return columns_->means(role, cell.first); });
  }

  [[nodiscard]] bool is_track(Json value) const {
    return value.is_object() && member_for(value, Role::title) &&
           (member_for(value, Role::artist) || member_for(value, Role::lyrics));
  }

  /// Whether an object with lyrics lies anywhere inside.
  [[nodiscard]] bool holds_songs(Json value) const {
    if (value.is_object() && member_for(value, Role::lyrics)) return true;
    return std::ranges::any_of(children(value), [&](Json child) { return holds_songs(child); });
  }

  void inherit(Json parent, Cells& inherited) const {
    const auto put = [&](const std::string& name, const std::string& text) {
      if (text.empty()) return;
      std::erase_if(inherited, [&](const auto& cell) { return cell.first == name; });
      inherited.emplace_back(name, text);
    };
    const auto artist = member_for(parent, Role::artist);
    if (artist && !holds_songs(*artist)) put("artist", text_of(*artist));
    if (parent["tracks"].error() == simdjson::SUCCESS) put("album", text_of(parent));
    if (!artist && (parent["songs"].is_array() || parent["albums"].is_array()) && !has(inherited, Role::artist))
      put("artist", text_of(parent));
    for (const Role role : {Role::released, Role::year, Role::genre}) {
      const auto member = member_for(parent, role);
      if (member && !is_container(*member))
        put(role == Role::released ? "release_date" : std::string(role_name(role)), text_of(*member));
    }
    if (const auto year = parent["release_date_components"]["year"]; year.is_number())
      put("year", text_of(year.value_unsafe()));
  }

  void add_cells(Cells& cells, const std::string& name, Json value, bool nested) const {
    if (columns_->means(Role::lyrics, name)) {
      cells.emplace_back(name, lyrics_of(value));
      return;
    }
    std::string text = text_of(value);
    const bool is_nameless = text.empty() && is_container(value) && !nested;
    // Melon wraps its chart entry in an array.
    const Json inner = is_nameless && value.is_array() && value.at(0).is_object() ? value.at(0).value_unsafe() : value;
    if (is_nameless && inner.is_object()) {
      for (const auto [key, member] : Object(inner)) add_cells(cells, name + "." + std::string(key), member, true);
    } else {
      cells.emplace_back(name, std::move(text));
    }
    if (const auto date = value["release_date"]; !nested && !is_nameless && date.is_string()) {
      cells.emplace_back(name + ".release_date", text_of(date.value_unsafe()));
    }
  }

  [[nodiscard]] Cells cells_of(Json object) const {
    Cells cells;
    for (const auto [name, member] : Object(object)) add_cells(cells, std::string(name), member, false);
    return cells;
  }

  [[nodiscard]] bool read_song(Json object, Cells inherited, std::string_view key) const {
    const auto lyrics = member_for(object, Role::lyrics);
    if (lyrics ? std::ranges::any_of(children(*lyrics), [&](Json item) { return is_track(item); })
               : !is_track(object) || holds_songs(object) || object["tracks"].error() == simdjson::SUCCESS) {
      return false;
    }
    Cells cells = cells_of(object);
    if (!key.empty()) inherited.emplace_back(is_year(key) && has(cells, Role::title) ? "year" : "title", key);
    emit(std::move(cells), inherited);
    return true;
  }

  [[nodiscard]] bool read_frame(Json object) const {
    std::vector<std::string> names;
    std::vector<std::vector<Json>> rows;
    if (object["columns"].is_array() && object["data"].is_array()) {
      for (const Json name : Array(object["columns"])) names.push_back(text_of(name));
      for (const Json row : Array(object["data"])) rows.push_back(children(row));
    } else {
      const auto title = member_for(object, Role::title);
      const auto lyrics = member_for(object, Role::lyrics);
      if (!title || !lyrics || !is_container(*title) || title->type() != lyrics->type()) return false;
      rows.resize(children(*title).size());
      for (const auto [name, column] : Object(object)) {
        const auto values = children(column);
        if (values.size() != rows.size()) return false;
        names.emplace_back(name);
        for (std::size_t i = 0; i < rows.size(); ++i) rows[i].push_back(values[i]);
      }
    }
    for (const auto& row : rows) {
      Cells cells;
      for (std::size_t i = 0; i < std::min(names.size(), row.size()); ++i) add_cells(cells, names[i], row[i], false);
      emit(std::move(cells), {});
    }
    return true;
  }

  void emit(Cells cells, const Cells& inherited) const {
    for (const auto& cell : inherited) {
      const auto own = std::ranges::find(cells, cell.first, &Cells::value_type::first);
      const bool is_named =
          (cell.first == "title" && has(cells, Role::title)) || (cell.first == "artist" && has(cells, Role::artist));
      if (own == cells.end()) {
        if (!is_named) cells.push_back(cell);
      } else if (own->second.empty()) {
        own->second = cell.second;
      }
    }
    auto names = std::make_shared<std::vector<std::string>>();
    Record record{.names = names};
    for (auto& [name, value] : cells) {
      names->push_back(std::move(name));
      record.values.push_back(std::move(value));
    }
    (*sink_)(std::move(record));
  }

  const Columns* columns_;
  const RecordSink* sink_;
};

}  // namespace

void find_json_songs(simdjson::dom::element root, const Columns& columns, const RecordSink& sink) {
  Finder(columns, sink).search(root, {}, "");
}

}  // namespace vl
