#include "encoder/encoder.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "encoder/tokenizer/tokenizer.hpp"
#include "encoder/transformer.hpp"

namespace vl {
namespace {

/// Raise this when a change alters the vectors, so that cached ones are not mixed with new ones.
constexpr std::uint64_t kEngineVersion = 1;

/// Invented lines that calibrate int8. They are fixed, so that a vector never depends on the corpus.
constexpr std::array<std::string_view, 5> kCalibration{
    "I left the porch light on all night, but you never came home.\nOh baby, don't you know we had 99 reasons?\n"
    "[Chorus]\nMoney in my pocket, fire in the street (yeah, yeah)\nLord, carry me over the river before I die",
    "너를 기다리던 그 밤이 아직 생각나", "Shake it, girl! 오늘은 모두 춤을 춰",
    "Il mare canta piano, y mi corazón no duerme", "la la la"};

/// Enough for the last, partial tile to matter little, and few enough to share evenly among threads.
constexpr std::size_t kBatchTokens = 1024;

TokenBatch tokenize(std::span<const std::string_view> texts, const Model& model, const Tokenizer& tokenizer) {
  TokenBatch batch;
  for (const std::string_view text : texts) {
    tokenizer.encode(model.prefix + std::string(text), model.max_tokens, batch.ids);
    batch.starts.push_back(batch.ids.size());
  }
  return batch;
}

/// Where each batch starts, by a guess at lengths that spares a pass of the tokenizer.
std::vector<std::size_t> batch_starts(std::span<const std::string_view> texts, std::size_t max_tokens) {
  const auto guess = [&](std::string_view text) { return std::min(max_tokens, 2 + text.size() / 4); };
  std::size_t left = 0;
  for (const std::string_view text : texts) left += guess(text);
  std::vector<std::size_t> starts{0};
  std::size_t tokens = 0;
  for (std::size_t i = 0; i < texts.size(); ++i) {
    tokens += guess(texts[i]);
    left -= guess(texts[i]);
    // Batches shrink towards the end, so that threads finish together.
    if (tokens >= std::clamp(left / (2 * worker_count()), 2 * kTileRows, kBatchTokens) || i + 1 == texts.size()) {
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
  if (!std::isfinite(dot(vector, vector))) refuse_model(model.name, "its weights give values that are not numbers");
  if (model.normalize) normalize(vector);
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
  fields.add("precision", options.precision, "The encoder's arithmetic. auto is int8, the fastest.")
      .one_of({"auto", "fp32", "bf16", "int8"});
  fields.add("device", options.device, "Where the encoder runs. This version has no CUDA encoder, so auto is cpu.")
      .one_of({"auto", "cpu", "cuda"});
  fields.add("prefix", options.prefix, "Text put before every input, in place of the model's own default prompt.");
}

Encoder::Encoder(const EncoderOptions& options, const Context& context)
    : precision_(options.precision == "auto" ? "int8" : options.precision) {
  if (options.device == "cuda") throw InputError("this version has no CUDA encoder", "Use --device cpu.");
  model_ = find_model(options.model == "auto" ? kMultilingualModel : options.model, context);
  if (!options.prefix.empty()) model_.prefix = options.prefix;
  if (!model_.prefix.empty() && !model_.pools_prefix) refuse_model(model_.name, "its pooling leaves out the prefix");
  tokenizer_ = std::make_unique<Tokenizer>(load_tokenizer(model_));
  if (tokenizer_->count(model_.prefix) > model_.max_tokens / 2) {
    throw InputError("the prefix fills over half of what the model reads", "Give a shorter --prefix.");
  }
  Transformer::check(model_, tokenizer_->size);
}

Encoder::~Encoder() = default;

std::size_t Encoder::capacity() const { return model_.max_tokens - 2 - tokenizer_->count(model_.prefix); }

Digest Encoder::digest() const {
  const std::scoped_lock lock(mutex_);
  if (!digest_) digest_ = Hasher().add(kEngineVersion).add(model_.digest().hex()).add(precision_).digest();
  return *digest_;
}

const Transformer& Encoder::transformer() const {
  const std::scoped_lock lock(mutex_);
  if (!transformer_) {
    transformer_ =
        std::make_unique<Transformer>(model_, element_named(precision_), tokenize(kCalibration, model_, *tokenizer_));
  }
  return *transformer_;
}

Matrix Encoder::encode(std::span<const std::string_view> texts, Progress* progress) const {
  Matrix vectors(texts.size(), dimensions());
  if (texts.empty()) return vectors;
  const Transformer& network = transformer();
  const std::vector<std::size_t> starts = batch_starts(texts, model_.max_tokens);
  parallel_for(starts.size() - 1, [&](std::size_t b) {
    const TokenBatch batch = tokenize(texts.subspan(starts[b], starts[b + 1] - starts[b]), model_, *tokenizer_);
    const float* states = network.run(batch);
    for (std::size_t i = 0; i < batch.texts(); ++i) {
      pool(states + batch.starts[i] * dimensions(), batch.starts[i + 1] - batch.starts[i], model_,
           vectors.row(starts[b] + i));
    }
    if (progress != nullptr) progress->advance(batch.texts());
  });
  return vectors;
}

}  // namespace vl
