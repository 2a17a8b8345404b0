#include "encoder/model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>

#include "core/error.hpp"
#include "net/hub.hpp"

namespace vl {
namespace {

using nlohmann::json;

/// The files of a folder or of a hub repository.
class ModelFiles {
 public:
  ModelFiles(const std::string& name, const Context& context) {
    if (std::filesystem::is_directory(name)) {
      name_ = std::filesystem::canonical(name).string();
    } else if (HubRepository::is_valid_name(name)) {
      // sentence-transformers' own models are known by their short names.
      name_ =
          hub_.emplace(name.find('/') == std::string::npos ? "sentence-transformers/" + name : name, context).name();
    } else {
      throw InputError(fmt::format("there is no model folder {}", name),
                       "Give --model a folder, or a hub name such as sentence-transformers/all-MiniLM-L6-v2.");
    }
  }

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::string revision() const { return hub_ ? hub_->commit() : ""; }

  [[nodiscard]] std::optional<Path> find(const Path& file) const {
    if (hub_) return hub_->file(file.string());
    return exists(name_ / file) ? std::optional(name_ / file) : std::nullopt;
  }

  [[nodiscard]] Path require(const Path& file) const {
    auto path = find(file);
    if (!path) refuse_model(name_, "it has no " + file.string());
    return *path;
  }

  /// An empty object when the file is absent. Null members are dropped, since they mean "not set".
  [[nodiscard]] json read(const Path& file) const {
    const auto path = find(file);
    json content = path ? json::parse(read_file(*path)) : json::object();
    if (content.is_object())
      std::erase_if(content.get_ref<json::object_t&>(), [](auto& m) { return m.second.is_null(); });
    return content;
  }

