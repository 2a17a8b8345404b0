#include "umap/umap.hpp"

#include <cmath>
#include <numeric>

#include "core/parallel.hpp"
#include "support.hpp"
#include "umap/affinities.hpp"

namespace vl {
namespace {

std::size_t nearest_row(const Matrix& layout, std::span<const float> point, std::size_t except) {
  std::vector<float> squares(layout.rows());
  for (std::size_t i = 0; i < layout.rows(); ++i) {
    for (std::size_t d = 0; d < point.size(); ++d)
      squares[i] += i == except ? 1e9F : (layout(i, d) - point[d]) * (layout(i, d) - point[d]);
  }
  return std::ranges::min_element(squares) - squares.begin();
}

TEST(Umap, FitsTheCurveOfUmapLearn) {
  EXPECT_NEAR(fit_curve(0.1).a, 1.5769, 1e-3);
  EXPECT_NEAR(fit_curve(0.1).b, 0.8951, 1e-3);
  EXPECT_NEAR(fit_curve(0).a, 1.9328, 1e-3);
  EXPECT_NEAR(fit_curve(0).b, 0.7905, 1e-3);
}

TEST(Umap, MembershipsSumToTheLogOfTheNeighbours) {
  const Matrix strengths = memberships(find_neighbors(random_matrix(100, 8, 1), 15, {}).similarity, 16, true);
  for (std::size_t i = 0; i < 100; ++i) {
    ASSERT_FLOAT_EQ(strengths(i, 0), 1);
    ASSERT_NEAR(std::accumulate(strengths.row(i).begin(), strengths.row(i).end(), 0.0), 4, 1e-3);
  }
}

TEST(Umap, KeepsGroupsApart) {
  const Blobs planted = blobs(203, 5, 20, 2);
  const Neighbors neighbors = find_neighbors(planted.points, 14, {});
  on_each_target([&] {
    for (const std::size_t dimensions : {2, 3, 5}) {
      const Matrix layout = umap(planted.points, neighbors, {.dimensions = dimensions}, {});
      for (std::size_t i = 0; i < 203; ++i)
        ASSERT_EQ(planted.label[nearest_row(layout, layout.row(i), i)], planted.label[i]);
    }
  });
}

TEST(Umap, IsTheSameAtAnyThreadCount) {
  const Matrix points = random_matrix(500, 8, 1);
  const Neighbors neighbors = find_neighbors(points, 14, {});
  Matrix one;
  with_threads(1, [&] { one = umap(points, neighbors, {.epochs = 30}, {}); });
  with_threads(4, [&] { EXPECT_EQ(umap(points, neighbors, {.epochs = 30}, {}), one); });
}

TEST(Umap, PlacesAPointAloneAsInABatch) {
  const Blobs planted = blobs(200, 5, 20, 2);
  const Matrix layout = umap(planted.points, find_neighbors(planted.points, 14, {}), {.epochs = 100}, {});
  Matrix fresh = random_matrix(30, 20, 9);
  for (std::size_t i = 0; i < 30; ++i) add_scaled(fresh.row(i), planted.points.row(i), 2);
  const ExactIndex index(planted.points);
  const Matrix together = umap_transform(layout, index.search(fresh, 15), {}, {});
  for (std::size_t i = 0; i < 30; ++i) {
    Matrix one(1, 20);
    std::ranges::copy(fresh.row(i), one.data());
    ASSERT_TRUE(std::ranges::equal(umap_transform(layout, index.search(one, 15), {}, {}).values(), together.row(i)));
    ASSERT_EQ(planted.label[nearest_row(layout, together.row(i), SIZE_MAX)], planted.label[i]);
  }
}

TEST(Umap, SurvivesEqualPoints) {
  const Matrix points(40, 8);
  const Matrix layout = umap(points, find_neighbors(points, 14, {}), {.epochs = 30}, {});
  EXPECT_TRUE(std::ranges::all_of(layout.values(), [](float value) { return std::isfinite(value); }));
}

}  // namespace
}  // namespace vl
