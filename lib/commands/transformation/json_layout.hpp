// Writes flat records as JSON objects, in which the dots of names nest. Any number of threads may use one.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "scriptella/value.hpp"
#include "value/buffer.hpp"

namespace scriptella::transformation {

class JsonLayout {
 public:
  // Throws Error for a name with an empty or all-digit part, a repeated name, and `a` beside `a.b`.
  explicit JsonLayout(const std::vector<std::string>& names);

  // `cells` has a string for each name. Empty ones are left out, and so are objects that this leaves empty.
  void append(Buffer& out, std::span<const Value> cells) const;

 private:
  struct Member {
    std::string key;                     // In quotes, with its colon.
    std::size_t column = 0;              // The first name that has it.
    std::vector<std::size_t> members{};  // None for a string.
  };

  bool appendMembers(Buffer& out, const Member& object, std::span<const Value> cells) const;

  std::vector<Member> members_;  // The first is the record.
};

}  // namespace scriptella::transformation
