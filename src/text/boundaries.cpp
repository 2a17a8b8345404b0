#include "text/boundaries.hpp"

#include <unicode/brkiter.h>
#include <unicode/utext.h>

#include <array>
#include <memory>
#include <stdexcept>

namespace vl {

std::vector<std::string_view> cut_at(TextUnit unit, std::string_view text) {
  // An iterator is slow to make and cannot be shared between threads.
  thread_local std::array<std::unique_ptr<icu::BreakIterator>, 2> iterators;
  auto& iterator = iterators.at(static_cast<std::size_t>(unit));
  UErrorCode status = U_ZERO_ERROR;
  if (!iterator) {
    const auto create =
        unit == TextUnit::word ? icu::BreakIterator::createWordInstance : icu::BreakIterator::createCharacterInstance;
    iterator.reset(create(icu::Locale::getRoot(), status));
  }
  const icu::LocalUTextPointer view(
      utext_openUTF8(nullptr, text.data(), static_cast<std::int64_t>(text.size()), &status));
  if (U_FAILURE(status) != 0) throw std::runtime_error(u_errorName(status));
  iterator->setText(view.getAlias(), status);

  std::vector<std::string_view> parts;
  std::int32_t start = iterator->first();
  for (std::int32_t end = iterator->next(); end != icu::BreakIterator::DONE; start = end, end = iterator->next()) {
    parts.push_back(text.substr(start, end - start));
  }
  return parts;
}

}  // namespace vl
