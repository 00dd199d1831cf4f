#include "engine/body.hpp"

#include <algorithm>

#include "engine/content_reader.hpp"
#include "value/ascii.hpp"

namespace scriptella {
namespace {

constexpr std::size_t kMostVersions = 16;
// A longer script is handed to its driver as a stream.
constexpr std::size_t kLargestKeptText = std::size_t{256} << 10;

}  // namespace

bool Body::isBlank() const {
  return std::ranges::all_of(content_.parts, [](const ContentPart& part) {
    return part.type == ContentPart::Type::Text && trimmed(part.text).empty();
  });
}

SourceText Body::readWhole(const Scope& scope) const {
  ContentReader reader(content_, link_, scope);
  SourceText source;
  while (reader.readMore(source)) link_.spec().config.run->checkpoint();
  return source;
}

void Body::runIncludes(const ScriptCall& call) {
  ContentReader reader(content_, link_, call.scope);
  SourceText source;
  while (reader.readMore(source)) {
    if (source.text.size() > kLargestKeptText) {
      return call.connection.runStream(std::move(source), reader, compiler_, call);
    }
  }
  versionFor(std::move(source), call.connection, false).script->run(call);
}

Body::Version& Body::versionFor(SourceText source, CompiledConnection& connection, bool isQuery) {
  if (const auto known = std::ranges::find(versions_, source, &Version::source); known != versions_.end())
    return *known;
  Version version{std::move(source)};
  if (isQuery) {
    version.query = connection.prepareQuery(version.source, compiler_);
  } else {
    version.script = connection.prepareScript(version.source, compiler_);
  }
  if (versions_.size() == kMostVersions) versions_.pop_back();
  return versions_.emplace_back(std::move(version));
}

}  // namespace scriptella
