#include "app/screen/screen.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/strings.hpp"
#include "text/unicode.hpp"

namespace vl {
namespace {

constexpr std::size_t kMostQuoted = 5;
constexpr std::size_t kContextBytes = 60;

/// Where a match stands in its song.
struct Place {
  const Match* match = nullptr;
  Verdict verdict = Verdict::clean;
  std::size_t number = 0;
  std::string_view line;
  std::optional<double> time;

  [[nodiscard]] std::size_t offset() const { return match->found.data() - line.data(); }
  /// In characters, from 0.
  [[nodiscard]] std::size_t start() const { return count_characters(line.substr(0, offset())); }
  [[nodiscard]] std::size_t end() const { return start() + count_characters(match->found); }
};

std::vector<Place> places_of(const ScreenedSong& song, std::span<const Match> matches, const Policy& policy) {
  if (matches.empty()) return {};
  const std::vector<Line> lines = describe_lines(song.lyrics);
  std::vector<Place> places;
  std::size_t line = 0;
  for (const Match& match : matches) {
    while (line + 1 < lines.size() && lines[line + 1].text.data() <= match.found.data()) ++line;
    places.push_back({&match, policy.verdict_for(*match.term), line + 1, lines[line].text, lines[line].time});
  }
  return places;
}

/// The line, or the words around the match where a whole song is one line.
std::string_view surroundings(const Place& place) {
  const std::size_t from =
      place.offset() > kContextBytes ? place.line.rfind(' ', place.offset() - kContextBytes) + 1 : 0;
  return place.line.substr(from,
                           place.line.find(' ', place.offset() + place.match->found.size() + kContextBytes) - from);
}

std::string evidence_of(std::vector<Place> places, const std::string& remark) {
  std::ranges::stable_sort(places, std::greater(),
                           [](const Place& place) { return std::pair(place.verdict, place.match->term->severity); });
  std::vector<std::string> parts;
  if (!remark.empty()) parts.push_back(remark);
  for (const Place& place : std::span(places).first(std::min(kMostQuoted, places.size()))) {
    const Term& term = *place.match->term;
    const auto hundredths = std::lround(100 * std::max(0.0, place.time.value_or(0)));
    const std::string time =
        place.time ? fmt::format(" at {:02}:{:02}.{:02}", hundredths / 6000, hundredths / 100 % 60, hundredths % 100)
                   : "";
    parts.push_back(fmt::format("“{}” ({}, {}) in line {}{}, characters {}-{}: {}", place.match->found, term.category,
                                severity_name(term.severity), place.number, time, place.start() + 1, place.end(),
                                surroundings(place)));
  }
  if (places.size() > kMostQuoted) parts.push_back(fmt::format("and {} more", places.size() - kMostQuoted));
  return join(parts, " | ");
}

void add_matches(const ScreenedSong& song, std::span<const Place> places, Table& table) {
  for (const Place& place : places) {
    const Term& term = *place.match->term;
    table.add_row({song.id, song.title, song.artist, place.number, place.start(), place.end(), place.time,
                   place.match->found, term.category, severity_name(term.severity), verdict_name(place.verdict),
                   place.line});
  }
}

}  // namespace

void describe(Fields& fields, ScreenOptions& options) {
  fields
      .add("study", options.study,
           "Uses its trained model, if it has one, and its decisions. Without inputs, screens its songs.")
      .placeholder("STUDY");
  fields.add("policy", options.policy, "What to block, review, pass, add and allow.").placeholder("FILE.toml");
  fields.add("lexicon_only", options.lexicon_only, "Leaves the study's model out.");
  fields.add("matches", options.matches, "Lists every match with its place, in place of the verdicts.");
  fields
      .add("part", options.part,
           "Screens only this share of the study's songs, for a job array. The parts follow one another.")
      .placeholder("N/OF");
}

const Schema& verdicts_schema() {
  using enum Type;
  static const Schema schema{
      {"id"},
      {"source", text, "The file or, for fetched lyrics, the service."},
      {"title"},
      {"artist"},
      {"verdict", text, "clean, review, explicit or no_lyrics."},
      {"probability", real, "The model's. Without one, a score from the terms' severities, which is not calibrated."},
      {"decided_by", text, "moderator, policy, model, language or spotify."},
      {"evidence", text, "The five gravest matches, each with its category, severity, line, time and span."}};
  return schema;
}

const Schema& matches_schema() {
  using enum Type;
  static const Schema schema{{"id"},
                             {"title"},
                             {"artist"},
                             {"line_number", integer, "From 1, among the sung lines."},
                             {"start", integer, "Characters of the line before the match."},
                             {"end", integer, ""},
                             {"time", real, "Of the line, in seconds."},
                             {"match"},
                             {"category"},
                             {"severity"},
                             {"verdict", text, "What the policy makes of it."},
                             {"line"}};
  return schema;
}

Table Screening::of(std::span<const ScreenedSong> songs) {
  constexpr std::size_t kRun = 32;
  const Schema& schema = list_matches_ ? matches_schema() : verdicts_schema();
  std::vector<Table> runs(divide_up(songs.size(), kRun), Table(schema));
  parallel_runs(songs.size(), kRun, [&](std::size_t begin, std::size_t end) {
    Table& table = runs[begin / kRun];
    for (const ScreenedSong& song : songs.subspan(begin, end - begin)) {
      const Judgement judgement = screener_->judge(song, memory_.local());
      std::vector<Place> places = places_of(song, judgement.matches, screener_->policy());
      if (list_matches_) {
        add_matches(song, places, table);
        continue;
      }
      table.add_row({song.id, song.source, song.title, song.artist, verdict_name(judgement.verdict),
                     judgement.probability, judgement.decided_by, evidence_of(std::move(places), judgement.remark)});
    }
  });
  Table all(schema);
  for (const Table& run : runs) all.append(run, indices(run.rows()));
  return all;
}

Table lexicon_table(const Policy& policy) {
  Table table({{"term"}, {"language"}, {"category"}, {"severity"}, {"verdict"}});
  for (const Term& term : policy.lexicon().terms())
    table.add_row({term.text, term.language, term.category, severity_name(term.severity),
                   verdict_name(policy.verdict_for(term))});
  return table;
}

}  // namespace vl
