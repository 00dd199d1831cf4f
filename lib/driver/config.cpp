// Reading a connection's properties.
#include "io/path.hpp"
#include "scriptella/driver.hpp"
#include "value/ascii.hpp"
#include "value/errors.hpp"

namespace scriptella {
namespace {

Error wrongKind(std::string_view name, std::string_view expected, std::string_view value) {
  return Error("the property " + inQuotes(name) + " must be " + std::string(expected) + ", not " + inQuotes(value));
}

}  // namespace

const std::string* ConnectionConfig::find(std::string_view name) const {
  for (const auto& [key, value] : properties) {
    if (key == name) return &value;
  }
  return nullptr;
}

std::string ConnectionConfig::text(std::string_view name, std::string_view otherwise) const {
  const std::string* const value = find(name);
  return value != nullptr ? *value : std::string(otherwise);
}

bool ConnectionConfig::flag(std::string_view name, bool otherwise) const {
  const std::string* const value = find(name);
  if (value == nullptr) return otherwise;
  if (const std::optional<bool> truth = parseFlag(*value)) return *truth;
  throw wrongKind(name, "true or false", *value);
}

std::uint64_t ConnectionConfig::count(std::string_view name, std::uint64_t otherwise) const {
  const std::string* const value = find(name);
  if (value == nullptr) return otherwise;
  if (const std::optional<std::uint64_t> number = parseCount(*value)) return *number;
  throw wrongKind(name, "a whole number, 0 or more", *value);
}

std::string ConnectionConfig::path() const { return resolveFileUrl(url, jobFolder); }

}  // namespace scriptella
