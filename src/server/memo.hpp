#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>

namespace vl {

/// Keeps a value for as long as the stamp of what it was made from stays the same. Threads may share one.
template <class T>
class Memo {
 public:
  /// `make` returns a std::shared_ptr.
  template <class Make>
  std::shared_ptr<T> get(const std::string& stamp, const Make& make) {
    const std::scoped_lock lock(mutex_);
    if (!value_ || stamp != stamp_) {
      value_.reset();
      value_ = make();
      stamp_ = stamp;
    }
    return value_;
  }

 private:
  std::mutex mutex_;
  std::string stamp_;
  std::shared_ptr<T> value_;
};

}  // namespace vl
