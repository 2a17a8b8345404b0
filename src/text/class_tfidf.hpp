#pragma once

#include <span>
#include <string>
#include <vector>

#include "text/keyness.hpp"

namespace vl {

/// BERTopic's best terms for each group, with their c-TF-IDF as `keyness`.
///
/// A group's texts are joined in order, so a bigram may span two. Terms are scikit-learn's tokens less its English
/// stop words, and pairs of them. Texts in group -1 count as one more class, whose terms come last.
[[nodiscard]] std::vector<std::vector<KeyWord>> class_tfidf(std::span<const std::string_view> texts,
                                                            std::span<const std::int32_t> group, std::size_t count);

}  // namespace vl
