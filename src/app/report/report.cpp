#include "app/report/report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/interface.hpp"
#include "app/registry.hpp"
#include "core/strings.hpp"
#include "table/parquet.hpp"
#include "table/print.hpp"
#include "text/slurs.hpp"

namespace vl {
namespace embedded {
extern const std::string_view plotly_js, dom_js, tables_js, figures_js, map_js, report_js, report_css;
}  // namespace embedded

namespace {

// These keep the file small enough to send. A large corpus's maps take much of the room.
constexpr std::size_t kMostRows = 20000;
constexpr std::size_t kMostRowsOfLargeCorpus = 3000;

std::string html(std::string_view text) {
  return replace_all(replace_all(replace_all(replace_all(text, "&", "&amp;"), "<", "&lt;"), ">", "&gt;"), "\"",
                     "&quot;");
}

/// JSON has < only inside strings, where an escape keeps it from closing the element.
std::string data_block(std::string_view json) {
  return fmt::format("<script type=\"application/json\">{}</script>", replace_all(json, "<", "\\u003c"));
}

std::string each_as(std::string_view tag, std::span<const std::string> texts) {
  std::string out;
  for (const std::string& text : texts) out += fmt::format("<{0}>{1}</{0}>\n", tag, html(text));
  return out;
}

std::string table_block(const TableSpec& spec, const Table& table, bool open, std::size_t most_rows = kMostRows) {
  if (table.rows() == 0) return "";
  return fmt::format(
      "<details class=\"table\" data-name=\"{}\"{}>{}</details>\n", spec.name, open ? " open" : "",
      data_block(table_json(spec, table.with_rows(indices(std::min(table.rows(), most_rows))), table.rows())));
}

std::string settings_table(const std::map<std::string, std::string>& settings, const std::string& prefix = "") {
  std::string rows;
  for (const auto& [name, value] : settings) {
    // The source can be a path on the author's machine.
    if (!value.empty() && name != "source")
      rows += fmt::format("<div><dt>{}{}</dt><dd>{}</dd></div>", prefix, name, html(value));
  }
  return rows;
}

struct Parts {
  std::string contents;
  std::string findings;
  std::string placed;
  std::string sections;
  std::string descriptions;
  std::string methods;
  bool may_quote = true;
  std::vector<std::string> quoting;
};

void add_result(Analysis& analysis, const SavedResult& saved, const std::string& more_tables, Parts& parts) {
  const AnalysisInfo& info = analysis.info();
  const ResultManifest& manifest = saved.manifest();
  const std::string& where = manifest.options.at("where");
  std::string badges = where.empty() ? "" : fmt::format(" <span class=\"badge\">{}</span>", html(where));
  const bool published = manifest.options.at("as_published") == "true";
  if (!info.is_descriptive)
    badges += fmt::format(" <span class=\"badge\">{}</span>", published ? "as published" : "verselens defaults");
  parts.findings += fmt::format("<h3><a href=\"#{}\">{}</a>{}</h3>\n<ul>{}</ul>\n", info.name, html(info.title), badges,
                                each_as("li", manifest.findings));
  parts.contents += fmt::format("<a href=\"#{}\">{}</a>", info.name, html(info.title));

  std::string section =
      fmt::format("<section id=\"{}\"><h2>{}</h2>\n<div class=\"figures\">", info.name, html(info.title));
  for (const Figure& figure : saved.figures()) {
    section += fmt::format("<figure data-name=\"{}.{}\"><h3>{}</h3>{}<figcaption>{}</figcaption></figure>\n", info.name,
                           html(figure.name), html(figure.title), data_block(figure.plot), html(figure.caption));
  }
  section += "</div>\n";
  for (const TableSpec& spec : info.tables) {
    if (!spec.in_report || std::ranges::count(manifest.tables, spec.name) == 0 ||
        (spec.quotes_lyrics && !parts.may_quote))
      continue;
    section += table_block(spec, saved.table(spec.name), &spec == info.tables.data(),
                           manifest.songs > kMostRows ? kMostRowsOfLargeCorpus : kMostRows);
    if (spec.quotes_lyrics) parts.quoting.push_back(spec.name);
  }
  (info.is_descriptive ? parts.descriptions : parts.sections) += section + more_tables + "</section>\n";
  parts.methods += fmt::format("<h3>{}{}</h3>\n{}<dl class=\"settings\">{}{}</dl>\n", html(info.title), badges,
                               each_as("p", manifest.methods), settings_table(public_options(analysis, manifest)),
                               settings_table(manifest.model, "model "));
}

/// The notes, counted by kind. They are too many to list, and name the author's folders.
std::string import_summary(const Study& study) {
  const Table notes = read_parquet(study.corpus_folder() / "import.notes.parquet",
                                   [](const std::string& name) { return name == "action" || name == "reason"; });
  std::map<std::pair<std::string_view, std::string>, std::size_t> counts;
  for (std::size_t row = 0; row < notes.rows(); ++row) {
    std::string_view reason = notes.columns()[1][row].text();
    if (reason.starts_with("line ")) reason.remove_prefix(reason.find(": ") + 2);
    if (reason.starts_with('"')) reason = "a value could not be read";
    if (reason.find('/') != std::string_view::npos) reason = "the file could not be read";
    ++counts[{notes.columns()[0][row].text(), std::string(reason)}];
  }
  Table table({{"action"}, {"reason"}, {"rows", Type::integer}});
  for (const auto& [kind, count] : counts) table.add_row({kind.first, kind.second, count});
  return table_block({.name = "import.summary", .help = "What the import merged, altered or set aside."}, table, true);
}

std::string inputs_sentence(const CorpusManifest& corpus) {
  constexpr std::size_t kMostNamed = 8;
  std::vector<std::string> names;
  for (const auto& input : std::span(corpus.inputs).first(std::min(kMostNamed, corpus.inputs.size()))) {
    const Path path = (Path(input.name) / "").lexically_normal().parent_path();
    names.push_back(fmt::format("{} ({}digest {})", path.filename().string(),
                                input.files > 1 ? counted(input.files, "file") + ", " : "",
                                input.digest.substr(0, 12)));
  }
  if (corpus.inputs.size() > kMostNamed) names.push_back(counted(corpus.inputs.size() - kMostNamed, "other"));
  return fmt::format("The analyses were made with verselens {}, from {}. {}", VERSELENS_VERSION, join(names, ", "),
                     corpus.summary());
}

}  // namespace

std::string render_report(const Study& study, const RunOptions& options, const ReportContents& contents) {
  const std::string& run = options.run;
  const auto held = study.lock();
  const CorpusManifest corpus = read_corpus_manifest(study.corpus_folder());
  Parts parts{
      .placed = table_block({.name = "placed", .help = "New songs, starred on the map."}, contents.placed, true),
      .may_quote = contents.quotes_lyrics};
  for (const auto& analysis : all_analyses()) {
    const AnalysisInfo& info = analysis->info();
    const auto saved = SavedResult::find(study.result_folder(run, info.name));
    if (saved && saved->manifest().corpus == corpus.digest) {
      add_result(*analysis, *saved, info.is_descriptive ? import_summary(study) : "", parts);
    } else if (saved) {
      parts.findings += fmt::format(
          "<h3>{}</h3><p class=\"outdated\">Left out, since the songs have changed. Run <code>verselens {}</code> "
          "again.</p>\n",
          html(info.title), info.name);
    }
  }
  for (std::string* part : {&parts.findings, &parts.sections, &parts.descriptions, &parts.placed, &parts.methods}) {
    if (!options.show_slurs) *part = mask_slurs(std::move(*part));
  }
  if (parts.findings.empty()) parts.findings = "<p>No analysis has been run yet.</p>";
  const std::string folder = std::filesystem::canonical(study.folder()).filename().string();
  return fmt::format(
      R"(<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; style-src 'unsafe-inline'; img-src data: blob:">
<title>{title}: a verselens report</title><style>{css}</style></head>
<body><header><p class="kicker">A verselens report</p><h1>{title}</h1><p>{summary}</p><p class="note">{rights}</p></header>
<nav><a href="#findings">Findings</a>{contents}<a href="#methods">Methods</a></nav>
<main><section id="findings"><h2>Findings</h2>
{findings}</section>
<section id="placed">{placed}</section>
{sections}{descriptions}<section id="methods"><h2>Methods</h2><p>{inputs}</p>
{methods}</section></main>
<script>{plotly}</script>
<script>{viewer}{page}</script></body></html>
)",
      fmt::arg("title", html(run.empty() ? folder : folder + ", " + run)), fmt::arg("css", embedded::report_css),
      fmt::arg("rights", parts.quoting.empty() ? "This report holds titles, artists and single words, but no lyrics."
                                               : fmt::format("This report quotes lyrics (in {}). For one that does "
                                                             "not, run <code>verselens report --share</code>.",
                                                             join(parts.quoting, ", "))),
      fmt::arg("summary", html(corpus.summary())), fmt::arg("contents", parts.contents),
      fmt::arg("findings", parts.findings), fmt::arg("placed", parts.placed), fmt::arg("sections", parts.sections),
      fmt::arg("descriptions", parts.descriptions),
      fmt::arg("inputs",
               html(inputs_sentence(corpus)) + (options.show_slurs ? "" : " Slurs are masked throughout this report.")),
      fmt::arg("methods", parts.methods), fmt::arg("plotly", embedded::plotly_js), fmt::arg("viewer", viewer_script()),
      fmt::arg("page", embedded::report_js));
}

std::string viewer_script() {
  return fmt::format("{}{}{}{}", embedded::dom_js, embedded::tables_js, embedded::map_js, embedded::figures_js);
}

Path report_file(const Study& study, const std::string& run) { return study.run_folder(run) / "report.html"; }

Path write_report(const Study& study, const RunOptions& options) {
  Path file = report_file(study, options.run);
  write_file(file, {render_report(study, options)});
  return file;
}

void refresh_reports(const Study& study) {
  for (const std::string& run : study.runs()) {
    if (exists(report_file(study, run))) write_report(study, {.run = run});
  }
}

}  // namespace vl
