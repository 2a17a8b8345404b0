#pragma once

#include <functional>
#include <span>

#include "core/context.hpp"
#include "core/matrix.hpp"
#include "umap/affinities.hpp"

namespace vl {

/// The points that pull on one point, and how often each does: from 0 for never to 1 for every epoch.
struct Links {
  std::span<const std::int32_t> targets;
  std::span<const float> strengths;
};

struct Descent {
  std::function<Links(std::size_t point)> links;
  ClosenessCurve curve;
  std::size_t epochs = 0;
  std::size_t negatives = 0;
  float first_rate = 1;
  /// The fixed points that links lead to. When null, they lead to the moving points, and pull on both ends.
  const Matrix* anchors = nullptr;
};

/// UMAP's stochastic descent. Within an epoch each point moves alone, against where the others stood at its start.
/// That lets points fill vector lanes and threads without the result depending on how they are shared out.
[[nodiscard]] Matrix descend(Matrix points, const Descent& descent, const Context& context);

}  // namespace vl
