#include <gtest/gtest.h>

#include <cmath>

#include "stats/summary.hpp"
#include "support.hpp"
#include "word2vec/steps.hpp"

namespace vl {
namespace {

/// One word's step, plainly. All its errors are found before any row moves.
void plain_step(Network& network, const Passage& passage, std::size_t centre, float rate, bool cbow) {
  std::vector<std::int32_t> contexts;
  for (std::size_t i = 0; i < passage.words.size(); ++i) {
    if (i != centre && std::max(i, centre) - std::min(i, centre) <= passage.reaches[centre])
      contexts.push_back(passage.words[i]);
  }
  const Network before = network;
  const Matrix mean = mean_row(rows_at(before.inputs, contexts));
  for (std::size_t c = 0; c < contexts.size(); ++c) {
    const auto input = cbow ? mean.row(0) : before.inputs.row(contexts[c]);
    for (std::size_t o = 0; o < passage.predictions; ++o) {
      const std::int32_t word = passage.predicted[centre * passage.predictions + o];
      if (o > 0 && word == passage.words[centre]) continue;
      const float error = rate * ((o == 0 ? 1.0F : 0.0F) - 1 / (1 + std::exp(-dot(input, before.outputs.row(word)))));
      add_scaled(network.inputs.row(contexts[c]), before.outputs.row(word), error);
      if (!cbow || c == 0) add_scaled(network.outputs.row(word), input, error);
    }
  }
}

TEST(Word2vec, StepsEqualPlainGradientDescent) {
  on_each_target([] {
    for (const bool cbow : {false, true}) {
      for (const std::size_t predictions : {2, 6}) {
        Network expected(12, 32);
        expected.inputs = unit_rows(random_matrix(12, 32, 1));
        expected.outputs = unit_rows(random_matrix(12, 32, 2));
        Network found = expected;
        Random random(1, "passage");
        Passage passage{.words = {0, 1, 2, 3, 4, 5, 6, 7, 8}, .predictions = predictions};
        for (const std::int32_t word : passage.words) {
          passage.reaches.push_back(1 + random.below(4));
          for (std::size_t o = 0; o < predictions; ++o)
            passage.predicted.push_back(o == 0 ? word : static_cast<std::int32_t>(random.below(12)));
        }
        learn(found, passage, 0.1F, cbow);
        for (std::size_t centre = 0; centre < passage.words.size(); ++centre)
          plain_step(expected, passage, centre, 0.1F, cbow);
        for (const auto matrix : {&Network::inputs, &Network::outputs}) {
          for (std::size_t i = 0; i < 12 * 32; ++i)
            ASSERT_NEAR((found.*matrix).data()[i], (expected.*matrix).data()[i], 1e-5);
        }
      }
    }
  });
}

TEST(Student, MatchesItsTables) {
  EXPECT_NEAR(student_95(1), 12.706, 1e-3);
  EXPECT_NEAR(student_95(9), 2.262, 1e-3);
}

}  // namespace
}  // namespace vl
