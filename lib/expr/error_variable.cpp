// A handler's `error`: a string that carries its members as JSON, for `errorMember` to read.
#include "expr/expression.hpp"
#include "value/ascii.hpp"
#include "value/errors.hpp"
#include "value/json/json.hpp"
#include "value/utf8.hpp"

namespace scriptella {
namespace {

// A message may quote input that is not UTF-8.
Value validText(std::string_view bytes) { return Value::text(withValidUtf8(bytes)); }

Value textOrNull(std::string_view text) { return text.empty() ? Value() : validText(text); }

}  // namespace

Value errorVariable(const Diagnostic& diagnostic) {
  const std::string type = diagnostic.types.empty() ? "java.lang.Exception" : diagnostic.types.front();
  const Value codes = Value::list();
  for (const std::string& code : diagnostic.codes) codes.append(validText(code));

  const Value members = Value::map();
  const auto put = [&](std::string_view name, const Value& value) { members.put(Value::textView(name), value); };
  put("message", validText(diagnostic.message));
  put("type", validText(type));
  put("location", textOrNull(diagnostic.element));
  put("sqlState", textOrNull(diagnostic.sqlState.value_or("")));
  put("vendorCode", diagnostic.vendorCode ? Value::integer(*diagnostic.vendorCode) : Value());
  put("errorCodes", codes);
  put("errorStatement", textOrNull(trimmed(diagnostic.statement)));

  Buffer json;
  appendJson(json, members, TimeZone());
  return Value::textWithJson(validText(type + ": " + diagnostic.message).chars(), json.view())
      .withForm(Form::ErrorText);
}

}  // namespace scriptella
