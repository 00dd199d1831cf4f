#include "driver/source_text.hpp"

#include <algorithm>

namespace scriptella {
namespace {

SourceText::Origin originAt(const SourceText& source, std::size_t offset) {
  const auto after = std::ranges::upper_bound(source.origins, offset, {}, &SourceText::Origin::offset);
  if (after == source.origins.begin()) return {offset, {}, 1};
  const SourceText::Origin& origin = *std::prev(after);
  const char* const text = source.text.data();
  const auto lineBreaks = std::count(text + origin.offset, text + std::min(offset, source.text.size()), '\n');
  return {offset, origin.file, origin.line + static_cast<std::size_t>(lineBreaks)};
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