 private:
  std::string name_;
  std::optional<HubRepository> hub_;
};

ModelShape read_shape(const std::string& name, const json& config) {
  const std::string type = config.value("model_type", "unknown");
  if (type != "bert" && type != "xlm-roberta" && type != "xmod")
    refuse_model(name, fmt::format("its architecture is \"{}\"", type));
  const json expected = {{"hidden_act", "gelu"},
                         {"position_embedding_type", "absolute"},
                         {"is_decoder", false},
                         {"pre_norm", false},
                         {"ln_before_adapter", true},
                         {"adapter_layer_norm", false},
                         {"adapter_reuse_layer_norm", true},
                         {"auto_map", json::object()},
                         {"quantization_config", json::object()}};
  for (const auto& [key, value] : expected.items()) {
    if (config.value(key, value) != value) refuse_model(name, fmt::format("its {} is {}", key, config[key].dump()));
  }
  ModelShape shape{.layers = config.at("num_hidden_layers"),
                   .heads = config.at("num_attention_heads"),
                   .hidden = config.at("hidden_size"),
                   .feed_forward = config.at("intermediate_size"),
                   .padding_id = type == "bert" ? -1 : config.value("pad_token_id", 1),
                   .layer_norm_epsilon = config.value("layer_norm_eps", 1e-12F)};
  if (type == "xmod") shape.bottleneck = shape.hidden / std::max(1U, config.value("adapter_reduction_factor", 2U));
  if (shape.bottleneck % 16 != 0 || shape.heads == 0 || shape.hidden == 0 || shape.hidden % shape.heads != 0 ||
      shape.hidden % 64 != 0 || shape.feed_forward % 64 != 0) {
    refuse_model(name, fmt::format("its widths ({} and {}) are not multiples of 64 and of its {} heads", shape.hidden,
                                   shape.feed_forward, shape.heads));
  }
  return shape;
}

void read_pooling(const json& config, Model& model) {
  static const std::map<std::string, Pooling> known{{"mean", Pooling::mean},
                                                    {"cls", Pooling::first_token},
                                                    {"max", Pooling::maximum},
                                                    {"mean_sqrt_len", Pooling::mean_root_length}};
  // Older files have a flag per mode, such as pooling_mode_cls_token.
  constexpr std::string_view kFlag = "pooling_mode_";
  json modes = config.value("pooling_mode", json::array());
  if (!modes.is_array()) modes = json::array({modes});
  for (const auto& [key, value] : config.items()) {
    if (key.starts_with(kFlag) && value == true) modes.push_back(key.substr(kFlag.size()));
  }
  const std::string mode = modes.size() == 1 ? modes[0].get<std::string>() : "";
  const auto found = known.find(mode.substr(0, mode.find("_token")));
  if (found == known.end()) refuse_model(model.name, "its pooling is " + modes.dump());
  model.pooling = found->second;
  model.pools_prefix = config.value("include_prompt", true);
}

/// Returns the transformer's folder. A bare transformer gets mean pooling, as sentence-transformers gives it.
Path read_modules(const ModelFiles& files, Model& model) {
  const json modules = files.read("modules.json");
  Path transformer;
  for (std::size_t i = 0; i < modules.size(); ++i) {
    const std::string type = modules.at(i).at("type");
    const Path folder = modules.at(i).at("path").get<std::string>();
    const auto is = [&](std::string_view kind) {
      return type.starts_with("sentence_transformers.") && type.ends_with(kind);
    };
    if (i == 0 && is(".Transformer") && modules.size() > 1) {
      transformer = folder;
    } else if (i == 1 && is(".Pooling")) {
      read_pooling(files.read(folder / "config.json"), model);
    } else if (i == 2 && is(".Normalize")) {
      model.normalize = true;
    } else {
      refuse_model(model.name, "it has the module " + type);
    }
  }
  if (!modules.empty()) {
    const json config = files.read("config_sentence_transformers.json");
    if (config.contains("default_prompt_name")) {
      model.prefix = config.at("prompts").at(config["default_prompt_name"].get<std::string>());
    }
    if (config.contains("truncate_dim")) refuse_model(model.name, "it sets truncate_dim");
    const json sentences = files.read(transformer / "sentence_bert_config.json");
    model.lower_case = sentences.value("do_lower_case", false);
    model.max_tokens = sentences.value("max_seq_length", std::size_t{0});
  }
  return transformer;
}

void read_colbert(const ModelFiles& files, Model& model) {
  const json settings = files.read("artifact.metadata");
  model.pooling = Pooling::none;
  model.max_tokens = settings.value("doc_maxlen", 256U);
  model.marker = settings.value("doc_token_id", "[unused1]");
  model.skips_punctuation = settings.value("mask_punctuation", true);
}

Model read_model(const ModelFiles& files) {
  Model model{.name = files.name(), .revision = files.revision()};
  const bool is_colbert = files.read("config.json").value("architectures", json()) == json::array({"HF_ColBERT"});
  if (is_colbert) read_colbert(files, model);
  const Path folder = is_colbert ? Path() : read_modules(files, model);
  const json config = json::parse(read_file(files.require(folder / "config.json")));
  model.shape = read_shape(model.name, config);
  if (model.shape.bottleneck > 0) {
    const json usual = config.value("default_language", json());
    config.at("languages").get_to(model.adapters);
    model.adapters.insert(model.adapters.begin(), usual.is_string() ? usual.get<std::string>() : "en_XX");
  }

  const double positions = config.at("max_position_embeddings").get<double>() - (model.shape.padding_id + 1);
  const double limit = model.max_tokens > 0
                           ? static_cast<double>(model.max_tokens)
                           : files.read(folder / "tokenizer_config.json").value("model_max_length", positions);
  if (std::min(limit, positions) < 8) refuse_model(model.name, "it reads fewer than 8 tokens");
  model.max_tokens = static_cast<std::size_t>(std::min(limit, positions));
  model.tokenizer = files.require(folder / "tokenizer.json");
  model.weights = files.require(folder / "model.safetensors");
  return model;
}

}  // namespace

void refuse_model(const std::string& name, const std::string& reason) {
  throw InputError(
      fmt::format("cannot run the model {}: {}", name, reason),
      "Choose a BERT, XLM-RoBERTa or X-MOD sentence encoder that has model.safetensors and tokenizer.json.");
}

Model find_model(const std::string& name, const Context& context) {
  const ModelFiles files(name, context);
  try {
    return read_model(files);
  } catch (const json::exception& error) {
    refuse_model(files.name(), fmt::format("its configuration cannot be read ({})", error.what()));
  }
}

std::string Model::adapter_for(std::string_view language) const {
  if (adapters.empty()) return "";
  const auto found =
      std::ranges::find(adapters, language, [](std::string_view one) { return one.substr(0, one.find('_')); });
  return found == adapters.end() ? adapters.front() : *found;
}

Digest Model::digest() const {
  Hasher hasher;
  hasher.add(MappedFile(weights).bytes()).add(MappedFile(tokenizer).bytes()).add(prefix);
  hasher.add(shape.layers)
      .add(shape.heads)
      .add(shape.padding_id)
      .add(std::bit_cast<std::uint32_t>(shape.layer_norm_epsilon));
  hasher.add(max_tokens).add(static_cast<std::uint64_t>(pooling)).add(normalize ? 1 : 0).add(lower_case ? 1 : 0);
  if (!adapters.empty() || is_colbert()) hasher.add(adapter_for("")).add(marker).add(skips_punctuation ? 1 : 0);
  return hasher.digest();
}

}  // namespace vl
