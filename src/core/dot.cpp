#include "core/matrix.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/dot.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// This must follow highway.h.
#include <hwy/contrib/dot/dot-inl.h>

HWY_BEFORE_NAMESPACE();
namespace vl::HWY_NAMESPACE {

float dot(const float* a, const float* b, std::size_t size) {
  return hwy::HWY_NAMESPACE::Dot::Compute<0>(hwy::HWY_NAMESPACE::ScalableTag<float>(), a, b, size);
}

}  // namespace vl::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vl {

HWY_EXPORT(dot);

float dot(std::span<const float> a, std::span<const float> b) {
  return HWY_DYNAMIC_DISPATCH(dot)(a.data(), b.data(), a.size());
}

}  // namespace vl
#endif
