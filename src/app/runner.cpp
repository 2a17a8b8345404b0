#include "app/runner.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/report/report.hpp"
#include "core/error.hpp"
#include "core/strings.hpp"
#include "study/import/import.hpp"

namespace vl {
namespace {

struct Job {
  Analysis* analysis = nullptr;
  const Encoder* encoder = nullptr;
  std::vector<const Encoder*> named_encoders;
  std::string skipped;
  ResultManifest manifest;
};

/// Throws the first refusal unless some analysis that answers a question can run.
std::vector<Job> plan(const Analyses& analyses, const Corpus& corpus) {
  const bool only_describes =
      std::ranges::all_of(analyses, [](const auto& analysis) { return analysis->info().is_descriptive; });
  std::vector<Job> jobs;
  std::exception_ptr refusal;
  bool any_runs = false;
  for (const auto& analysis : analyses) {
    Job& job = jobs.emplace_back(Job{.analysis = analysis.get()});
    const bool counts = only_describes || !analysis->info().is_descriptive;
    try {
      analysis->check(corpus);
      any_runs = any_runs || counts;
    } catch (const InputError& error) {
      job.skipped = fmt::format("{}. {}", error.what(), error.remedy());
      if (counts && !refusal) refusal = std::current_exception();
    }
  }
  if (!any_runs && refusal) std::rethrow_exception(refusal);
  return jobs;
}

ResultManifest describe_job(const Job& job, const Corpus& corpus, const RunOptions& options) {
  const AnalysisInfo& info = job.analysis->info();
  ResultManifest manifest{.analysis = info.name,
                          .version = info.version,
                          .verselens = VERSELENS_VERSION,
                          .corpus = corpus.manifest().digest,
                          .songs = corpus.size(),
                          .options = job.analysis->fields().values()};
  manifest.options["seed"] = std::to_string(options.seed);
  manifest.options["where"] = join(options.where, " and ");
  manifest.options["as_published"] = fmt::to_string(options.as_published);
  if (job.encoder != nullptr) {
    const Model& model = job.encoder->model();
    manifest.model = {{"name", model.display_name()}, {"source", model.pinned_name()},
                      {"revision", model.revision},   {"precision", job.encoder->precision()},
                      {"prefix", model.prefix},       {"digest", job.encoder->digest().hex()}};
  }
  Hasher key = Hasher().add(manifest.verselens).add(info.version).add(manifest.corpus);
  for (const Path& file : job.analysis->input_files())
    key.add(manifest.inputs.emplace_back(digest_of(MappedFile(file).bytes()).hex()));
  for (const Encoder* encoder : job.named_encoders) key.add(manifest.inputs.emplace_back(encoder->digest().hex()));
  for (const auto* settings : {&manifest.options, &manifest.model}) {
    for (const auto& [name, value] : *settings) key.add(name).add(value);
  }
  manifest.key = key.digest().hex();
  return manifest;
}

/// A damaged result is simply made again.
std::optional<SavedResult> whole_result(const Path& folder) {
  try {
    auto saved = SavedResult::find(folder);
    return saved && saved->is_whole() ? saved : std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

Outcome run_job(const Job& job, const Study& study, const Corpus& corpus, const RunOptions& options,
                const Context& context) {
  Outcome outcome{.analysis = job.analysis->info().name, .title = job.analysis->info().title, .reason = job.skipped};
  if (!job.skipped.empty()) return outcome;
  ResultManifest manifest = job.manifest;
  std::optional<SavedResult> basis;
  if (const std::string earlier = job.analysis->builds_on(); !earlier.empty()) {
    const auto held = study.lock();
    basis = whole_result(study.result_folder(options.run, earlier));
    if (basis && basis->manifest().corpus != manifest.corpus) basis.reset();
    if (basis) {
      Hasher key = Hasher().add(manifest.key);
      for (const std::string& name : basis->manifest().tables) key.add(MappedFile(basis->table_file(name)).bytes());
      manifest.key = key.digest().hex();
    }
  }
  const Path folder = study.result_folder(options.run, outcome.analysis);
  auto saved = whole_result(folder);
  outcome.was_saved = saved && saved->manifest().key == manifest.key;
  if (!saved || !outcome.was_saved) {
    std::optional<VectorCache> cache;
    if (job.encoder != nullptr) cache.emplace(study.cache_folder(), *job.encoder, context);
    const Result result = job.analysis->run({.corpus = corpus,
                                             .vectors = cache ? &*cache : nullptr,
                                             .context = context,
                                             .manifest = manifest,
                                             .previous = saved ? &*saved : nullptr,
                                             .basis = basis ? &*basis : nullptr,
                                             .named_encoders = job.named_encoders,
                                             .cache_folder = study.cache_folder()});
    saved = SavedResult::save(study, folder, manifest, result);
  }
  outcome.result = saved->manifest();
  return outcome;
}

}  // namespace

const Encoder* Encoders::get(const std::string& fallback) {
  const std::string& model = options_.model == "auto" ? fallback : options_.model;
  return fallback.empty() || model == kOnlyIfNamed ? nullptr : &named(model);
}

const Encoder& Encoders::named(const std::string& model) {
  EncoderOptions chosen = options_;
  chosen.model = model;
  if (chosen.prefix.empty()) chosen.prefix = prefix_for_similarity(model);
  auto& encoder = loaded_[chosen.model];
  if (!encoder) encoder = std::make_unique<Encoder>(chosen, *context_);
  return *encoder;
}

Analyzed analyze(Study& study, std::span<const std::string> inputs, const ImportOptions& import_options,
                 const Analyses& analyses, const RunOptions& options, const Context& context) {
  (void)study.run_folder(options.run);
  std::optional<Import> import(std::in_place, study, inputs, import_options, context);
  if (const auto& refusal = import->lacks_lyrics()) throw InputError(*refusal);
  const Corpus corpus(import->folder(), options.where);
  std::vector<Job> jobs = plan(analyses, corpus);
  Encoders encoders(options.encoder, context);
  for (Job& job : jobs) {
    if (!job.skipped.empty()) continue;
    job.encoder = encoders.get(job.analysis->default_model(corpus, options.as_published));
    for (const std::string& name : job.analysis->named_models()) job.named_encoders.push_back(&encoders.named(name));
    job.manifest = describe_job(job, corpus, options);
  }
  const bool changes = import->changes_study();
  import->commit();
  import.reset();
  if (changes) refresh_reports(study);

  Analyzed analyzed{.corpus = corpus.manifest()};
  for (const Job& job : jobs) analyzed.outcomes.push_back(run_job(job, study, corpus, options, context));
  return analyzed;
}

std::optional<SavedResult> current_result(const Study& study, const std::string& run, const std::string& analysis) {
  auto saved = SavedResult::find(study.result_folder(run, analysis));
  if (saved && saved->manifest().corpus != read_corpus_manifest(study.corpus_folder()).digest) {
    throw InputError(fmt::format("the {} result is outdated, since the songs have changed", analysis),
                     fmt::format("Make it again with: verselens {} {}{}", analysis, study.folder().string(),
                                 run.empty() ? "" : " --run " + run));
  }
  return saved;
}

std::unique_ptr<Encoder> encoder_of(const ResultManifest& result, const EncoderOptions& named, const Context& context) {
  const auto& model = result.model;
  auto encoder = std::make_unique<Encoder>(
      EncoderOptions{.model = named.model == "auto" ? model.at("source") : named.model,
                     .precision = named.precision == "auto" ? model.at("precision") : named.precision,
                     .device = named.device,
                     .prefix = model.at("prefix")},
      context);
  if (encoder->digest().hex() != model.at("digest")) {
    throw InputError(fmt::format("the {} result was made with {} in {}, and this encoder gives other vectors",
                                 result.analysis, model.at("name"), model.at("precision")),
                     fmt::format("Leave out --model and --precision, or run {} again.", result.analysis));
  }
  return encoder;
}

}  // namespace vl
