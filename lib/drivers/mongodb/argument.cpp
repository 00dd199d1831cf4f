#include "drivers/mongodb/argument.hpp"

#include <algorithm>
#include <array>

#include "value/ascii.hpp"
#include "value/errors.hpp"
#include "value/json/extended.hpp"
#include "value/number.hpp"
#include "value/text.hpp"

namespace scriptella::mongodb {
namespace {

constexpr std::array<std::string_view, 6> kConvertingWrappers{"$oid",        "$date",         "$numberInt",
                                                              "$numberLong", "$numberDouble", "$numberDecimal"};

Expression compileBinding(std::string_view text, Compiler& compiler) {
  if (text[1] == '{' && text.ends_with('}')) return compiler.expression(text.substr(2, text.size() - 3));
  const std::string_view name = text.substr(1);
  if (std::ranges::all_of(name, isNameChar)) return compiler.variable(name);
  throw Error("the string " + inQuotes(text) +
              " starts as a binding, which must be the whole string; build text inside one: \"?{id + '-x'}\"");
}

// The first binding within `written`, or null.
const Value* findBinding(const Value& written) {
  if (!written.isContainer()) return isBinding(written) ? &written : nullptr;
  for (std::size_t i = 0; i < written.size(); ++i) {
    if (const Value* found = findBinding(written.isMap() ? written.valueAt(i) : written.elements()[i])) return found;
  }
  return nullptr;
}

bool isWrapper(const Value& written) {
  for (std::size_t i = 0; written.isMap() && i < written.size(); ++i) {
    if (isWrapperKey(written.keyAt(i).chars())) return true;
  }
  return false;
}

// `7.0` as `7`.
std::string wholeDigitsOf(const Value& number) {
  Buffer digits;
  appendPlainDigits(digits, number);
  const std::string_view text = digits.view();
  const std::size_t point = std::min(text.find('.'), text.size());
  return std::string(text.find_first_not_of(".0", point) == std::string_view::npos ? text.substr(0, point) : text);
}

// A bound value as the content of `wrapper` would be written.
Value contentFor(std::string_view wrapper, const Value& bound, const TimeZone& zone) {
  const bool isWhole = wrapper == "$date" || wrapper == "$numberInt" || wrapper == "$numberLong";
  if (bound.isDate()) return contentFor(wrapper, Value::integer(millisOf(bound, zone)), zone);
  if (bound.isNumber()) {
    return contentFor(wrapper, Value::text(isWhole ? wholeDigitsOf(bound) : textOf(bound, zone)), zone);
  }
  if (!bound.isText() || wrapper != "$date") return bound;
  if (const auto date = parseIsoDate(bound.chars())) return Value::integer(millisOf(*date, zone));
  const auto millis = parseJsonNumber(bound.chars());
  return millis && millis->kind() == Kind::Integer ? *millis : bound;
}

BsonType writeConverted(BsonWriter& writer, std::string_view wrapper, const Value& bound) {
  if (bound.isNull()) return BsonType::Null;
  Arena arena;
  const Value content = contentFor(wrapper, bound, writer.zone());
  return writer.value(fromExtendedJson(arena.map(std::array{Value::textView(wrapper), content.borrowed()}), arena));
}

}  // namespace

bool isBinding(const Value& written) noexcept {
  if (!written.isText() || written.chars().size() < 2 || written.chars()[0] != '?') return false;
  const char first = written.chars()[1];
  return first == '{' || (isNameChar(first) && first != '.');
}

Setting::Setting(const Value& written, Compiler& compiler) {
  if (isBinding(written)) {
    binding_ = compileBinding(written.chars(), compiler);
  } else {
    Arena arena;
    constant_ = fromExtendedJson(written, arena).owned();
  }
}

Argument::Argument(const Value& written, Place place, Compiler& compiler, Undefined undefined)
    : place_(place), undefined_(undefined) {
  if (findBinding(written) == nullptr) {
    makeConstant(written);
  } else if (isBinding(written)) {
    bind(written, compiler);
  } else if (isWrapper(written)) {
    compileWrapper(written, compiler);
  } else {
    compileItems(written, compiler);
  }
}

void Argument::makeConstant(const Value& written) {
  Arena arena;
  Buffer bytes;
  const TimeZone unused;
  type_ = BsonWriter(bytes, unused, Decimals::Auto).value(fromExtendedJson(written, arena));
  constant_ = bytes.str();
}

void Argument::bind(const Value& written, Compiler& compiler) {
  checkBindable(place_, written.chars());
  binding_ = compileBinding(written.chars(), compiler);
  const std::string_view name = trimmed(binding_->text());
  const std::size_t dot = name.rfind('.');
  if (undefined_ == Undefined::Error && dot != std::string_view::npos && std::ranges::all_of(name, isNameChar)) {
    owner_ = compiler.variable(name.substr(0, dot));
    ownKey_ = name.substr(dot + 1);
  }
}

void Argument::compileWrapper(const Value& written, Compiler& compiler) {
  wrapper_ = written.keyAt(0).chars();
  const Value* content = &written.valueAt(0);
  if (wrapper_ == "$date" && content->isMap() && content->size() == 1 && content->find("$numberLong") != nullptr) {
    content = &content->valueAt(0);
  }
  if (written.size() != 1 || !isBinding(*content) || std::ranges::count(kConvertingWrappers, wrapper_) == 0) {
    throw Error("the Extended JSON wrapper " + wrapper_ + " cannot take the binding " +
                inQuotes(findBinding(written)->chars()));
  }
  bind(*content, compiler);
}

void Argument::compileItems(const Value& written, Compiler& compiler) {
  type_ = written.isMap() ? BsonType::Document : BsonType::Array;
  for (std::size_t i = 0; i < written.size(); ++i) {
    if (written.isMap()) {
      const std::string_view key = written.keyAt(i).chars();
      items_.emplace_back(written.valueAt(i), placeOfMember(place_, key), compiler, undefined_).key_ = key;
    } else {
      items_.emplace_back(written.elements()[i], placeOfElement(place_), compiler, undefined_).key_ = std::to_string(i);
    }
  }
}

std::optional<Value> Argument::boundValue(const Scope& scope) const {
  if (!binding_) return std::nullopt;
  Value value = undefined_ == Undefined::Null ? binding_->bind(scope) : definedValue(scope);
  return spellsJson(value) ? spelledValue(value) : std::move(value);
}

Value Argument::definedValue(const Scope& scope) const {
  Evaluated result = binding_->evaluate(scope);
  if (!result.unresolved && !(result.value.isNull() && isMissingKey(scope))) return std::move(result.value);
  throw Error(inQuotes(binding_->text()) +
              " is undefined, and as null in this filter it would match every document that lacks the field");
}

bool Argument::isMissingKey(const Scope& scope) const {
  if (!owner_) return false;
  const Evaluated owner = owner_->evaluate(scope);
  if (owner.unresolved) return false;  // The whole dotted name is a variable.
  return owner.value.isNull() || (owner.value.isMap() && owner.value.find(ownKey_) == nullptr);
}

BsonType Argument::write(BsonWriter& writer, const Scope& scope) const {
  if (const std::optional<Value> bound = boundValue(scope)) {
    if (wrapper_.empty()) return writeBound(writer, place_, *bound);
    if (place_ != Place::Projected) return writeConverted(writer, wrapper_, *bound);
    return writer.document(
        [&] { writer.element("$literal", [&] { return writeConverted(writer, wrapper_, *bound); }); });
  }
  if (items_.empty()) {
    writer.out().append(constant_);
    return type_;
  }
  const auto writeItems = [&] {
    for (const Argument& item : items_) writer.element(item.key_, [&] { return item.write(writer, scope); });
  };
  return writer.document(writeItems, type_);
}

}  // namespace scriptella::mongodb
