#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <limits>
#include <stdexcept>

#include "encoder/tokenizer/tokenizer.hpp"
#include "text/unicode.hpp"

namespace vl {
namespace {

using Json = simdjson::dom::element;

template <class T>
T member_or(Json object, std::string_view key, T fallback) {
  T value{};
  return object[key].get(value) == simdjson::SUCCESS ? value : fallback;
}

std::string_view text_of(Json object, std::string_view key) { return member_or<std::string_view>(object, key, ""); }

[[noreturn]] void unsupported(std::string_view part, Json step) {
  throw std::invalid_argument(
      fmt::format("the {} \"{}\" in a form that is not supported", part, text_of(step, "type")));
}

TokenId read_id(Json number, Tokenizer& tokenizer) {
  const std::uint64_t id = number;
  if (id >= std::numeric_limits<TokenId>::max()) throw std::invalid_argument("an id out of range");
  tokenizer.size = std::max<std::size_t>(tokenizer.size, id + 1);
  return static_cast<TokenId>(id);
}

void read_normalizer(Json step, Tokenizer& tokenizer) {
  if (step.is_null()) return;
  const std::string_view type = step["type"];
  auto& steps = tokenizer.normalizers;
  if (type == "Sequence") {
    for (const Json inner : step["normalizers"]) read_normalizer(inner, tokenizer);
  } else if (type == "BertNormalizer") {
    const bool lower = step["lowercase"];
    steps.emplace_back(BertNormalizer{.clean = step["clean_text"],
                                      .space_chinese = step["handle_chinese_chars"],
                                      .strip_accents = member_or(step, "strip_accents", lower),
                                      .lower_case = lower});
  } else if (type == "Precompiled") {
    steps.push_back(character_map_normalizer(step["precompiled_charsmap"]));
  } else if (type == "Replace" && text_of(step["pattern"], "Regex") == " {2,}") {
    steps.push_back(space_run_normalizer(std::string(text_of(step, "content"))));
  } else if (type == "Strip") {
    steps.push_back(strip_normalizer(step["strip_left"], step["strip_right"]));
  } else if (type == "Lowercase") {
    steps.emplace_back(lower_each_character);
  } else if (type == "NFC") {
    steps.emplace_back(composed);
  } else {
    unsupported("normalizer", step);
  }
}

void read_splitter(Json step, Tokenizer& tokenizer) {
  const std::string_view type = tokenizer.space_mark.empty() ? text_of(step, "type") : "after Metaspace";
  if (type == "Sequence") {
    for (const Json inner : step["pretokenizers"]) read_splitter(inner, tokenizer);
  } else if (type == "BertPreTokenizer") {
    tokenizer.splits_at_space = tokenizer.splits_at_punctuation = true;
  } else if (type == "WhitespaceSplit") {
    tokenizer.splits_at_space = true;
  } else if (type == "Metaspace" && member_or(step, "add_prefix_space", true) && member_or(step, "split", true) &&
             member_or<std::string_view>(step, "prepend_scheme", "always") == "always") {
    tokenizer.space_mark = text_of(step, "replacement");
  } else {
    unsupported("pre-tokenizer", step);
  }
}

WordPiece read_word_piece(Json model, Tokenizer& tokenizer) {
  const simdjson::dom::object pieces = model["vocab"];
  WordPiece result{.vocabulary = Vocabulary(std::distance(pieces.begin(), pieces.end())),
                   .continuation = std::string(text_of(model, "continuing_subword_prefix")),
                   .longest_word = std::uint64_t(model["max_input_chars_per_word"]),
                   .unknown = read_id(pieces[text_of(model, "unk_token")], tokenizer)};
  for (const auto [piece, id] : pieces) result.vocabulary.add(piece, read_id(id, tokenizer));
  return result;
}

Unigram read_unigram(Json model, Tokenizer& tokenizer) {
  constexpr double kUnknownPenalty = 10;
  const simdjson::dom::array pieces = model["vocab"];
  Unigram result{.vocabulary = Vocabulary(std::distance(pieces.begin(), pieces.end())),
                 .unknown = read_id(model["unk_id"], tokenizer)};
  for (const Json entry : pieces) {
    result.vocabulary.add(entry.at(0), static_cast<TokenId>(result.scores.size()));
    result.scores.push_back(entry.at(1));
    result.unknown_score = std::min(result.unknown_score, result.scores.back() - kUnknownPenalty);
  }
  tokenizer.size = std::max(tokenizer.size, result.scores.size());
  return result;
}

void read_pieces(Json model, Tokenizer& tokenizer) {
  const std::string_view type = text_of(model, "type");  // Early files give none.
  if (type == "WordPiece" || (type.empty() && member_or<std::uint64_t>(model, "max_input_chars_per_word", 0) > 0)) {
    tokenizer.pieces = read_word_piece(model, tokenizer);
  } else if ((type == "Unigram" || type.empty()) && model["vocab"].is_array() &&
             !member_or(model, "byte_fallback", false)) {
    tokenizer.pieces = read_unigram(model, tokenizer);
  } else {
    unsupported("model", model);
  }
}

void read_ends(Json step, Tokenizer& tokenizer) {
  const std::string_view type = text_of(step, "type");
  if (type == "BertProcessing" || type == "RobertaProcessing") {
    tokenizer.first = read_id(step["cls"].at(1), tokenizer);
    tokenizer.last = read_id(step["sep"].at(1), tokenizer);
  } else if (type == "TemplateProcessing" && step["single"].get_array().size() == 3) {
    const auto end = [&](std::size_t position) {
      const std::string_view name = step["single"].at(position)["SpecialToken"]["id"];
      return read_id(step["special_tokens"][name]["ids"].at(0), tokenizer);
    };
    tokenizer.first = end(0);
    tokenizer.last = end(2);
  } else {
    unsupported("post-processor", step);
  }
}

void read_added(Json tokens, Tokenizer& tokenizer) {
  for (const Json token : tokens) {
    const std::string_view text = token["content"];
    const bool inexact = member_or(token, "normalized", false) && !member_or(token, "special", false);
    if (text.empty() || inexact || member_or(token, "single_word", false)) {
      throw std::invalid_argument(fmt::format("the added token \"{}\" in a form that is not supported", text));
    }
    tokenizer.added.push_back({.text = std::string(text),
                               .id = read_id(token["id"], tokenizer),
                               .absorbs_left_space = member_or(token, "lstrip", false),
                               .absorbs_right_space = member_or(token, "rstrip", false)});
  }
  std::ranges::stable_sort(tokenizer.added, std::greater(), [](const auto& token) { return token.text.size(); });
}

}  // namespace

Tokenizer load_tokenizer(const Model& model) {
  try {
    simdjson::dom::parser parser;
    const Json root = parser.load(model.tokenizer.string());
    Tokenizer tokenizer;
    if (model.lower_case) tokenizer.normalizers.emplace_back(lower_each_character);
    read_pieces(root["model"], tokenizer);
    read_added(root["added_tokens"], tokenizer);
    read_normalizer(root["normalizer"], tokenizer);
    read_splitter(root["pre_tokenizer"], tokenizer);
    read_ends(root["post_processor"], tokenizer);
    return tokenizer;
  } catch (const simdjson::simdjson_error& error) {
    refuse_model(model.name, fmt::format("{} cannot be read ({})", model.tokenizer.string(), error.what()));
  } catch (const std::invalid_argument& error) {
    refuse_model(model.name, fmt::format("its tokenizer has {}", error.what()));
  }
}

}  // namespace vl
