#include "encoder/encoder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/strings.hpp"
#include "encoder/gpu.hpp"
#include "encoder/tokenizer/tokenizer.hpp"
#include "encoder/transformer.hpp"

namespace vl {
namespace {

/// Raise this when a change alters the vectors by more than kinds of CPU do, so that cached ones are not mixed with new
/// ones. Saved results then need a migration, since they name their encoder by its digest.
constexpr std::uint64_t kEngineVersion = 1;

/// Invented lines that calibrate int8. They are fixed, so that a vector never depends on the corpus.
constexpr std::array<std::string_view, 5> kCalibration{
    "I left the porch light on all night, but you never came home.\nOh baby, don't you know we had 99 reasons?\n"
    "[Chorus]\nMoney in my pocket, fire in the street (yeah, yeah)\nLord, carry me over the river before I die",
    "너를 기다리던 그 밤이 아직 생각나", "Shake it, girl! 오늘은 모두 춤을 춰",
    "Il mare canta piano, y mi corazón no duerme", "la la la"};

/// Enough for the last, partial tile to matter little, and few enough to share evenly among threads.
constexpr std::size_t kBatchTokens = 1024;
/// About how many cores a GPU is worth.
constexpr std::size_t kGpuThreads = 500;

TokenBatch tokenize(std::span<const std::string_view> texts, const Model& model, const Tokenizer& tokenizer,
                    std::string_view language = "") {
  TokenBatch batch{.adapter = model.adapter_for(language)};
  for (const std::string_view text : texts) {
    tokenizer.encode(model.prefix + std::string(text), model.max_tokens - (model.is_colbert() ? 1 : 0), batch.ids);
    if (model.is_colbert())
      batch.ids.insert(batch.ids.begin() + static_cast<std::ptrdiff_t>(batch.starts.back() + 1),
                       tokenizer.id_of(model.marker));
    batch.starts.push_back(batch.ids.size());
  }
  return batch;
}

/// Where each batch starts, by a guess at lengths that spares a pass of the tokenizer.
std::vector<std::size_t> batch_starts(std::span<const std::string_view> texts, std::size_t max_tokens,
                                      std::size_t fewest = 2 * kTileRows, std::size_t most = kBatchTokens) {
  const auto guess = [&](std::string_view text) { return std::min(max_tokens, 2 + text.size() / 4); };
  std::size_t left = 0;
  for (const std::string_view text : texts) left += guess(text);
  std::vector<std::size_t> starts{0};
  std::size_t tokens = 0;
  for (std::size_t i = 0; i < texts.size(); ++i) {
    tokens += guess(texts[i]);
    left -= guess(texts[i]);
    // Batches shrink towards the end, so that threads finish together.
    if (tokens >= std::clamp(left / (2 * worker_count()), fewest, most) || i + 1 == texts.size()) {
      starts.push_back(i + 1);
      tokens = 0;
    }
  }
  return starts;
}

void pool(const float* states, std::size_t tokens, const Model& model, std::span<float> vector) {
  std::copy_n(states, vector.size(), vector.begin());
  for (std::size_t t = 1; t < tokens && model.pooling != Pooling::first_token; ++t) {
    const std::span row(states + t * vector.size(), vector.size());
    if (model.pooling == Pooling::maximum) {
      std::ranges::transform(vector, row, vector.begin(), [](float a, float b) { return std::max(a, b); });
    } else {
      add_scaled(vector, row, 1);
    }
  }
  if (model.pooling == Pooling::mean || model.pooling == Pooling::mean_root_length) {
    const auto count = static_cast<float>(tokens);
    for (float& value : vector) value /= model.pooling == Pooling::mean ? count : std::sqrt(count);
  }
}

void finish(std::span<float> vector, const Model& model) {
  if (!std::isfinite(dot(vector, vector))) refuse_model(model.name, "its weights give values that are not numbers");
  if (model.normalize) normalize(vector);
}

/// ColBERT drops the first token of each ASCII punctuation mark encoded alone.
std::set<TokenId> punctuation_ids(const Tokenizer& tokenizer) {
  std::set<TokenId> found;
  for (const char& mark : std::string_view(R"(!"#$%&'()*+,-./:;<=>?@[\]^_`{|}~)")) {
    std::vector<TokenId> ids;
    tokenizer.encode({&mark, 1}, 3, ids);
    if (ids.size() == 3) found.insert(ids[1]);
  }
  return found;
}

/// A wrong driver or kernel must not give wrong vectors quietly.
void check_against_cpu(const Gpu& gpu, const Model& model, const TokenBatch& batch) {
  const Transformer cpu(model, Element::fp32, batch);
  const float* states = cpu.run(batch);
  Matrix found(batch.texts(), model.shape.hidden);
  gpu.run(batch, found.data());
  std::vector<float> expected(found.columns());
  for (std::size_t i = 0; i < batch.texts(); ++i) {
    pool(states + batch.starts[i] * expected.size(), batch.starts[i + 1] - batch.starts[i], model, expected);
    normalize(expected);
    normalize(found.row(i));
    if (!(dot(expected, found.row(i)) >= 0.999F))
      throw Error("the GPU's vectors differ from the CPU's", "Use --device cpu, and please report this.");
  }
}

Element element_named(const std::string& precision) {
  if (precision == "fp32") return Element::fp32;
  return precision == "bf16" ? Element::bf16 : Element::int8;
}

}  // namespace

void describe(Fields& fields, EncoderOptions& options) {
  fields
      .add("model", options.model,
           "The sentence encoder: a Hugging Face name, with @REVISION if wanted, or a folder. auto suits the "
           "language of the songs.")
      .placeholder("NAME|FOLDER");
  fields
      .add("precision", options.precision,
           "The encoder's arithmetic. auto is the fastest: int8, or fp16 with CUDA, which has no other.")
      .one_of({"auto", "fp32", "bf16", "int8", "fp16"});
  fields.add("device", options.device, "Where the encoder runs. auto is cpu, since cuda has not yet been run on a GPU.")
      .one_of({"auto", "cpu", "cuda"});
  fields.add("prefix", options.prefix, "Text put before every input, in place of the model's own default prompt.");
}

std::string prefix_for_similarity(const std::string& model) {
  const std::string name = ascii_lower((Path(model) / "").parent_path().filename().string());
  const bool is_e5 =
      (name.starts_with("e5-") || name.starts_with("multilingual-e5-")) && name.find("instruct") == std::string::npos;
  return is_e5 ? "query: " : "";
}

Encoder::Encoder(EncoderOptions options, const Context& context) : options_(std::move(options)) {
  if (options_.precision == "auto") options_.precision = options_.device == "cuda" ? "fp16" : "int8";
  const bool on_gpu = precision() == "fp16";
  if (options_.device == (on_gpu ? "cpu" : "cuda"))
    throw InputError(fmt::format("--device {} cannot compute in {}", options_.device, precision()),
                     "CUDA has fp16, and the CPU the others.");
  model_ = find_model(options_.model == "auto" ? kMultilingualModel : options_.model, context);
  if (!options_.prefix.empty()) model_.prefix = options_.prefix;
  if (!model_.prefix.empty() && !model_.pools_prefix) refuse_model(model_.name, "its pooling leaves out the prefix");
  tokenizer_ = std::make_unique<Tokenizer>(load_tokenizer(model_));
  if (tokenizer_->count(model_.prefix) > model_.max_tokens / 2) {
    throw InputError("the prefix fills over half of what the model reads", "Give a shorter --prefix.");
  }
  Transformer::check(model_, tokenizer_->size);
  if (!on_gpu || options_.delegate) return;
  gpu_ = std::make_unique<Gpu>(model_);
  check_against_cpu(*gpu_, model_, tokenize(kCalibration, model_, *tokenizer_));
}

Encoder::~Encoder() = default;

std::size_t Encoder::capacity() const { return model_.max_tokens - 2 - tokenizer_->count(model_.prefix); }

std::string Encoder::description() const {
  return fmt::format("{} in {} arithmetic{}", name(), precision(),
                     model_.prefix.empty() ? "" : ", after the prefix \"" + model_.prefix + "\"");
}

std::size_t Encoder::count_tokens(std::string_view text) const { return tokenizer_->count(text); }

std::size_t Encoder::threads() const {
  return options_.delegate ? options_.delegate_threads : worker_count() + (gpu_ ? kGpuThreads : 0);
}

Digest Encoder::digest() const {
  const std::scoped_lock lock(mutex_);
  if (!digest_) digest_ = Hasher().add(kEngineVersion).add(model_.digest().hex()).add(precision()).digest();
  return *digest_;
}

const Transformer& Encoder::transformer() const {
  const std::scoped_lock lock(mutex_);
  if (!transformer_) {
    transformer_ =
        std::make_unique<Transformer>(model_, element_named(precision()), tokenize(kCalibration, model_, *tokenizer_));
  }
  return *transformer_;
}

Matrix Encoder::encode(std::span<const std::string_view> texts, Progress* progress) const {
  if (model_.is_colbert())
    throw InputError(fmt::format("{} gives a vector for each token, and none for a whole text", name()),
                     "Only drift compares those. Name it there, with --models.");
  Matrix vectors(texts.size(), dimensions());
  if (texts.empty()) return vectors;
  if (options_.delegate) {
    vectors = options_.delegate(*this, texts);
    if (progress != nullptr) progress->advance(texts.size());
    return vectors;
  }
  const Transformer* network = gpu_ ? nullptr : &transformer();
  // Every core tokenises while the GPU works, each enough for a few of its batches.
  const std::vector<std::size_t> starts =
      gpu_ ? batch_starts(texts, model_.max_tokens, cuda::kBatchTokens, 8 * cuda::kBatchTokens)
           : batch_starts(texts, model_.max_tokens);
  parallel_for(starts.size() - 1, [&](std::size_t b) {
    const TokenBatch batch = tokenize(texts.subspan(starts[b], starts[b + 1] - starts[b]), model_, *tokenizer_);
    if (gpu_) gpu_->run(batch, &vectors(starts[b], 0));
    const float* states = gpu_ ? nullptr : network->run(batch);
    for (std::size_t i = 0; i < batch.texts(); ++i) {
      if (!gpu_)
        pool(states + batch.starts[i] * dimensions(), batch.starts[i + 1] - batch.starts[i], model_,
             vectors.row(starts[b] + i));
      finish(vectors.row(starts[b] + i), model_);
    }
    if (progress != nullptr) progress->advance(batch.texts());
  });
  return vectors;
}

std::vector<Matrix> Encoder::encode_tokens(std::span<const std::string_view> texts, std::string_view language,
                                           Progress* progress) const {
  if (!model_.is_colbert())
    throw InputError(fmt::format("{} is not a ColBERT model", name()), "It gives one vector for a text; use encode.");
  const std::set<TokenId> skipped = model_.skips_punctuation ? punctuation_ids(*tokenizer_) : std::set<TokenId>();
  const Transformer& network = transformer();
  const std::vector<std::size_t> starts = batch_starts(texts, model_.max_tokens);
  std::vector<Matrix> all(texts.size());
  parallel_for(starts.size() - 1, [&](std::size_t b) {
    const TokenBatch batch =
        tokenize(texts.subspan(starts[b], starts[b + 1] - starts[b]), model_, *tokenizer_, language);
    const Matrix vectors = network.project(network.run(batch), batch.ids.size());
    for (std::size_t i = 0; i < batch.texts(); ++i) {
      std::vector<std::int32_t> kept;
      for (std::size_t token = batch.starts[i]; token < batch.starts[i + 1]; ++token) {
        if (!skipped.contains(batch.ids[token])) kept.push_back(static_cast<std::int32_t>(token));
      }
      all[starts[b] + i] = rows_at(vectors, kept);
    }
    if (progress != nullptr) progress->advance(batch.texts());
  });
  return all;
}

}  // namespace vl
