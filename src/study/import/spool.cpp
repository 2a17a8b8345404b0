#include "study/import/spool.hpp"

#include <fcntl.h>

#include <cstring>
#include <utility>

#include "core/digest.hpp"

namespace vl {
namespace {

/// Passes each member to `move`, which writes or reads it. `Clean` is const when writing.
template <class Clean, class Move>
void each_member(Clean& clean, const Move& move) {
  auto& row = clean.row;
  const auto all = [&](auto&... members) { (move(members), ...); };
  all(row.source, row.number, row.note, row.set_aside, row.has_lyrics_column, clean.detected_language);
  all(clean.lyrics.status, clean.lyrics.text, clean.lyrics.sections, clean.lyrics.times, clean.lyrics.had_boilerplate);
  for (auto& field : row.fields.values) move(field);
  std::size_t others = row.others.size();
  move(others);
  if constexpr (!std::is_const_v<Clean>) row.others.resize(others);
  for (auto& [name, value] : row.others) all(name, value);
}

}  // namespace

Spool::Spool(const Path& path) : file_(path, O_RDWR | O_CREAT | O_EXCL) { remove(path); }

std::string Spool::pack(const CleanRow& row) {
  std::string bytes;
  each_member(row, [&]<class T>(const T& member) {
    if constexpr (std::is_same_v<T, std::string>) {
      const auto size = static_cast<std::uint32_t>(member.size());
      bytes.append(bytes_of(std::span(&size, 1))).append(member);
    } else {
      bytes += bytes_of(std::span(&member, 1));
    }
  });
  return bytes;
}

void Spool::append(const std::vector<std::string>& packed) {
  std::string bytes;
  for (const std::string& row : packed) {
    bytes += row;
    starts_.push_back(starts_.back() + row.size());
  }
  file_.write(bytes);
}

CleanRow Spool::operator[](std::size_t index) const {
  const std::string bytes = file_.read(starts_[index], starts_[index + 1] - starts_[index]);
  const char* at = bytes.data();
  const auto take = [&](auto& value) { std::memcpy(&value, std::exchange(at, at + sizeof value), sizeof value); };
  CleanRow row;
  each_member(row, [&]<class T>(T& member) {
    if constexpr (std::is_same_v<T, std::string>) {
      std::uint32_t size = 0;
      take(size);
      member.assign(std::exchange(at, at + size), size);
    } else {
      take(member);
    }
  });
  return row;
}

}  // namespace vl
