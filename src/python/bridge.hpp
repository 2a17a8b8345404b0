#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <algorithm>
#include <functional>

#include "core/context.hpp"
#include "core/matrix.hpp"

namespace vl::python {

namespace nb = nanobind;

template <class T, std::size_t kRank>
using Input = nb::ndarray<const T, nb::ndim<kRank>, nb::c_contig, nb::device::cpu>;

template <class T>
[[nodiscard]] Grid<T> grid_of(const Input<T, 2>& array) {
  Grid<T> grid(array.shape(0), array.shape(1));
  std::copy_n(array.data(), array.size(), grid.data());
  return grid;
}

/// Without copying: the array owns the values.
template <class Values>
[[nodiscard]] auto array_of(Values values, std::initializer_list<std::size_t> shape) {
  auto* owned = new Values(std::move(values));
  const nb::capsule owner(owned, [](void* held) noexcept { delete static_cast<Values*>(held); });
  return nb::ndarray<nb::numpy, std::remove_pointer_t<decltype(owned->data())>>(owned->data(), shape, owner);
}

template <class T>
[[nodiscard]] auto array_of(Grid<T> grid) {
  const std::size_t rows = grid.rows();
  const std::size_t columns = grid.columns();
  return array_of(std::move(grid), {rows, columns});
}

template <class T>
[[nodiscard]] auto array_of(std::vector<T> values) {
  const std::size_t size = values.size();
  return array_of(std::move(values), {size});
}

/// Runs `work` on another thread, without the GIL. Meanwhile this one hears Ctrl-C, and calls `watch`, unless it is
/// None, with the task, its steps done and in all, and the warnings so far.
void run_released(const std::function<void(const Context&)>& work, int threads = 0, std::uint64_t seed = 0,
                  nb::handle watch = nb::none());

void add_blocks(nb::module_& module);

}  // namespace vl::python
