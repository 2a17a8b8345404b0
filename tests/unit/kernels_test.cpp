#include <cmath>
#include <numeric>

#include "encoder/attention.hpp"
#include "encoder/linear.hpp"
#include "encoder/row_kernels.hpp"
#include "linalg/narrow_product.hpp"
#include "linalg/product.hpp"
#include "support.hpp"

namespace vl {
namespace {

double exact_gelu(double x) { return x * (1 + std::erf(x / std::numbers::sqrt2)) / 2; }

Matrix apply(const Linear& linear, const Matrix& rows, std::size_t outputs, std::size_t count = kTileRows) {
  Matrix result(kTileRows, outputs);
  linear.apply(rows.data(), count, result.data());
  return result;
}

double relative_error(const LinearWeights& layer, const Matrix& rows, const Matrix& result) {
  double error = 0;
  double size = 0;
  for (std::size_t r = 0; r < rows.rows(); ++r) {
    for (std::size_t o = 0; o < result.columns(); ++o) {
      const double sum = dot(rows.row(r), layer.weights.row(o)) + layer.bias[o];
      const double expected = layer.ends_in_gelu ? exact_gelu(sum) : sum;
      error += std::pow(result(r, o) - expected, 2);
      size += expected * expected;
    }
  }
  return std::sqrt(error / size);
}

LinearWeights random_layer() {
  return {.weights = random_matrix(128, 192, 3), .bias = Buffer<float>(128, 0.5F), .ends_in_gelu = true};
}

void check_exact(const ByteProduct& product, const Grid<std::int8_t>& weights, const Grid<std::uint8_t>& rows,
                 std::size_t count, int centre) {
  Grid<std::int32_t> result(rows.rows(), weights.rows());
  product.multiply(rows.data(), count, result.data());
  for (std::size_t r = 0; r < count; ++r) {
    for (std::size_t o = 0; o < weights.rows(); ++o) {
      int expected = 0;
      for (std::size_t i = 0; i < rows.columns(); ++i) expected += (rows(r, i) - centre) * weights(o, i);
      ASSERT_EQ(result(r, o), expected);
    }
  }
}

TEST(NarrowProduct, IsExactUpToItsLimit) {
  on_each_target([] {
    // Every strand is at the limit, 32 * 32 * 31, and in the first row and output all its products add up.
    Random random(1, "signs");
    Grid<std::int8_t> weights(64, 128);
    Grid<std::uint8_t> rows(8, 128);
    for (std::size_t i = 0; i < weights.values().size(); ++i)
      weights.values()[i] = i < 128 || random.below(2) == 0 ? 31 : -31;
    for (std::size_t i = 0; i < rows.values().size(); ++i)
      rows.values()[i] = i < 128 || random.below(2) == 0 ? 160 : 96;
    check_exact(ByteProduct(weights, 128, Int8Kernel::narrow), weights, rows, 7, 128);
  });
}

TEST(QuadProduct, IsExactOnAnyBytes) {
  Random random(1, "bytes");
  Grid<std::int8_t> weights(96, 68);
  Grid<std::uint8_t> rows(24, 68);
  for (std::int8_t& weight : weights.values()) weight = static_cast<std::int8_t>(random.below(256));
  for (std::uint8_t& value : rows.values()) value = static_cast<std::uint8_t>(random.below(256));
  on_each_target([&] {
    for (const int centre : {0, 128})
      check_exact(ByteProduct(weights, centre, Int8Kernel::quad), weights, rows, 17, centre);
  });
}

TEST(NarrowProduct, MeasuresStrands) {
  on_each_target([] {
    const Matrix values = random_matrix(1, 192, 1);
    std::array<float, 6> squares{};
    for (std::size_t i = 0; i < 192; ++i) squares.at(i / 64 * 2 + i % 4 / 2) += (values(0, i) - 1) * (values(0, i) - 1);
    EXPECT_NEAR(largest_strand_norm(values.data(), 192, 1), std::sqrt(std::ranges::max(squares)), 1e-4);
  });
}

TEST(Linear, MatchesTheFormulaInEachPrecision) {
  on_each_target([] {
    const LinearWeights layer = random_layer();
    const Matrix rows = random_matrix(kTileRows, 192, 4);
    const auto error = [&](const std::unique_ptr<Linear>& linear) {
      return relative_error(layer, rows, apply(*linear, rows, 128));
    };
    EXPECT_LT(error(make_fp32_linear(layer)), 1e-5);
    EXPECT_LT(error(make_bf16_linear(layer)), 4e-3);
    for (const Int8Kernel kernel : {Int8Kernel::narrow, Int8Kernel::quad})
      EXPECT_LT(error(make_int8_linear(layer, random_matrix(100, 192, 5), kernel)), 2e-2);
  });
}

TEST(Linear, MatchesTheFormulaOnTheWideKernel) {
  // Without VNNI, oneDNN saturates on neighbouring weights of one sign, so these alternate.
  LinearWeights layer = random_layer();
  for (std::size_t i = 0; i < layer.weights.values().size(); ++i) {
    layer.weights.values()[i] = std::abs(layer.weights.values()[i]) * (i % 2 == 0 ? 1.0F : -1.0F);
  }
  const Matrix rows = random_matrix(kTileRows, 192, 4);
  EXPECT_LT(relative_error(layer, rows, apply(*make_int8_linear(layer, rows, Int8Kernel::wide), rows, 128)), 1.5e-2);
}

TEST(Linear, GivesTheSameForTwoLayersAtOnce) {
  const Matrix rows = random_matrix(kTileRows, 192, 4);
  const LinearWeights last{.weights = random_matrix(64, 128, 6), .bias = Buffer<float>(64, 1), .follows_gelu = true};
  on_each_target([&] {
    for (const Int8Kernel kernel : {Int8Kernel::narrow, Int8Kernel::quad}) {
      const auto first = make_int8_linear(random_layer(), rows, kernel);
      Matrix between = apply(*first, rows, 128);
      const auto second = make_int8_linear(last, between, kernel);
      const Matrix expected = apply(*second, between, 64);
      Matrix found(kTileRows, 64);
      first->apply_with(*second, rows.data(), kTileRows, between.data(), found.data());
      EXPECT_TRUE(std::ranges::equal(found.values(), expected.values()));
    }
  });
}

TEST(Linear, DoesNotOverflowOnInputsThatMatchTheWeights) {
  for (const bool follows_gelu : {false, true}) {
    LinearWeights layer{.weights = Matrix(64, 128), .bias = Buffer<float>(64), .follows_gelu = follows_gelu};
    std::ranges::fill(layer.weights.values(), 1);
    Matrix rows(kTileRows, 128);
    std::ranges::fill(rows.values(), 3);
    EXPECT_LT(
        relative_error(layer, rows, apply(*make_int8_linear(layer, Matrix(4, 128), Int8Kernel::narrow), rows, 64)),
        0.04);
  }
}

TEST(Linear, GivesARowTheSameResultAnywhereInATile) {
  const LinearWeights layer = random_layer();
  const Matrix rows = random_matrix(kTileRows, 192, 4);
  for (const auto& linear :
       {make_fp32_linear(layer), make_bf16_linear(layer), make_int8_linear(layer, rows, best_int8_kernel())}) {
    const Matrix together = apply(*linear, rows, 128);
    for (std::size_t r = 0; r < kTileRows; ++r) {
      Matrix alone(kTileRows, 192);
      std::ranges::copy(rows.row(r), alone.data());
      ASSERT_TRUE(std::ranges::equal(apply(*linear, alone, 128, 1).row(0), together.row(r)));
    }
  }
}

TEST(Gelu, IsTheErfForm) {
  on_each_target([] {
    std::vector<float> values(640);
    const auto input = [](std::size_t i) { return (static_cast<float>(i) - 320) / 25; };
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = input(i);
    add_bias(values.data(), std::vector<float>(640).data(), 640, true);
    for (std::size_t i = 0; i < values.size(); ++i) ASSERT_NEAR(values[i], exact_gelu(input(i)), 3e-6);
  });
}

TEST(Gelu, IsCloseWhenRough) {
  on_each_target([] {
    std::vector<std::int32_t> sums(640);
    std::iota(sums.begin(), sums.end(), -320);
    const std::vector<float> ones(640, 1);
    const std::vector<float> zeros(640);
    std::vector<float> values(640);
    rescale(sums.data(), 640, 0.04F, 0, {ones.data(), zeros.data(), zeros.data()}, true, values.data());
    for (std::size_t i = 0; i < values.size(); ++i) ASSERT_NEAR(values[i], exact_gelu(sums[i] * 0.04), 5e-4);
  });
}

void check_attention(const Matrix& projections, std::size_t heads, decltype(&attend) kernel, double tolerance) {
  const std::size_t tokens = projections.rows();
  const std::size_t hidden = projections.columns() / 3;
  Matrix mixed(tokens, hidden);
  kernel(projections.data(), tokens, heads, hidden, mixed.data());
  const std::size_t size = hidden / heads;
  for (std::size_t t = 0; t < tokens; ++t) {
    for (std::size_t i = 0; i < hidden; ++i) {
      double sum = 0;
      double total = 0;
      for (std::size_t u = 0; u < tokens; ++u) {
        const double score = dot(projections.row(t).subspan(i / size * size, size),
                                 projections.row(u).subspan(hidden + i / size * size, size));
        const double weight = std::exp(score / std::sqrt(size));
        sum += weight * projections(u, 2 * hidden + i);
        total += weight;
      }
      ASSERT_NEAR(mixed(t, i), sum / total, tolerance);
    }
  }
}

TEST(Attention, MatchesTheFormula) {
  on_each_target([] {
    for (const std::size_t tokens : {1, 2, 7, 8, 9, 16, 17, 35})
      check_attention(random_matrix(tokens, 192, tokens), 2, attend, 2e-5);
    check_attention(random_matrix(11, 576, 11), 32, attend, 2e-5);
  });
}

TEST(Attention, IsCloseInIntegers) {
  on_each_target([] {
    for (const std::size_t tokens : {33, 40, 41, 48, 57, 64})
      check_attention(random_matrix(tokens, 192, tokens), 1 + tokens % 2, attend_roughly, 4e-3);
    // Every product is as large as it can be.
    Matrix same(70, 96);
    std::ranges::fill(same.values(), -1.5F);
    check_attention(same, 1, attend_roughly, 1e-4);
    // Scores far below the highest get no weight, and do not wrap around.
    Matrix sharp = random_matrix(50, 96, 1);
    for (std::size_t t = 0; t < sharp.rows(); ++t) {
      for (float& query : sharp.row(t).first(32)) query *= 50;
    }
    check_attention(sharp, 1, attend_roughly, 0.05);
  });
}

}  // namespace
}  // namespace vl
