// An operation as it is written, and the checks that the compilers of all operations share. They throw Error.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "drivers/mongodb/operation.hpp"

namespace scriptella::mongodb {

struct Written {
  [[noreturn]] void failOnData(std::string_view expected) const;
  [[nodiscard]] const Value& data() const;
  // `value`, which must be a map or a binding.
  [[nodiscard]] const Value& document(const Value& value, std::string_view expected) const;

  Operation::Heading heading;
  const Value& keys;
  Compiler& compiler;
};

void checkKeys(const Value& map, std::span<const std::string_view> known, const std::string& owner);
// For a message: quoted text, an integer, or else the kind of value.
std::string describe(const Value& value);
// Extended JSON, or a binding, can turn out to be any type.
BsonType requireDocument(BsonType type, std::string_view key);
bool asFlag(const Value& value, std::string_view name);
std::int64_t asCount(const Value& value, std::string_view name);

// An optional setting that `Convert` reads. One that is not bound is checked at once.
template <auto Convert>
class Option {
 public:
  Option() = default;
  Option(const Value* written, std::string_view name, Compiler& compiler) : name_(name) {
    if (written != nullptr && !setting_.emplace(*written, compiler).isBound()) Convert(setting_->constant(), name);
  }
  [[nodiscard]] auto in(const Scope& scope) const {
    return setting_ ? Convert(setting_->in(scope), name_) : decltype(Convert({}, {})){};
  }

 private:
  std::string_view name_;
  std::optional<Setting> setting_;
};
using Flag = Option<asFlag>;
using Count = Option<asCount>;

}  // namespace scriptella::mongodb
