// Regular expressions in Java's syntax. They match code points, and several threads may use one at once.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace scriptella {

struct RegexOptions {
  bool ignoreCase = false;  // ASCII only.
  bool dotMatchesLineBreak = false;
};

class Regex {
 public:
  // Group 0 is the match. A group that took no part is nothing.
  using Groups = std::vector<std::optional<std::string_view>>;

  // Throws an Error that quotes an invalid pattern.
  explicit Regex(std::string_view pattern, RegexOptions options = {});

  // The subject is valid UTF-8. All three throw Error when a match passes the limit on backtracking.
  [[nodiscard]] bool isFoundIn(std::string_view subject) const;
  [[nodiscard]] bool matchesWhole(std::string_view subject) const;
  // The first match at or after byte `from`. The groups borrow `subject`.
  bool find(std::string_view subject, Groups& groups, std::size_t from = 0) const;

  [[nodiscard]] std::size_t groupCount() const;
  // The number of the group `(?<name>...)`, if there is one.
  [[nodiscard]] std::optional<std::size_t> groupNamed(const std::string& name) const;
  // A pattern that matches exactly `text`.
  static std::string quote(std::string_view text);

 private:
  struct Compiled;
  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace scriptella
