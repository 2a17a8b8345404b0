#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <span>
#include <vector>

namespace vl {

/// Starts storage on a cache line, so that vector loads do not straddle two.
template <class T>
struct CacheAligned {
  using value_type = T;
  static constexpr std::align_val_t kAlignment{64};

  CacheAligned() = default;
  template <class U>
  explicit CacheAligned(const CacheAligned<U>& /*other*/) {}
  T* allocate(std::size_t count) { return static_cast<T*>(::operator new(count * sizeof(T), kAlignment)); }
  void deallocate(T* data, std::size_t /*count*/) { ::operator delete(data, kAlignment); }
  bool operator==(const CacheAligned&) const = default;
};

template <class T>
using Buffer = std::vector<T, CacheAligned<T>>;

/// Grows a scratch buffer to at least `size` elements and returns its start.
template <class T>
T* grown(Buffer<T>& buffer, std::size_t size) {
  if (buffer.size() < size) buffer.resize(size);
  return buffer.data();
}

constexpr std::size_t divide_up(std::size_t value, std::size_t step) { return (value + step - 1) / step; }
constexpr std::size_t round_up(std::size_t value, std::size_t step) { return divide_up(value, step) * step; }

/// A dense row-major array.
template <class T>
class Grid {
 public:
  Grid() = default;
  Grid(std::size_t rows, std::size_t columns) : rows_(rows), columns_(columns), values_(rows * columns) {}

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t columns() const { return columns_; }
  [[nodiscard]] T* data() { return values_.data(); }
  [[nodiscard]] const T* data() const { return values_.data(); }
  [[nodiscard]] std::span<T> values() { return values_; }
  [[nodiscard]] std::span<const T> values() const { return values_; }
  [[nodiscard]] std::span<T> row(std::size_t i) { return {data() + i * columns_, columns_}; }
  [[nodiscard]] std::span<const T> row(std::size_t i) const { return {data() + i * columns_, columns_}; }
  T& operator()(std::size_t i, std::size_t j) { return values_[i * columns_ + j]; }
  const T& operator()(std::size_t i, std::size_t j) const { return values_[i * columns_ + j]; }
  bool operator==(const Grid&) const = default;

 private:
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  Buffer<T> values_;
};

using Matrix = Grid<float>;

[[nodiscard]] float dot(std::span<const float> a, std::span<const float> b);
/// target += scale * source
void add_scaled(std::span<float> target, std::span<const float> source, float scale);
/// Scales to unit length. A zero vector stays zero.
void normalize(std::span<float> vector);
[[nodiscard]] Matrix unit_rows(Matrix matrix);
[[nodiscard]] Matrix rows_at(const Matrix& matrix, std::span<const std::int32_t> rows);
/// The mean of the rows, as a matrix of one row.
[[nodiscard]] Matrix mean_row(const Matrix& matrix);
void subtract_row(Matrix& matrix, std::span<const float> row);

}  // namespace vl
