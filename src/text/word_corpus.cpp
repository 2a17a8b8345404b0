#include "text/word_corpus.hpp"

#include "core/matrix.hpp"
#include "core/parallel.hpp"

namespace vl {

WordCorpus index_words(std::size_t texts, const std::function<void(std::size_t, const EmitWord&)>& read) {
  constexpr std::size_t kRun = 1024;
  WordCorpus corpus{.texts = std::vector<std::vector<std::int32_t>>(texts)};
  // Each run numbers its own words; the runs are then merged in order.
  std::vector<WordIndex> local(divide_up(texts, kRun));
  parallel_runs(texts, kRun, [&](std::size_t begin, std::size_t end) {
    std::vector<std::int32_t> ids;
    const EmitWord emit = [&](std::string_view word) { ids.push_back(local[begin / kRun].add(word)); };
    for (std::size_t i = begin; i < end; ++i) {
      ids.clear();
      read(i, emit);
      corpus.texts[i] = ids;
    }
  });
  std::vector<std::vector<std::int32_t>> global(local.size());
  for (std::size_t run = 0; run < local.size(); ++run) {
    for (std::size_t id = 0; id < local[run].size(); ++id) global[run].push_back(corpus.words.add(local[run][id]));
  }
  parallel_runs(texts, kRun, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      for (std::int32_t& id : corpus.texts[i]) id = global[begin / kRun][id];
    }
  });
  return corpus;
}

}  // namespace vl
