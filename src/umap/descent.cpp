#include "umap/descent.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/groups.hpp"
#include "core/parallel.hpp"
#include "core/random.hpp"
#include "umap/umap.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "umap/descent.cpp"
#include <hwy/foreach_target.h>

#include "linalg/vector_math-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace vl::HWY_NAMESPACE {
namespace {

/// The links of the points in moving order. A link is due whenever epoch * rate + phase carries past 16 bits.
struct Schedule {
  struct Link {
    std::int32_t offset;
    std::uint16_t rate;
    std::uint16_t phase;
  };
  std::vector<std::int32_t> points;
  std::vector<std::size_t> starts{0};
  std::vector<Link> links;
  std::size_t most_links = 0;
};

Schedule make_schedule(const Matrix& points, const Descent& descent) {
  // Points with about as many pulls an epoch share a vector, so that few lanes idle.
  const auto load_of = parallel_map(
      points.rows(),
      [&](std::size_t i) {
        const auto strengths = descent.links(i).strengths;
        return std::accumulate(strengths.begin(), strengths.end(), 0.0F);
      },
      1024);
  Schedule schedule{.points = indices(points.rows())};
  std::ranges::stable_sort(schedule.points, std::greater(), [&](std::int32_t i) { return load_of[i]; });
  for (const std::int32_t point : schedule.points) {
    const Links links = descent.links(point);
    float due = 0;  // Staggers a point's links, which evens out its work between epochs.
    for (std::size_t i = 0; i < links.targets.size(); ++i) {
      if (links.strengths[i] * static_cast<float>(descent.epochs) < 1) continue;
      schedule.links.push_back({.offset = links.targets[i] * static_cast<std::int32_t>(points.columns()),
                                .rate = static_cast<std::uint16_t>(std::min(links.strengths[i], 1.0F) * 65535),
                                .phase = static_cast<std::uint16_t>(static_cast<std::uint64_t>(due * 65536))});
      due += links.strengths[i];
    }
    schedule.most_links = std::max(schedule.most_links, links.targets.size());
    schedule.starts.push_back(schedule.links.size());
  }
  return schedule;
}

struct Epoch {
  const Descent* descent;
  const Schedule* schedule;
  const Matrix* others;
  const Matrix* before;
  Matrix* after;
  std::size_t number;
};

/// One vector of points. `kFixed` is the number of dimensions, or 0 when it is known only at run time.
template <std::size_t kFixed>
class Group {
 public:
  Group(const Epoch& epoch, std::size_t first)
      : epoch_(&epoch),
        first_(first),
        count_(std::min(kLanes, epoch.before->rows() - first)),
        curve_(epoch.descent->curve) {}

  HWY_INLINE void move(std::int32_t* targets, Random& random) const {
    alignas(64) std::int32_t pulls[kLanes] = {};
    const std::int32_t steps = list_due(targets, pulls);
    FloatVector position[kRoom];
    alignas(64) float lanes[kLanes] = {};
    for (std::size_t d = 0; d < dimensions(); ++d) {
      for (std::size_t lane = 0; lane < count_; ++lane) lanes[lane] = (*epoch_->before)(point(lane), d);
      position[d] = load(lanes);
    }
    const Descent& descent = *epoch_->descent;
    const Matrix& others = *epoch_->others;
    // umap-learn slows down linearly. Moving all points at once is noisier, and needs longer at a low rate to settle.
    const float rate = descent.first_rate *
                       std::pow(1 - static_cast<float>(epoch_->number) / static_cast<float>(descent.epochs), 2.0F);
    for (std::int32_t step = 0; step < steps; ++step) {
      const auto active = hn::Gt(hn::Load(Ints(), pulls), hn::Set(Ints(), step));
      const FloatVector pace = hn::IfThenElseZero(hn::RebindMask(Floats(), active), splat(rate));
      const IntVector offsets = hn::IfThenElseZero(active, hn::Load(Ints(), targets + step * kLanes));
      FloatVector target[kRoom];
      FloatVector change[kRoom];
      for (std::size_t d = 0; d < dimensions(); ++d) {
        target[d] = hn::GatherIndex(Floats(), others.data() + d, offsets);
        change[d] = splat(0);
      }
      add_force<true>(position, target, change);
      for (std::size_t n = 0; n < descent.negatives; ++n) {
        const float* row = others.row(random.below(others.rows())).data();
        FloatVector stranger[kRoom];
        for (std::size_t d = 0; d < dimensions(); ++d) stranger[d] = splat(row[d]);
        add_force<false>(position, stranger, change);
      }
      advance(position, change, pace);
      if (descent.anchors == nullptr) {  // The same link, as it is sampled from its other end.
        add_force<true>(position, target, change);
        advance(position, change, pace);
      }
    }
    for (std::size_t d = 0; d < dimensions(); ++d) {
      store(position[d], lanes);
      for (std::size_t lane = 0; lane < count_; ++lane) (*epoch_->after)(point(lane), d) = lanes[lane];
    }
  }

