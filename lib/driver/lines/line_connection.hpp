// What the text and CSV connections share beyond FileConnection: `eol`, `trim`, `skip_lines` and the formats.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "driver/file/file_connection.hpp"
#include "driver/format/formats.hpp"

namespace scriptella {

struct LineSettings {
  std::string eol;
  bool trim;
  std::uint64_t skipLines;
  std::uint64_t mostRecordBytes;
  Formats formats;
};

class LineConnection : public FileConnection {
 public:
  [[nodiscard]] const LineSettings& settings() const noexcept { return settings_; }
  // Ends the line that `out` holds from `start` on. Throws Error if the encoding cannot hold it.
  void endLine(Buffer& out, std::size_t start) const {
    out.append(settings_.eol);
    encoding().checkWritable(out.view().substr(start));
  }

 protected:
  explicit LineConnection(const ConnectionConfig& config);

 private:
  const LineSettings settings_;
};

// The lines of an element's text. A line break at the very end starts no other line.
std::vector<std::string_view> linesOf(std::string_view text);

}  // namespace scriptella
