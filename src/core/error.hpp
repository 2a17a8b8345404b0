#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace vl {

/// A failure that the user can act on: what happened, and what to do about it.
class Error : public std::runtime_error {
 public:
  Error(const std::string& message, std::string remedy) : std::runtime_error(message), remedy_(std::move(remedy)) {}
  [[nodiscard]] const std::string& remedy() const { return remedy_; }

 private:
  std::string remedy_;
};

/// The input or the options are at fault, rather than the machine or the network.
class InputError : public Error {
 public:
  using Error::Error;
};

/// The user stopped the work.
class Cancelled : public Error {
 public:
  Cancelled() : Error("cancelled", "Finished results and vectors are kept.") {}
};

}  // namespace vl
