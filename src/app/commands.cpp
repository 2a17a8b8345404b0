#include "app/commands.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analyses/song_vectors.hpp"
#include "app/encode_file.hpp"
#include "app/place.hpp"
#include "app/registry.hpp"
#include "app/report/report.hpp"
#include "app/report/share.hpp"
#include "app/runner.hpp"
#include "app/tables.hpp"
#include "app/word_vectors.hpp"
#include "core/strings.hpp"
#include "study/decisions.hpp"
#include "study/import/import.hpp"
#include "table/print.hpp"
#include "text/slurs.hpp"

namespace vl {
namespace {

/// The study that is a command's first operand, with the user's edits applied.
struct OpenStudy : Study {
  OpenStudy(const Arguments& arguments, const Context& context) : OpenStudy(arguments.operands.at(0), context) {}
  OpenStudy(const std::string& path, const Context& context) : Study(path, Mode::open) {
    if (apply_edits(*this, context)) refresh_reports(*this);
  }
};

const std::string& required_output(const Arguments& arguments, std::string_view what) {
  if (arguments.output.empty()) throw InputError("the option -o is missing", fmt::format("Add -o {}.", what));
  return arguments.output;
}

void print_outcome(const Outcome& outcome, const RunOptions& options, const Output& output) {
  if (!outcome.result) {
    output.text(fmt::format("\nSkipped {}: {}\n", outcome.analysis, outcome.reason));
    return;
  }
  output.text(fmt::format("\n{}{}\n", outcome.title, outcome.was_saved ? " (unchanged)" : ""));
  for (const std::string& finding : outcome.result->findings)
    output.text(fmt::format("  - {}\n", options.show_slurs ? finding : mask_slurs(finding)));
}

void write_reports(const Study& study, const Arguments& arguments, const Output& output) {
  if (arguments.share)
    output.text(fmt::format("To share, without lyrics: {}\n", write_share(study, arguments.run).string()));
  output.text(fmt::format("Report: {}\n", write_report(study, arguments.run).string()));
}

void run_analyze(const Arguments& arguments, const Context& context, const Output& output) {
  const std::vector<std::string> only = comma_list(arguments.only);
  for (const std::string& name : only) (void)make_analysis(name);
  Analyses analyses;
  for (const std::string& name : analysis_names()) {
    auto analysis = configured_analysis(name, arguments.run.as_published, arguments.choices);
    if (only.empty() || std::ranges::count(only, name) > 0) analyses.push_back(std::move(analysis));
  }
  if (arguments.operands.empty() && !Study::is_study(arguments.output))
    throw InputError("analyze needs INPUT", "Give files of lyrics, or with -o a study that has songs.");
  Study study(required_output(arguments, "STUDY"), Study::Mode::open_or_create);
  const Analyzed analyzed = analyze(study, arguments.operands, arguments.import, analyses, arguments.run, context);
  output.text(analyzed.corpus.summary() + "\n");
  for (const Outcome& outcome : analyzed.outcomes) print_outcome(outcome, arguments.run, output);
  output.text("\n");
  write_reports(study, arguments, output);
}

void run_import(const Arguments& arguments, const Context& context, const Output& output) {
  Study study(required_output(arguments, "STUDY"), Study::Mode::open_or_create);
  Import import(study, arguments.operands, arguments.import, context);
  const bool changes = import.changes_study();
  import.commit();
  if (changes) refresh_reports(study);
  output.text((changes ? "" : "The study already has these files. ") +
              read_corpus_manifest(study.corpus_folder()).summary() + "\n");
}

void run_embed(const Arguments& arguments, const Context& context, const Output& output) {
  const OpenStudy study(arguments, context);
  const Corpus corpus(study.corpus_folder(), arguments.run.where);
  require_songs(corpus, 1, "embedding", "Import songs with lyrics, or loosen --where.");
  const std::vector<std::string> only = comma_list(arguments.only);
  for (const std::string& name : only) (void)make_analysis(name);
  Encoders encoders(arguments.run.encoder, context);
  for (const std::string& name : analysis_names()) {
    const auto analysis = configured_analysis(name, arguments.run.as_published, arguments.choices);
    if (!only.empty() && std::ranges::count(only, name) == 0) continue;
    const Encoder* encoder = encoders.get(analysis->default_model(corpus, arguments.run.as_published));
    if (encoder == nullptr) continue;
    VectorCache cache(study.cache_folder(), *encoder, context);
    analysis->embed(corpus, cache, context);
    output.text(fmt::format("For {}, embedded {} with {}.\n", name, counted(cache.encoded(), "new text"),
                            cache.encoder().name()));
  }
}

void run_one(const std::string& name, const Arguments& arguments, const Context& context, const Output& output) {
  Analyses analyses;
  analyses.push_back(configured_analysis(name, arguments.run.as_published, arguments.choices));
  OpenStudy study(arguments, context);
  print_outcome(analyze(study, {}, {}, analyses, arguments.run, context).outcomes.front(), arguments.run, output);
  if (exists(report_file(study, arguments.run.run))) write_report(study, arguments.run);
}

void run_place(const Arguments& arguments, const Context& context, const Output& output) {
  const OpenStudy study(arguments, context);
  if (!arguments.report.empty()) check_output(arguments.report, arguments.operands[1]);
  const Table placed =
      place_songs(study, std::span(arguments.operands).subspan(1), arguments.import, arguments.run, context);
  if (!arguments.report.empty())
    write_file(arguments.report, {render_report(study, arguments.run, {.placed = placed})});
  output.table(placed);
}

void run_search(const Arguments& arguments, const Context& context, const Output& output) {
  const OpenStudy study(arguments, context);
  output.table(search_songs(study, join(std::span(arguments.operands).subspan(1), " "), arguments.search, arguments.run,
                            context));
}

void run_table(const Arguments& arguments, const Context& context, const Output& output) {
  const OpenStudy study(arguments, context);
  if (arguments.operands.size() == 1) {
    output.table(list_tables(study, arguments.run.run));
    return;
  }
  const std::vector<std::string> columns = comma_list(arguments.columns);
  scan_table(study, arguments.operands[1], arguments.run, [&](const Table& batch) {
    columns.empty() ? output.table(batch) : output.table(batch.with_columns(columns));
  });
}

void run_report(const Arguments& arguments, const Context& context, const Output& output) {
  const OpenStudy study(arguments, context);
  study.require_run(arguments.run.run);
  write_reports(study, arguments, output);
}

void run_encode(const Arguments& arguments, const Context& context, const Output& output) {
  const std::size_t texts = encode_file(arguments.operands[0], required_output(arguments, "VECTORS.npy"),
                                        arguments.run.encoder, arguments.tokens, context);
  output.text(fmt::format("Wrote {} to {}\n", counted(texts, "row"), arguments.output));
}

void run_screen(const Arguments& arguments, const Context& context, const Output& output) {
  const ScreenOptions& options = arguments.screen;
  std::vector<std::string> inputs = arguments.operands;
  std::string folder = options.study;
  if (folder.empty() && inputs.size() == 1 && Study::is_study(inputs[0])) folder = std::exchange(inputs, {})[0];
  if (inputs.empty() && folder.empty())
    throw InputError("screen needs songs", "Give files of lyrics, or --study STUDY.");
  if (!inputs.empty() && (!arguments.run.where.empty() || !options.part.empty()))
    throw InputError("--where and --part choose among a study's songs", "Leave them out, or import these songs first.");
  for (const std::string& input : inputs.empty() ? std::vector{folder} : inputs) {
    if (!arguments.output.empty()) check_output(arguments.output, input);
  }
  std::optional<OpenStudy> study;
  if (!folder.empty()) study.emplace(folder, context);
  const Screener screener(options.policy, study ? &*study : nullptr, arguments.run.run, options.lexicon_only, context);
  Screening screening(screener, options.matches);
  std::string sheet(kExcelMark);
  TablePrinter printer(Format::csv, [&](std::string_view text) { sheet += text; });
  std::map<std::string, std::size_t> counts;
  const auto on_batch = [&](std::span<const ScreenedSong> songs) {
    const Table table = screening.of(songs);
    arguments.output.empty() ? output.table(table) : printer.print(table);
    for (std::size_t row = 0; row < table.rows(); ++row) ++counts[table["verdict"][row].to_string()];
  };
  if (inputs.empty() && study) read_study_songs(*study, arguments.run.where, options.part, context, on_batch);
  if (!inputs.empty()) read_input_songs(inputs, arguments.import, context, on_batch);
  if (arguments.output.empty()) return;
  printer.finish();
  write_file(arguments.output, {sheet});
  std::vector<std::string> parts;
  for (const auto& [verdict, count] : counts) parts.push_back(with_commas(count) + " " + verdict);
  output.text(fmt::format("Wrote {}: {}\n", arguments.output, parts.empty() ? "no rows" : join(parts, ", ")));
}

void run_decide(const Arguments& arguments, const Context& context, const Output& /*output*/) {
  decide(OpenStudy(arguments, context), arguments.operands[1], arguments.operands[2], arguments.comment);
}

void run_lexicon(const Arguments& arguments, const Context& /*context*/, const Output& output) {
  output.table(lexicon_table(Policy(arguments.screen.policy)));
}

void run_enrich(const Arguments& arguments, const Context& context, const Output& output) {
  OpenStudy study(arguments, context);
  output.text(enrich(study, arguments.enrich, arguments.run.where, context));
}

void run_vectors(const Arguments& arguments, const Context& context, const Output& output) {
  const std::size_t words = export_word_vectors(OpenStudy(arguments, context), arguments.run.run,
                                                arguments.operands.size() > 1 ? arguments.operands[1] : "all",
                                                required_output(arguments, "FILE.txt or FILE.bin"));
  output.text(fmt::format("Wrote {} to {}\n", counted(words, "word"), arguments.output));
}

void describe_format(Fields& fields, Arguments& arguments) {
  fields.add("format", arguments.format, "text is shortened for reading; csv and json are whole.")
      .one_of({"text", "csv", "json"});
}

void describe_import(Fields& fields, Arguments& arguments) {
  fields.add("output", arguments.output, "The study to make or add to.").placeholder("STUDY");
  describe(fields, arguments.import);
}

void describe_only(Fields& fields, Arguments& arguments) {
  fields.add("only", arguments.only, "Keeps to these analyses.").placeholder("NAME,NAME");
}

void describe_report(Fields& fields, Arguments& arguments) {
  fields.add("share", arguments.share,
             "Also writes the folder share: a report, tables and settings without any lyrics.");
}

void describe_screen(Fields& fields, Arguments& arguments) {
  describe_format(fields, arguments);
  fields.add("output", arguments.output, "Writes a CSV file for a spreadsheet, and prints only the counts.")
      .placeholder("FILE.csv");
  describe(fields, arguments.screen);
  describe(fields, arguments.import);
}

void describe_decide(Fields& fields, Arguments& arguments) {
  fields.add("comment", arguments.comment, "Is kept with the decision.");
}

void describe_lexicon(Fields& fields, Arguments& arguments) {
  describe_format(fields, arguments);
  fields.add("policy", arguments.screen.policy, "Shows it as this policy changes it.").placeholder("FILE.toml");
}

void describe_enrich(Fields& fields, Arguments& arguments) { describe(fields, arguments.enrich); }

void describe_vectors(Fields& fields, Arguments& arguments) {
  fields.add("output", arguments.output, "In word2vec's binary format if it ends in .bin, and else in its text format.")
      .placeholder("FILE");
}

void describe_analyze(Fields& fields, Arguments& arguments) {
  describe_import(fields, arguments);
  describe_report(fields, arguments);
  describe_only(fields, arguments);
}

void describe_place(Fields& fields, Arguments& arguments) {
  describe_format(fields, arguments);
  fields.add("report", arguments.report, "Also writes a copy of the report, with these songs starred on the map.")
      .placeholder("FILE.html");
  describe(fields, arguments.import);
}

void describe_search(Fields& fields, Arguments& arguments) {
  describe_format(fields, arguments);
  describe(fields, arguments.search);
}

void describe_table(Fields& fields, Arguments& arguments) {
  describe_format(fields, arguments);
  fields.add("columns", arguments.columns, "Prints only these columns.").placeholder("NAME,NAME");
}

void describe_encode(Fields& fields, Arguments& arguments) {
  fields.add("output", arguments.output, "The float32 array to write.").placeholder("VECTORS.npy");
  fields.add("tokens", arguments.tokens, "Writes token ids instead, one JSON array a line.");
}

}  // namespace

std::vector<Command> all_commands() {
  std::vector<Command> commands{
      {"analyze", "[INPUT...]", "Imports, runs every analysis that the songs support, and writes the report.",
       describe_analyze, run_analyze, analysis_names()},
      {"import",
       "INPUT...",
       "Adds files or folders of songs to a study. - is standard input.",
       describe_import,
       run_import,
       {},
       false},
      {"embed", "STUDY", "Fills the vector cache. Analyses do this themselves when they need to.", describe_only,
       run_embed, analysis_names()}};
  for (const auto& analysis : all_analyses()) {
    const std::string name = analysis->info().name;
    commands.push_back({name, "STUDY", analysis->info().help, no_options, std::bind_front(run_one, name), {name}});
  }
  commands.insert(
      commands.end(),
      {{"place",
        "STUDY INPUT...",
        "Puts new songs into the saved communities and topics, without changing them.",
        describe_place,
        run_place,
        {},
        false},
       {"screen", "[INPUT...]", "Says whether each song is clean, explicit or in need of review, and why.",
        describe_screen, run_screen},
       {"decide",
        "STUDY ID VERDICT",
        "Records a moderator's verdict on a song: clean, explicit or undecided.",
        describe_decide,
        run_decide,
        {},
        false},
       {"lexicon", "", "Prints the terms that screen looks for.", describe_lexicon, run_lexicon, {}, false},
       {"enrich", "STUDY", "Fills in missing genres, explicit flags or lyrics from a web service.", describe_enrich,
        run_enrich},
       {"vectors",
        "STUDY [GROUP]",
        "Exports the word vectors that bias trained for a group, or for all.",
        describe_vectors,
        run_vectors,
        {},
        false},
       {"search", "STUDY QUERY...", "Finds songs and lines by meaning, or by their very words.", describe_search,
        run_search},
       {"table", "STUDY [NAME]", "Prints a table, or lists them.", describe_table, run_table},
       {"report", "STUDY", "Writes the report from the saved results.", describe_report, run_report, {}, false},
       {"encode",
        "TEXTS.jsonl",
        "The bare encoder: one JSON string a line in, one vector a row out. auto is the multilingual model.",
        describe_encode,
        run_encode,
        {},
        false}});
  return commands;
}

}  // namespace vl
