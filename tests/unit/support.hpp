#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <algorithm>
#include <functional>

#include "core/groups.hpp"
#include "core/matrix.hpp"
#include "core/random.hpp"

namespace vl {

/// Runs `check` once with each instruction set that the build and this CPU have.
inline void on_each_target(const std::function<void()>& check) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
}

inline Matrix random_matrix(std::size_t rows, std::size_t columns, std::uint64_t seed) {
  Matrix matrix(rows, columns);
  Random random(seed, "test");
  for (float& value : matrix.values()) value = static_cast<float>(random.normal());
  return matrix;
}

struct Blobs {
  Matrix points;
  Labels label;
};

inline Blobs blobs(std::size_t points, std::size_t groups, std::size_t dimensions, float separation) {
  Blobs made{.points = random_matrix(points, dimensions, 1)};
  const Matrix centres = random_matrix(groups, dimensions, 2);
  for (std::size_t i = 0; i < points; ++i) {
    made.label.push_back(static_cast<std::int32_t>(i % groups));
    add_scaled(made.points.row(i), centres.row(i % groups), separation);
  }
  return made;
}

}  // namespace vl
