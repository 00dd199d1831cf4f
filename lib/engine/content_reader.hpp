// Joins an element's text, matching dialects and includes, a piece at a time.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "engine/link.hpp"
#include "io/text_file.hpp"

namespace scriptella {

class ContentReader final : public SourceStream {
 public:
  // `link` is open. `scope` serves the `href` of includes.
  ContentReader(const Content& content, Link& link, const Scope& scope);

  bool readMore(SourceText& source) override;

 private:
  [[nodiscard]] bool matches(const ContentPart& dialect) const;
  void open(const ContentPart& include, SourceText& source);

  Link& link_;
  RunContext& run_;
  const Scope& scope_;
  std::vector<std::span<const ContentPart>> remaining_;  // At each level of nesting.
  std::unique_ptr<TextFile> file_;
  Buffer piece_;
};

}  // namespace scriptella
