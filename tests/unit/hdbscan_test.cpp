#include "hdbscan/hdbscan.hpp"

#include <rapidcheck.h>

#include <cmath>

#include "hdbscan/spanning_tree.hpp"
#include "stats/agreement.hpp"
#include "support.hpp"

namespace vl {
namespace {

double square_between(const Matrix& points, std::size_t a, std::size_t b) {
  double square = 0;
  for (std::size_t d = 0; d < points.columns(); ++d)
    square += std::pow(static_cast<double>(points(a, d)) - points(b, d), 2);
  return square;
}

TEST(Hdbscan, FindsTheSpanningTreeThatPrimDoes) {
  EXPECT_TRUE(rc::check([] {
    const std::size_t size = *rc::gen::inRange(5, 200);
    Matrix points = random_matrix(size, *rc::gen::inRange(1, 6), *rc::gen::arbitrary<std::uint64_t>());
    if (*rc::gen::arbitrary<bool>())
      std::ranges::transform(points.values(), points.data(), [](float value) { return std::round(value); });
    const KdTree tree(points);
    std::vector<double> core;
    for (std::size_t i = 0; i < size; ++i) {
      std::vector<double> squares(size);
      for (std::size_t j = 0; j < size; ++j) squares[j] = square_between(points, i, j);
      std::ranges::sort(squares);
      RC_ASSERT(tree.nearest(points.row(i), 4).back().square == core.emplace_back(squares[3]));
    }
    std::vector<double> expected;
    std::vector<double> reach(size, INFINITY);
    std::vector<std::int32_t> outside = indices(size);
    for (std::int32_t added = 0; std::erase(outside, added), !outside.empty();) {
      for (const std::int32_t i : outside)
        reach[i] = std::min(reach[i], std::max({core[i], core[added], square_between(points, i, added)}));
      added = std::ranges::min(outside, {}, [&](std::int32_t i) { return reach[i]; });
      expected.push_back(reach[added]);
    }
    std::ranges::sort(expected);
    RC_ASSERT(std::ranges::equal(spanning_tree(tree, core), expected, {}, &TreeLink::square));
  }));
}

TEST(Hdbscan, FindsClustersAndLeavesNoise) {
  Blobs planted = blobs(300, 4, 5, 10);
  const Matrix far = [] {
    Matrix point(1, 5);
    point(0, 0) = 500;
    return point;
  }();
  const Clustering found = hdbscan(planted.points, {});
  ASSERT_EQ(std::ranges::count(found.label, -1), 0);
  EXPECT_NEAR(adjusted_mutual_information(found.label, planted.label), 1, 1e-9);
  EXPECT_EQ(hdbscan_predict(planted.points, found, planted.points, {}), found.label);
  EXPECT_EQ(hdbscan_predict(planted.points, found, far, {}), Labels{-1});
  std::ranges::copy(far.values(), planted.points.data());
  EXPECT_EQ(hdbscan(planted.points, {}).label[0], -1);
}

TEST(Hdbscan, CallsOneHeapNoise) { EXPECT_EQ(hdbscan(Matrix(30, 2), {}).label, Labels(30, -1)); }

}  // namespace
}  // namespace vl
