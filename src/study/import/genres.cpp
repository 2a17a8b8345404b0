#include "study/import/genres.hpp"

#include <algorithm>
#include <array>

#include "core/strings.hpp"
#include "study/import/cells.hpp"
#include "study/import/edited_table.hpp"
#include "table/print.hpp"
#include "text/unicode.hpp"

namespace vl {
namespace {

struct Family {
  std::string_view name;
  /// Other spellings of the name, and words that end the names of finer genres.
  std::string_view spellings;
  std::string_view kinds;
};

constexpr std::array<Family, 20> kFamilies{{
    {"rap", "hip hop,hiphop,hip hop/rap,rap/hip hop,랩/힙합", "trap,drill,grime,g funk,crunk"},
    {"r&b", "rnb,rb,r & b,r'n'b,r n b,r and b,rhythm and blues,r&b/soul",
     "urban contemporary,new jack swing,quiet storm"},
    {"pop", "", "boy band,girl group,synthpop,electropop,europop,kpop,adult standards"},
    {"rock", "록/메탈", "rock and roll,rock n roll,rock & roll,rockabilly,grunge,new wave,alternative"},
    {"metal", "", "metalcore"},
    {"punk", "", "emo,hardcore"},
    {"country", "", "bluegrass,nashville sound,honky tonk"},
    {"soul", "", "motown,funk"},
    {"electronic", "electronica,일렉트로니카", "edm,house,techno,trance,dubstep,electro"},
    {"dance", "댄스", "disco,eurodance"},
    {"folk", "포크/블루스", "singer songwriter,americana"},
    {"blues", "", ""},
    {"jazz", "재즈", "swing,big band"},
    {"reggae", "", "dancehall,ska"},
    {"latin", "latino", "reggaeton,salsa,bachata"},
    {"gospel", "", "ccm,worship,christian"},
    {"ballad", "발라드", ""},
    {"trot", "성인가요/트로트", ""},
    {"soundtrack", "ost", "국내드라마,국내영화,국외영화"},
    {"indie", "인디음악", ""},
}};

std::string spaced(const std::string& name) { return replace_all(replace_all(name, "-", " "), "_", " "); }

/// In "pop rap" and "dance pop" it is the last word that names the family.
std::string usual_family(const std::string& name) {
  const std::string words = " " + spaced(name);
  for (const Family& family : kFamilies) {
    for (const std::string_view list : {family.name, family.spellings, family.kinds}) {
      for (const std::string_view ending : split(list, ',')) {
        if (!ending.empty() && words.ends_with(" " + std::string(ending))) return std::string(family.name);
      }
    }
  }
  return name;
}

}  // namespace

bool is_known_genre(const std::string& name) {
  return std::ranges::count(kFamilies, usual_family(name), &Family::name) > 0;
}

std::string usual_spelling(const std::string& name) {
  const std::string words = "," + spaced(name) + ",";
  const auto* const family = std::ranges::find_if(kFamilies, [&](const Family& one) {
    return ("," + std::string(one.spellings) + ",").find(words) != std::string::npos;
  });
  return family == kFamilies.end() ? name : std::string(family->name);
}

std::vector<std::string> genre_names(std::string_view cell) {
  std::string text(cell);
  std::ranges::replace_if(text, [](char byte) { return byte == ',' || byte == '|' || byte == '\n'; }, ';');
  std::vector<std::string> names;
  for (std::string_view part : split(text, ';')) {
    constexpr std::string_view kWrapping = "[]{}'\" ";
    part.remove_prefix(std::min(part.size(), part.find_first_not_of(kWrapping)));
    std::string name = folded(part.substr(0, part.find_last_not_of(kWrapping) + 1));
    if (!is_unknown(name) && std::ranges::find(names, name) == names.end()) names.push_back(std::move(name));
  }
  return names;
}

GenreMap::GenreMap(const Path& path) {
  for (auto& row : read_edited_table(path, {"spelling", "genre"})) {
    // The apostrophe that guards a formula is not part of the name.
    for (const std::string& name : genre_names(row["spelling"])) coarse_[name] = join(genre_names(row["genre"]), ", ");
  }
}

void GenreMap::learn(const std::string& name) {
  if (!coarse_.contains(name)) coarse_[name] = usual_family(name);
}

std::string GenreMap::commonest(std::span<const std::string> names) const {
  std::vector<std::string> votes;
  std::string fallback;
  for (const std::string& name : names) {
    const std::string& coarse = coarse_.at(name);
    if (coarse.empty()) continue;
    const bool counts = coarse != name || std::ranges::find(kFamilies, coarse, &Family::name) != kFamilies.end();
    if (counts) votes.push_back(coarse);
    if (fallback.empty()) fallback = coarse;
  }
  return votes.empty()
             ? fallback
             : *std::ranges::max_element(votes, {}, [&](const auto& vote) { return std::ranges::count(votes, vote); });
}

std::string GenreMap::csv() const {
  Table table({{"spelling"}, {"genre"}});
  for (const auto& [name, coarse] : coarse_) table.add_row({name, coarse});
  return "\xEF\xBB\xBF" + printed(table, Format::csv);  // Excel needs the mark to read UTF-8.
}

}  // namespace vl
