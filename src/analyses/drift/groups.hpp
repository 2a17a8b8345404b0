#pragma once

#include "analyses/drift/options.hpp"

namespace vl::drift {

struct Group {
  std::string name;
  /// Places in the corpus.
  std::vector<std::int32_t> songs;
  /// Before sampling.
  std::size_t available = 0;
  /// The mean of its songs' values; NaN unless they are numbers.
  double time = 0;
};

struct Groups {
  std::vector<Group> all;
  /// What was joined, sampled or left out.
  std::vector<std::string> notes;
  bool is_sampled = false;

  [[nodiscard]] bool is_ordered() const;
};

/// Throws InputError unless there are two or more.
[[nodiscard]] Groups make_groups(const Corpus& corpus, const Options& options, std::uint64_t seed);

}  // namespace vl::drift
