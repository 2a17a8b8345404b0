#include "study/import/merge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "core/groups.hpp"
#include "core/strings.hpp"
#include "study/import/cells.hpp"
#include "text/unicode.hpp"

namespace vl {
namespace {

std::uint64_t name_digest(std::string_view cell) {
  const std::string name = replace_all(lower_case(plain_name(cell)), "’", "'");
  return name.empty() ? 0 : digest_of(name).low;
}

/// Where lines break, or how apostrophes are typed, does not make another song.
std::string flattened(std::string_view lyrics) {
  std::string text = replace_all(replace_all(lyrics, "’", "'"), "\n\n", "\n");
  std::ranges::replace(text, '\n', ' ');
  return text;
}

Digest name_of(const RowKey& key) { return Hasher().add(key.artist).add(key.title).digest(); }

Digest whole_of(const RowKey& key) { return Hasher().add(key.artist).add(key.title).add(key.text).digest(); }

class Merger {
 public:
  explicit Merger(std::span<const RowKey> keys) : keys_(keys) {}

  /// Makes songs of these rows, which must be in `order`.
  void add_songs(std::span<const std::int32_t> rows) {
    DisjointSets same(rows.size());
    std::unordered_map<Digest, std::int32_t, DigestHash> first;
    const auto link = [&](const Digest& digest, std::int32_t i) {
      same.join(i, first.try_emplace(digest, i).first->second);
    };
    for (std::int32_t i = 0; i < std::ssize(rows); ++i) {
      const RowKey& key = keys_[rows[i]];
      if (key.id.empty()) continue;
      if (key.title != 0) link(Hasher().add(key.id).add(key.artist).add(key.title).digest(), i);
      if (key.title == 0 || key.text != 0) link(Hasher().add(key.id).add(key.text).digest(), i);
      first.try_emplace(whole_of(key), i);
    }
    for (std::int32_t i = 0; i < std::ssize(rows); ++i) {
      if (keys_[rows[i]].id.empty()) link(whole_of(keys_[rows[i]]), i);
    }
    for (auto& members : members_of(same.roots())) {
      if (members.empty()) continue;
      for (std::int32_t& member : members) member = rows[member];
      add_song(std::move(members));
    }
  }

  /// Whether the row found a song.
  bool join(std::int32_t row) {
    const RowKey& key = keys_[row];
    const auto add_to = [&](const auto& range, const auto& fits) {
      bool found = false;
      for (auto at = range.first; at != range.second; ++at) {
        if (!fits(keys_[songs_[at->second].rows.front()])) continue;
        songs_[at->second].joined.push_back(row);
        found = true;
      }
      return found;
    };
    // Row numbers often serve as ids, and mean nothing across files.
    const auto agrees = [&](const RowKey& own) {
      return key.title == 0 || own.title == 0 || key.title == own.title ||
             (!key.has_lyrics_column && key.artist != 0 && key.artist == own.artist);
    };
    if (add_to(by_id_.equal_range(key.id), agrees)) return true;
    const bool by_name = key.title != 0 && (key.id.empty() || !key.has_lyrics_column || key.text != 0);
    return by_name && add_to(by_name_.equal_range(name_of(key)), [](const RowKey&) { return true; });
  }

  std::vector<MergedSong> finish() {
    std::ranges::sort(songs_, {}, [](const MergedSong& song) { return std::ranges::min(song.rows); });
    return std::move(songs_);
  }

 private:
  void add_song(std::vector<std::int32_t> rows) {
    // The id comes from the earliest import, and the fields from the latest.
    const RowKey& first = keys_[rows.front()];
    const std::string own = whole_of(first).hex().substr(0, 16);
    MergedSong song{.id = first.id.empty() ? own : first.id};
    while (!taken_.insert(song.id).second) {
      song.id += "~" + own.substr(0, 8);
      song.id_was_taken = true;
    }
    std::unordered_set<std::string_view> ids{song.id};
    for (const std::int32_t row : rows) ids.insert(keys_[row].id);
    ids.erase("");
    for (const std::string_view id : ids) by_id_.emplace(id, songs_.size());
    by_name_.emplace(name_of(first), songs_.size());
    std::ranges::stable_sort(rows, std::greater(), [&](std::int32_t row) { return keys_[row].round; });
    song.rows = std::move(rows);
    songs_.push_back(std::move(song));
  }

  std::span<const RowKey> keys_;
  std::vector<MergedSong> songs_;
  std::unordered_set<std::string> taken_;
  std::unordered_multimap<std::string, std::size_t> by_id_;
  std::unordered_multimap<Digest, std::size_t, DigestHash> by_name_;
};

}  // namespace

Digest RowKey::identity() const {
  if (!id.empty() && title == 0) return digest_of(id);
  return title != 0 ? name_of(*this) : whole_of(*this);
}

RowKey key_of(const CleanRow& clean, int round) {
  const Row& row = clean.row;
  RowKey key{.id = plain_id(row.fields[Role::id]),
             .title = name_digest(row.fields[Role::title]),
             .artist = name_digest(row.fields[Role::artist]),
             .round = round,
             .year = year_in(row.fields[Role::year]).value_or(0),
             .joins = clean.lyrics.status == Status::missing || !row.fields[Role::tagging].empty(),
             .has_lyrics_column = row.has_lyrics_column,
             .set_aside = row.set_aside};
  if (clean.lyrics.status != Status::missing) {
    key.text =
        digest_of(clean.lyrics.status == Status::ok ? flattened(clean.lyrics.text) : row.fields[Role::lyrics]).low;
  }
  Hasher content;
  for (const std::string& field : row.fields.values) content.add(field);
  for (const auto& [name, value] : row.others) content.add(value);
  key.content = content.digest().low;
  return key;
}

std::vector<MergedSong> merge_rows(std::span<const RowKey> keys) {
  std::vector<std::int32_t> order = indices(keys.size());
  std::erase_if(order, [&](std::int32_t row) { return keys[row].set_aside; });
  std::ranges::stable_sort(order, {}, [&](std::int32_t row) {
    const RowKey& key = keys[row];
    return std::tuple(key.round, key.id.empty(), key.year, key.text, key.content);
  });
  const auto joining = std::ranges::stable_partition(order, [&](std::int32_t row) { return !keys[row].joins; });
  Merger merger(keys);
  merger.add_songs({order.begin(), joining.begin()});
  std::vector<std::int32_t> unmatched;
  for (const std::int32_t row : joining) {
    if (!merger.join(row)) unmatched.push_back(row);
  }
  merger.add_songs(unmatched);
  return merger.finish();
}

}  // namespace vl
