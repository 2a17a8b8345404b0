#include <atomic>

#include "core/error.hpp"
#include "core/fields.hpp"
#include "core/parallel.hpp"
#include "core/strings.hpp"
#include "stats/summary.hpp"
#include "support.hpp"

namespace vl {
namespace {

TEST(Fields, ParseAndCheck) {
  int count = 3;
  std::string kind = "a";
  std::vector<double> levels;
  Fields fields;
  fields.add("the_count", count, "").at_least(2).published("7");
  fields.add("kind", kind, "").one_of({"a", "b"});
  fields.add("levels", levels, "").at_most(1);
  fields.apply_published();
  fields.apply({{"kind", {"b"}}, {"levels", {"0.5,0.75", "1"}}, {"unrelated", {"x"}}});
  EXPECT_EQ(fields.values(),
            (std::map<std::string, std::string>{{"the_count", "7"}, {"kind", "b"}, {"levels", "0.5,0.75,1"}}));
  for (const char* bad : {"1", "2.5", "", "two", "99999999999"})
    EXPECT_THROW(fields.apply({{"the_count", {bad}}}), InputError) << bad;
  EXPECT_THROW(fields.apply({{"kind", {"c"}}}), InputError);
  EXPECT_THROW(fields.apply({{"levels", {"nan"}}}), InputError);
}

TEST(Parallel, RethrowsTheLowestFailure) {
  for (const int threads : {1, 4}) {
    with_threads(threads, [] {
      try {
        parallel_for(1000, [](std::size_t i) {
          if (i % 100 == 37) throw std::runtime_error(std::to_string(i));
        });
        FAIL();
      } catch (const std::runtime_error& error) {
        EXPECT_STREQ(error.what(), "37");
      }
    });
  }
}

TEST(Parallel, VisitsEachIndexOnce) {
  std::vector<std::atomic<int>> visits(1001);
  with_threads(3, [&] {
    parallel_runs(visits.size(), 7, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) ++visits[i];
    });
  });
  for (const auto& count : visits) ASSERT_EQ(count, 1);
}

TEST(Random, IsNormalAndSplitsByPurpose) {
  Random random(1, "a");
  std::vector<double> values(20000);
  for (double& value : values) value = random.normal();
  EXPECT_NEAR(mean(values), 0, 0.03);
  EXPECT_NEAR(sample_deviation(values), 1, 0.03);
  EXPECT_EQ(Random(1, "a", 2).next(), Random(1, "a", 2).next());
  EXPECT_NE(Random(1, "a", 2).next(), Random(1, "b", 2).next());
}

TEST(Groups, AreNumberedBySize) { EXPECT_EQ(numbered_by_size(Labels{5, -1, 2, 2, 9}), (Labels{1, -1, 0, 0, 2})); }

TEST(Strings, SuggestOnlyLikelyCorrections) {
  const std::vector<std::string> known{"neighbors", "seed"};
  EXPECT_EQ(suggestion("neighbours", known), "Did you mean neighbors? ");
  EXPECT_EQ(suggestion("colour", known), "");
}

}  // namespace
}  // namespace vl
