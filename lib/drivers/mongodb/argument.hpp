// The arguments of an operation as they are written, compiled once and given their bindings on every run.
// Any number of threads may use one at once.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "drivers/mongodb/bson_writer.hpp"
#include "drivers/mongodb/place.hpp"
#include "expr/expression.hpp"

namespace scriptella::mongodb {

// Whether `written` is a string that is meant as `?name` or `?{expression}`, well formed or not.
bool isBinding(const Value& written) noexcept;

// What an undefined name gives. With Error, so does a dotted name such as `row.id` whose key is missing.
enum class Undefined : std::uint8_t { Null, Error };

// An argument that is read here and not by the server, such as a collection's name.
class Setting {
 public:
  Setting() = default;
  // Throws Error for a malformed binding.
  Setting(const Value& written, Compiler& compiler);

  [[nodiscard]] bool isBound() const noexcept { return binding_.has_value(); }
  [[nodiscard]] const Value& constant() const noexcept { return constant_; }
  [[nodiscard]] Value in(const Scope& scope) const { return binding_ ? binding_->bind(scope) : constant_.borrowed(); }

 private:
  Value constant_;
  std::optional<Expression> binding_;
};

// An argument that is sent as BSON.
class Argument {
 public:
  // Throws Error for a malformed or misplaced binding, and for Extended JSON whose content does not fit.
  Argument(const Value& written, Place place, Compiler& compiler, Undefined undefined = Undefined::Null);

  BsonType write(BsonWriter& writer, const Scope& scope) const;
  // What is bound, if the whole argument is a binding.
  [[nodiscard]] std::optional<Value> boundValue(const Scope& scope) const;

 private:
  void bind(const Value& written, Compiler& compiler);
  void compileWrapper(const Value& written, Compiler& compiler);
  void compileItems(const Value& written, Compiler& compiler);
  void makeConstant(const Value& written);
  [[nodiscard]] Value definedValue(const Scope& scope) const;
  [[nodiscard]] bool isMissingKey(const Scope& scope) const;

  Place place_;
  Undefined undefined_;
  BsonType type_ = BsonType::Null;  // Unless it is bound.
  std::string key_;                 // In its parent.

  // It is one of these three.
  std::string constant_;
  std::vector<Argument> items_;
  std::optional<Expression> binding_;
  std::string wrapper_;  // The Extended JSON key that converts what is bound, if any.

  // For a dotted name that must be defined: what stands before and after its last dot.
  std::optional<Expression> owner_;
  std::string ownKey_;
};

}  // namespace scriptella::mongodb
