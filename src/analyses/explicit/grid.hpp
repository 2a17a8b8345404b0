#pragma once

#include "analyses/explicit/labelled.hpp"

namespace vl::explicitness {

/// One model's opinions of the labelled songs. Only those of the tested ones mean anything.
struct Opinions {
  std::string model;
  std::string features;
  std::string balancing = "none";
  bool two_stage = false;
  std::vector<double> scores;
  Classes predicted;
};

/// The paper's three models, with and without SMOTE and, where songs have genres, with and without them.
[[nodiscard]] std::vector<Opinions> run_grid(const Corpus& corpus, const Labelled& labelled, const Options& options,
                                             const Context& context);

/// The same, with every song that `matched` put above all that did not.
[[nodiscard]] Opinions with_second_stage(Opinions opinions, const Classes& matched);

}  // namespace vl::explicitness
