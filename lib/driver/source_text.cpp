#include "driver/source_text.hpp"

#include <algorithm>

#include "io/line_count.hpp"

namespace scriptella {
namespace {

SourceText::Origin originAt(const SourceText& source, std::size_t offset) {
  const auto after = std::ranges::upper_bound(source.origins, offset, {}, &SourceText::Origin::offset);
  if (after == source.origins.begin()) return {offset, {}, 1};
  const SourceText::Origin& origin = *std::prev(after);
  const std::string_view before = std::string_view(source.text).substr(0, offset);
  return {offset, origin.file, origin.line + countLineFeeds(before.substr(std::min(origin.offset, before.size())))};
}

}  // namespace

std::string SourceText::originOf(std::size_t offset) const {
  const Origin origin = originAt(*this, offset);
  return origin.file.empty() ? std::string() : origin.file + ":" + std::to_string(origin.line);
}

void SourceText::dropFront(std::size_t bytes) {
  Origin first = originAt(*this, bytes);
  std::erase_if(origins, [&](const Origin& origin) { return origin.offset <= bytes; });
  origins.insert(origins.begin(), std::move(first));
  for (Origin& origin : origins) origin.offset -= bytes;
  text.erase(0, bytes);
}

}  // namespace scriptella
