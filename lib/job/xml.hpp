// An XML document as a tree. No DTD or external entity is ever read.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace scriptella {

// An element, or a run of text.
struct XmlNode {
  [[nodiscard]] bool isText() const noexcept { return name.empty(); }
  // The attribute, or null.
  [[nodiscard]] const std::string* attribute(std::string_view attributeName) const;

  std::string name;
  std::string text;
  int line = 0;
  std::vector<std::pair<std::string, std::string>> attributes;
  std::vector<XmlNode> children;
};

// The root element. Throws a load error that has `file` and the line.
XmlNode parseXml(std::string_view bytes, const std::string& file);

// `text` as it must be written in an attribute or between tags.
std::string escapeXml(std::string_view text);

}  // namespace scriptella
