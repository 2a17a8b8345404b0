#include "core/fields.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/error.hpp"
#include "core/strings.hpp"

namespace vl {

Field::Field(std::string name, Target target, std::string help)
    : name_(std::move(name)), target_(target), help_(std::move(help)) {}

Field& Field::at_least(double bound) {
  least_ = bound;
  return *this;
}

Field& Field::at_most(double bound) {
  most_ = bound;
  return *this;
}

Field& Field::one_of(std::vector<std::string> choices) {
  choices_ = std::move(choices);
  return *this;
}

Field& Field::published(std::string value) {
  published_ = std::move(value);
  return *this;
}

Field& Field::placeholder(std::string text) {
  placeholder_ = std::move(text);
  return *this;
}

std::string Field::flag() const { return replace_all(name_, "_", "-"); }

std::string Field::placeholder() const {
  if (!placeholder_.empty() || is_switch()) return placeholder_;
  if (!choices_.empty()) return join(choices_, "|");
  if (std::holds_alternative<int*>(target_)) return "N";
  if (std::holds_alternative<double*>(target_)) return "X";
  return std::holds_alternative<std::vector<double>*>(target_) ? "X,X" : "TEXT";
}

bool Field::is_list() const {
  return std::holds_alternative<std::vector<std::string>*>(target_) ||
         std::holds_alternative<std::vector<double>*>(target_);
}

std::string_view Field::kind() const {
  constexpr std::array kKinds{"flag", "integer", "real", "text", "texts", "reals"};
  return kKinds.at(target_.index());
}

bool Field::reaches_out() const {
  return std::ranges::any_of(std::array{"FILE", "FOLDER", "STUDY", "URL"},
                             [&](const char* word) { return placeholder_.find(word) != std::string::npos; });
}

std::string Field::bounds() const {
  if (least_ && most_) return fmt::format("from {} to {}", *least_, *most_);
  if (least_) return fmt::format("at least {}", *least_);
  return most_ ? fmt::format("at most {}", *most_) : "";
}

std::string Field::text() const {
  return std::visit(
      []<class T>(T* target) {
        if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::string>) {
          return fmt::to_string(*target);
        } else {
          return fmt::to_string(fmt::join(*target, ","));
        }
      },
      target_);
}

void Field::refuse(const std::string& text, const std::string& expected) const {
  throw InputError(fmt::format("--{} cannot be \"{}\"", flag(), text), fmt::format("Give {}.", expected));
}

template <class T>
T Field::parse(const std::string& text) const {
  if constexpr (std::is_same_v<T, bool>) {
    const auto value = parse_flag(text);
    if (!value) refuse(text, "true or false");
    return *value;
  } else if constexpr (std::is_same_v<T, std::string>) {
    if (!choices_.empty() && std::ranges::find(choices_, text) == choices_.end()) {
      refuse(text, "one of " + join(choices_, ", "));
    }
    return text;
  } else {
    const auto value = parse_number<T>(trim(text));
    if (!value || !std::isfinite(*value) || (least_ && *value < *least_) || (most_ && *value > *most_)) {
      refuse(text, (std::is_integral_v<T> ? "a whole number" : "a number") + (bounds().empty() ? "" : ", " + bounds()));
    }
    return *value;
  }
}

void Field::set(const std::vector<std::string>& values) const {
  std::visit(
      [&]<class T>(T* target) {
        if constexpr (std::is_same_v<T, std::vector<std::string>>) {
          *target = values;
        } else if constexpr (std::is_same_v<T, std::vector<double>>) {
          const std::string list = join(values, ",");
          target->clear();
          for (const auto part : split(list, ',')) target->push_back(parse<double>(std::string(part)));
        } else {
          if (values.size() != 1) refuse(join(values, ", "), "one value");
          *target = parse<T>(values.front());
        }
      },
      target_);
}

void Fields::apply(const Settings& settings) const {
  for (const Field& field : fields_) {
    if (const auto found = settings.find(field.name()); found != settings.end()) field.set(found->second);
  }
}

void Fields::apply_published() const {
  for (const Field& field : fields_) {
    if (const auto& value = field.published()) field.set({*value});
  }
}

std::map<std::string, std::string> Fields::values() const {
  std::map<std::string, std::string> values;
  for (const Field& field : fields_) values[field.name()] = field.text();
  return values;
}

}  // namespace vl
