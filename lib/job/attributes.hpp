// An element's attributes, expanded with the job's properties. A bad one is a load error at the element's line.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "job/job.hpp"
#include "job/xml.hpp"

namespace scriptella {

class Attributes {
 public:
  Attributes(const XmlNode& node, const std::string& file, const JobProperties& properties)
      : node_(node), file_(file), properties_(properties) {}

  // Empty if absent.
  [[nodiscard]] std::string text(std::string_view name) const;
  [[nodiscard]] bool flag(std::string_view name) const;
  [[nodiscard]] std::optional<Regex> regex(std::string_view name) const;
  [[nodiscard]] std::optional<Expression> condition(Compiler& compiler) const;
  // Of an `<include>`: its `href` as written, its encoding, and its `<fallback>` or null.
  [[nodiscard]] const std::string& href() const;
  [[nodiscard]] Encoding encoding() const;
  [[nodiscard]] const XmlNode* fallback() const;

  [[nodiscard]] Error fault(std::string message) const;

 private:
  const XmlNode& node_;
  const std::string& file_;
  const JobProperties& properties_;
};

}  // namespace scriptella
