#include "app/word_vectors.hpp"

#include <fmt/format.h>

#include "app/tables.hpp"
#include "core/error.hpp"
#include "core/strings.hpp"
#include "word2vec/vector_file.hpp"

namespace vl {

std::size_t export_word_vectors(const Study& study, const std::string& run, const std::string& group,
                                const Path& output) {
  check_output(output);
  std::vector<std::string> names;
  Path file;
  scan_table(study, "bias.groups", {.run = run}, [&](const Table& groups) {
    for (std::size_t row = 0; row < groups.rows(); ++row) {
      if (groups["file"][row].is_null()) continue;
      if (names.emplace_back(groups["group"][row].text()) == group) file = groups["file"][row].text();
    }
  });
  if (file.empty())
    throw InputError(fmt::format("bias trained no vectors for a group \"{}\"", group),
                     suggestion(group, names) + "The table bias.groups lists them.");
  const WordVectors model = read_vector_file(study.result_folder(run, "bias") / file.filename());
  write_file(output, {vector_file_bytes(model, is_binary_vector_file(output))});
  return model.words.size();
}

}  // namespace vl
