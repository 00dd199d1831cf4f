// The content of a script, query or handler: its own text, includes and matching dialects, joined.
#pragma once

#include <string>
#include <vector>

namespace scriptella {

struct SourceText {
  // From `offset` on, the text comes from `file`, starting at `line`. An empty `file` is the job itself.
  struct Origin {
    std::size_t offset = 0;
    std::string file;
    std::size_t line = 1;
    bool operator==(const Origin&) const = default;
  };

  // `FILE:LINE` of the byte at `offset` if it came from an include, or else nothing. Takes time by the offset.
  [[nodiscard]] std::string originOf(std::size_t offset) const;
  // Drops the first `bytes`, keeping the origins true.
  void dropFront(std::size_t bytes);
  bool operator==(const SourceText&) const = default;

  std::string text;
  std::vector<Origin> origins;  // By rising offset.
};

// Content that is too large to hold at once.
class SourceStream {
 public:
  // Appends some more whole characters to `source`. False at the end.
  virtual bool readMore(SourceText& source) = 0;

 protected:
  ~SourceStream() = default;
};

}  // namespace scriptella
