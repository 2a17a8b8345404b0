#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace vl {

/// Option values as a user typed them, by option name. Only lists have more than one.
using Settings = std::map<std::string, std::vector<std::string>>;

/// One option, bound to the member that it sets. Flags, config keys, the reference and cache keys derive from it.
class Field {
 public:
  using Target = std::variant<bool*, int*, double*, std::string*, std::vector<std::string>*, std::vector<double>*>;

  Field(std::string name, Target target, std::string help);

  Field& at_least(double bound);
  Field& at_most(double bound);
  Field& one_of(std::vector<std::string> choices);
  /// The paper's value, which replaces the default under --as-published.
  Field& published(std::string value);
  /// How the help names the value, such as NAME or FILE.
  Field& placeholder(std::string text);

  [[nodiscard]] const std::string& name() const { return name_; }
  /// The name with dashes, as on the command line.
  [[nodiscard]] std::string flag() const;
  [[nodiscard]] const std::string& help() const { return help_; }
  [[nodiscard]] const std::optional<std::string>& published() const { return published_; }
  [[nodiscard]] std::string placeholder() const;
  [[nodiscard]] bool is_switch() const { return std::holds_alternative<bool*>(target_); }
  [[nodiscard]] bool is_list() const;
  /// flag, integer, real, text, texts or reals.
  [[nodiscard]] std::string_view kind() const;
  [[nodiscard]] const std::vector<std::string>& choices() const { return choices_; }
  /// It names a file, a folder or a server, and so reaches beyond the study.
  [[nodiscard]] bool reaches_out() const;
  /// The bounds in words, or an empty string.
  [[nodiscard]] std::string bounds() const;
  /// The current value, as a user would type it.
  [[nodiscard]] std::string text() const;

  /// Parses, checks and stores. Throws InputError.
  void set(const std::vector<std::string>& values) const;

 private:
  template <class T>
  [[nodiscard]] T parse(const std::string& text) const;
  [[noreturn]] void refuse(const std::string& text, const std::string& expected) const;

  std::string name_;
  Target target_;
  std::string help_;
  std::string placeholder_;
  std::optional<double> least_;
  std::optional<double> most_;
  std::vector<std::string> choices_;
  std::optional<std::string> published_;
};

class Fields {
 public:
  template <class T>
  Field& add(std::string name, T& target, std::string help) {
    return fields_.emplace_back(std::move(name), &target, std::move(help));
  }

  [[nodiscard]] auto begin() const { return fields_.begin(); }
  [[nodiscard]] auto end() const { return fields_.end(); }

  /// Sets each field that `settings` names. Other names are left for other lists of fields.
  void apply(const Settings& settings) const;
  void apply_published() const;
  /// Every current value, by name.
  [[nodiscard]] std::map<std::string, std::string> values() const;

 private:
  std::deque<Field> fields_;
};

/// The fields of any options struct that has a `describe(Fields&, Options&)`.
template <class Options>
[[nodiscard]] Fields fields_of(Options& options) {
  Fields fields;
  describe(fields, options);
  return fields;
}

}  // namespace vl
