#pragma once

#include <string>
#include <vector>

#include "analyses/analysis.hpp"
#include "word2vec/word2vec.hpp"

namespace vl::bias {

struct Options {
  std::vector<std::string> by;
  std::string sets;
  std::vector<std::string> contrast;
  std::string pretrained;
  Word2vecOptions training;
  int runs = 10;
  bool resample = true;
  bool repeats = false;
  bool shared_words = true;
  int min_words = 10000;
};

void describe(Fields& fields, Options& options);

[[nodiscard]] const AnalysisInfo& info();

}  // namespace vl::bias
