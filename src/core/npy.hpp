#pragma once

#include "core/files.hpp"
#include "core/matrix.hpp"

namespace vl {

/// NumPy's array format, for row-major float32 matrices. It also reads float64.
void write_npy(const Path& path, const Matrix& matrix);
[[nodiscard]] Matrix read_npy(const Path& path);

}  // namespace vl
