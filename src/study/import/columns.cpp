#include "study/import/columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "core/error.hpp"
#include "core/strings.hpp"
#include "text/unicode.hpp"

namespace vl {
namespace {

constexpr std::array<std::string_view, kRoles> kRoleNames{"id",       "title",    "artist",       "lyrics",
                                                          "released", "year",     "genre",        "genres",
                                                          "language", "explicit", "instrumental", "tagging"};

/// Per role, likeliest first, as `simplified` spells them.
constexpr std::array<std::string_view, kRoles> kUsualNames{
    "songid trackid id geniusid spotifyid trackuri spotifyuri",
    "title songtitle tracktitle songname trackname song track name sname titolo canzone titre titel título titulo 제목",
    "artist artistname artistnames artists artistsname trackartist primaryartist primaryartistname performer "
    "performers "
    "singer band artista artiste interprete interpret künstler 가수",
    "lyrics lyric songlyrics plainlyrics rawlyrics lyricstext lyrictext songtext fulllyrics cleanlyrics lyricsclean "
    "cleanedlyrics syncedlyrics text lines testo paroles letra letras liedtext 가사",
    "releaseyear releasedate released yearreleased albumreleasedate trackalbumreleasedate publicationdate "
    "releasedatecomponentsyear releasedatefordisplay",
    "year chartyear infoyear anno año ano année annee jahr date chartdate 연도",
    "genre tag trackgenre playlistgenre maingenre geniustag genere género genero 장르",
    "genres artistgenres albumgenre albumgenres lastfmtags tags",
    "language lang languagecode languagedetect lingua idioma langue sprache",
    "explicit isexplicit explicitlyrics trackexplicit explicitcontent",
    "instrumental isinstrumental",
    "conllu"};

/// "Artist Name(s)" gives "artistnames".
std::string simplified(std::string_view name) {
  std::string simple = is_ascii(name) ? ascii_lower(name) : folded(name);
  std::erase_if(simple, [](unsigned char byte) { return byte < 0x80 && std::isalnum(byte) == 0; });
  return simple;
}

Role role_at(std::size_t index) { return static_cast<Role>(index); }

}  // namespace

std::string_view role_name(Role role) { return kRoleNames.at(static_cast<std::size_t>(role)); }

Columns::Columns(std::span<const std::string> choices) {
  for (const std::string& choice : choices) {
    const std::size_t equals = choice.find('=');
    const auto* const role = std::ranges::find(kRoleNames, ascii_lower(trim(choice.substr(0, equals))));
    if (equals == std::string::npos || role == kRoleNames.end()) {
      throw InputError(
          fmt::format("--column cannot be \"{}\"", choice),
          "Write it as lyrics=NAME. The fields are lyrics, id, title, artist, year, genre, language and explicit.");
    }
    chosen_[role_at(role - kRoleNames.begin())] = folded(choice.substr(equals + 1));
  }
  // What the user names as the year or the genre must not lose to another column.
  if (chosen_[Role::year] && !chosen_[Role::released]) chosen_[Role::released] = "";
  if (chosen_[Role::genre] && !chosen_[Role::genres]) chosen_[Role::genres] = "";
}

std::optional<std::size_t> Columns::rank(Role role, std::string_view name) const {
  static const auto usual = [] {
    std::unordered_map<std::string_view, std::pair<Role, std::size_t>> ranks;
    for (std::size_t r = 0; r < kRoles; ++r) {
      for (const std::string_view one : split(kUsualNames.at(r), ' ')) ranks[one] = {role_at(r), ranks.size()};
    }
    return ranks;
  }();
  constexpr std::size_t kLongestName = 200;
  if (name.size() > kLongestName) return std::nullopt;
  const auto is_name = [&](const std::optional<std::string>& choice) {
    return choice && !choice->empty() && *choice == folded(name);
  };
  if (chosen_[role]) return is_name(chosen_[role]) ? std::optional<std::size_t>(0) : std::nullopt;
  const auto found = usual.find(simplified(name));
  if (found == usual.end() || found->second.first != role || std::ranges::any_of(chosen_.values, is_name))
    return std::nullopt;
  return found->second.second;
}

Layout Columns::find(std::span<const std::string> names) const {
  Layout layout;
  for (std::size_t r = 0; r < kRoles; ++r) {
    std::optional<std::size_t> best;
    for (std::size_t column = 0; column < names.size(); ++column) {
      const auto likelihood = rank(role_at(r), names[column]);
      if (!likelihood || (best && *best <= *likelihood)) continue;
      best = likelihood;
      layout[role_at(r)] = column;
    }
  }
  // In WASABI's tables, and wherever a title stands beside it, "name" is the artist's.
  const auto name = std::ranges::find(names, "name", simplified);
  if (const auto column = static_cast<std::size_t>(name - names.begin());
      name != names.end() && !layout[Role::artist] && !chosen_[Role::artist] &&
      std::ranges::find(layout.values, column) == layout.values.end()) {
    layout[Role::artist] = column;
  }
  return layout;
}

std::optional<std::size_t> Columns::find_header(std::span<const std::vector<std::string>> rows) const {
  std::optional<std::size_t> best;
  std::ptrdiff_t best_score = 0;
  for (std::size_t row = 0; row < std::min(rows.size(), kHeaderRows); ++row) {
    const Layout layout = find(rows[row]);
    const auto score = std::ranges::count_if(layout.values, [](const auto& column) { return column.has_value(); });
    if (score <= best_score) continue;
    best = row;
    best_score = score;
  }
  return best;
}

}  // namespace vl
