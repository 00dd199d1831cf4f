#include "driver/lines/line_connection.hpp"

#include <algorithm>

#include "io/byte_scan.hpp"
#include "io/record_window.hpp"

namespace scriptella {
namespace {

// A value's length has 32 bits.
constexpr std::uint64_t kLargestRecordLimit = std::uint64_t{1} << 31;

LineSettings settingsOf(const ConnectionConfig& config) {
  const std::string* const eol = config.find("eol");
  return {.eol = eol != nullptr ? *eol : "\n",
          .trim = config.flag("trim", true),
          .skipLines = config.count("skip_lines", 0),
          .mostRecordBytes = std::min(config.count("max_record_size", kDefaultMostRecordBytes), kLargestRecordLimit),
          .formats = Formats(config)};
}

}  // namespace

LineConnection::LineConnection(const ConnectionConfig& config)
    : FileConnection(config), settings_(settingsOf(config)) {}

std::vector<std::string_view> linesOf(std::string_view text) {
  std::vector<std::string_view> lines;
  while (const std::optional<std::string_view> line = takeLine(text, true)) lines.push_back(*line);
  return lines;
}

}  // namespace scriptella
