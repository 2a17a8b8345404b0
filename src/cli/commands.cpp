#include "cli/commands.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analyses/song_vectors.hpp"
#include "app/encode_file.hpp"
#include "app/place.hpp"
#include "app/registry.hpp"
#include "app/report/report.hpp"
#include "app/runner.hpp"
#include "app/tables.hpp"
#include "cli/reference.hpp"
#include "cli/terminal.hpp"
#include "core/strings.hpp"
#include "study/import/import.hpp"
#include "table/print.hpp"
#include "text/slurs.hpp"

namespace vl {
namespace {

/// The study that is a command's first operand, with the user's edits applied.
struct OpenStudy : Study {
  OpenStudy(const Arguments& arguments, const Context& context) : Study(arguments.operands.at(0), Mode::open) {
    if (apply_edits(*this, context)) refresh_reports(*this);
  }
};

const std::string& required_output(const Arguments& arguments, std::string_view what) {
  if (arguments.output.empty()) throw InputError("the option -o is missing", fmt::format("Add -o {}.", what));
  return arguments.output;
}

std::vector<std::string> comma_list(std::span<const std::string> values) {
  std::vector<std::string> items;
  for (const std::string& value : values) {
    for (const std::string_view item : split(value, ',')) items.emplace_back(trim(item));
  }
  return items;
}

void print_table(const Table& table, const Arguments& arguments) {
  print_result(printed(table, format_named(arguments.format)));
}

void print_outcome(const Outcome& outcome, const RunOptions& options) {
  if (!outcome.result) {
    print_result(fmt::format("\nSkipped {}: {}\n", outcome.analysis, outcome.reason));
    return;
  }
  print_result(fmt::format("\n{}{}\n", outcome.title, outcome.was_saved ? " (unchanged)" : ""));
  for (const std::string& finding : outcome.result->findings)
    print_result(fmt::format("  - {}\n", options.show_slurs ? finding : mask_slurs(finding)));
}

void run_analyze(const Arguments& arguments, const Context& context) {
  const std::vector<std::string> only = comma_list(arguments.only);
  for (const std::string& name : only) (void)make_analysis(name);
  Analyses analyses;
  for (const std::string& name : analysis_names()) {
    auto analysis = configured_analysis(name, arguments.run.as_published, arguments.choices);
    if (only.empty() || std::ranges::count(only, name) > 0) analyses.push_back(std::move(analysis));
  }
  Study study(required_output(arguments, "STUDY"), Study::Mode::open_or_create);
  const Analyzed analyzed = analyze(study, arguments.operands, arguments.import, analyses, arguments.run, context);
  print_result(analyzed.corpus.summary() + "\n");
  for (const Outcome& outcome : analyzed.outcomes) print_outcome(outcome, arguments.run);
  print_result(fmt::format("\nReport: {}\n", write_report(study, arguments.run).string()));
}

void run_import(const Arguments& arguments, const Context& context) {
  Study study(required_output(arguments, "STUDY"), Study::Mode::open_or_create);
  Import import(study, arguments.operands, arguments.import, context);
  const bool changes = import.changes_study();
  import.commit();
  if (changes) refresh_reports(study);
  print_result((changes ? "" : "The study already has these files. ") +
               read_corpus_manifest(study.corpus_folder()).summary() + "\n");
}

void run_embed(const Arguments& arguments, const Context& context) {
  const OpenStudy study(arguments, context);
  const Corpus corpus(study.corpus_folder(), arguments.run.where);
  Encoders encoders(arguments.run.encoder, context);
  for (const std::string& name : analysis_names()) {
    const auto analysis = configured_analysis(name, arguments.run.as_published, arguments.choices);
    const std::string model = analysis->default_model(corpus, arguments.run.as_published);
    if (model.empty()) continue;
    require_songs(corpus, 1, "embedding", "Import songs with lyrics, or loosen --where.");
    VectorCache cache(study.cache_folder(), encoders.get(model), context);
    analysis->embed(corpus, cache);
    print_result(fmt::format("For {}, embedded {} with {}.\n", name, counted(cache.encoded(), "new text"),
                             cache.encoder().model().display_name()));
  }
}

void run_one(const std::string& name, const Arguments& arguments, const Context& context) {
  Analyses analyses;
  analyses.push_back(configured_analysis(name, arguments.run.as_published, arguments.choices));
  OpenStudy study(arguments, context);
  print_outcome(analyze(study, {}, {}, analyses, arguments.run, context).outcomes.front(), arguments.run);
  if (exists(report_file(study, arguments.run.run))) write_report(study, arguments.run);
}

void run_place(const Arguments& arguments, const Context& context) {
  const OpenStudy study(arguments, context);
  if (!arguments.report.empty()) check_output(arguments.report, arguments.operands[1]);
  const Table placed =
      place_songs(study, std::span(arguments.operands).subspan(1), arguments.import, arguments.run, context);
  if (!arguments.report.empty()) write_file(arguments.report, {render_report(study, arguments.run, placed)});
  print_table(placed, arguments);
}

void run_search(const Arguments& arguments, const Context& context) {
  const OpenStudy study(arguments, context);
  print_table(search_songs(study, join(std::span(arguments.operands).subspan(1), " "), arguments.search, arguments.run,
                           context),
              arguments);
}

void run_table(const Arguments& arguments, const Context& context) {
  const OpenStudy study(arguments, context);
  if (arguments.operands.size() == 1) {
    print_table(list_tables(study, arguments.run.run), arguments);
    return;
  }
  const std::vector<std::string> columns = comma_list(arguments.columns);
  TablePrinter printer(format_named(arguments.format), print_result);
  scan_table(study, arguments.operands[1], arguments.run, [&](const Table& batch) {
    columns.empty() ? printer.print(batch) : printer.print(batch.with_columns(columns));
  });
  printer.finish();
}

void run_report(const Arguments& arguments, const Context& context) {
  const OpenStudy study(arguments, context);
  study.require_run(arguments.run.run);
  print_result(fmt::format("Report: {}\n", write_report(study, arguments.run).string()));
}

void run_encode(const Arguments& arguments, const Context& context) {
  const std::size_t texts = encode_file(arguments.operands[0], required_output(arguments, "VECTORS.npy"),
                                        arguments.run.encoder, arguments.tokens, context);
  print_result(fmt::format("Wrote {} to {}\n", counted(texts, "row"), arguments.output));
}

void no_options(Fields& /*fields*/, Arguments& /*arguments*/) {}

void describe_format(Fields& fields, Arguments& arguments) {
  fields.add("format", arguments.format, "text is shortened for reading; csv and json are whole.")
      .one_of({"text", "csv", "json"});
}

void describe_import(Fields& fields, Arguments& arguments) {
  fields.add("output", arguments.output, "The study to make or add to.").placeholder("STUDY");
  describe(fields, arguments.import);
}

void describe_analyze(Fields& fields, Arguments& arguments) {
  describe_import(fields, arguments);
  fields.add("only", arguments.only, "Runs only these analyses.").placeholder("NAME,NAME");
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
      {"analyze", "INPUT...", "Imports, runs every analysis that the songs support, and writes the report.",
       describe_analyze, run_analyze, analysis_names()},
      {"import",
       "INPUT...",
       "Adds files or folders of songs to a study. - is standard input.",
       describe_import,
       run_import,
       {},
       false},
      {"embed", "STUDY", "Fills the vector cache. Analyses do this themselves when they need to.", no_options,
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
       {"search", "STUDY QUERY...", "Finds songs and lines by meaning, or by their very words.", describe_search,
        run_search},
       {"table", "STUDY [NAME]", "Prints a table, or lists them.", describe_table, run_table},
       {"report", "STUDY", "Writes the report from the saved results.", no_options, run_report, {}, false},
       {"encode",
        "TEXTS.jsonl",
        "The bare encoder: one JSON string a line in, one vector a row out. auto is the multilingual model.",
        describe_encode,
        run_encode,
        {},
        false},
       {"reference",
        "",
        "Prints every command, option and table, as Markdown.",
        no_options,
        [](const Arguments&, const Context&) { print_result(reference()); },
        {},
        false}});
  return commands;
}

}  // namespace vl