 private:
  static constexpr std::size_t kRoom = kFixed > 0 ? kFixed : UmapOptions::kMostDimensions;

  [[nodiscard]] HWY_INLINE std::size_t dimensions() const { return kFixed > 0 ? kFixed : epoch_->before->columns(); }
  [[nodiscard]] HWY_INLINE std::int32_t point(std::size_t lane) const {
    return epoch_->schedule->points[first_ + lane];
  }

  HWY_INLINE std::int32_t list_due(std::int32_t* targets, std::int32_t* pulls) const {
    const Schedule& schedule = *epoch_->schedule;
    const auto number = static_cast<std::uint32_t>(epoch_->number);
    for (std::size_t lane = 0; lane < count_; ++lane) {
      std::size_t due = 0;
      const std::size_t end = schedule.starts[first_ + lane + 1];
      for (std::size_t at = schedule.starts[first_ + lane]; at < end; ++at) {
        const Schedule::Link link = schedule.links[at];
        targets[due * kLanes + lane] = link.offset;
        due += (((number * link.rate + link.phase) & 0xFFFF) + link.rate) >> 16;
      }
      pulls[lane] = static_cast<std::int32_t>(due);
    }
    return *std::max_element(pulls, pulls + kLanes);
  }

  template <bool kAttracts>
  HWY_INLINE void add_force(const FloatVector* position, const FloatVector* other, FloatVector* change) const {
    FloatVector gap[kRoom];
    FloatVector square = splat(1e-12F);
    for (std::size_t d = 0; d < dimensions(); ++d) {
      gap[d] = hn::Sub(position[d], other[d]);
      square = hn::MulAdd(gap[d], gap[d], square);
    }
    const FloatVector term = hn::Mul(splat(curve_.a), exp2(hn::Mul(splat(curve_.b), rough_log2(square))));
    const FloatVector strength =
        kAttracts ? hn::Div(hn::Mul(splat(-2 * curve_.b), term), hn::MulAdd(square, term, square))
                  : hn::Div(splat(2 * curve_.b), hn::Mul(hn::Add(square, splat(1e-3F)), hn::Add(term, splat(1))));
    for (std::size_t d = 0; d < dimensions(); ++d) {
      change[d] = hn::Add(change[d], hn::Clamp(hn::Mul(strength, gap[d]), splat(-4), splat(4)));
    }
  }

  HWY_INLINE void advance(FloatVector* position, FloatVector* change, FloatVector pace) const {
    for (std::size_t d = 0; d < dimensions(); ++d) {
      position[d] = hn::MulAdd(change[d], pace, position[d]);
      change[d] = splat(0);
    }
  }

  const Epoch* epoch_;
  std::size_t first_;
  std::size_t count_;
  ClosenessCurve curve_;
};

void move_points(const Epoch& epoch, std::size_t begin, std::size_t end, std::uint64_t seed) {
  thread_local Buffer<std::int32_t> targets;
  grown(targets, (epoch.schedule->most_links + 1) * kLanes);
  // New points all meet the same strangers, so that it does not matter which group they fall in.
  const bool same_strangers = epoch.descent->anchors != nullptr;
  const Random stream(seed, "umap", epoch.number << 32 | (same_strangers ? 0 : begin));
  Random random = stream;
  for (std::size_t first = begin; first < end; first += kLanes) {
    if (same_strangers) random = stream;
    if (epoch.before->columns() == 2) {
      Group<2>(epoch, first).move(targets.data(), random);
    } else if (epoch.before->columns() == 5) {
      Group<5>(epoch, first).move(targets.data(), random);
    } else {
      Group<0>(epoch, first).move(targets.data(), random);
    }
  }
}

}  // namespace

Matrix descend(Matrix points, const Descent& descent, const Context& context) {
  const Schedule schedule = make_schedule(points, descent);
  Matrix next = points;
  Progress progress(context, "Laying out the map", descent.epochs);
  for (std::size_t number = 0; number < descent.epochs; ++number) {
    const Epoch epoch{&descent, &schedule, descent.anchors == nullptr ? &points : descent.anchors,
                      &points,  &next,     number};
    parallel_runs(points.rows(), 128,
                  [&](std::size_t begin, std::size_t end) { move_points(epoch, begin, end, context.seed); });
    std::swap(points, next);
    progress.advance();
  }
  return points;
}

}  // namespace vl::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vl {

HWY_EXPORT(descend);

Matrix descend(Matrix points, const Descent& descent, const Context& context) {
  return HWY_DYNAMIC_DISPATCH(descend)(std::move(points), descent, context);
}

}  // namespace vl
#endif
