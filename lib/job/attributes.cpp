#include "job/attributes.hpp"

#include <algorithm>

#include "expr/template.hpp"
#include "job/load_error.hpp"
#include "value/ascii.hpp"
#include "value/number.hpp"
#include "value/text.hpp"

namespace scriptella {
namespace {

// The quote of the string literal that is open at the end of `expression`, or 0.
char openQuote(std::string_view expression) {
  char quote = 0;
  for (std::size_t at = 0; at < expression.size(); ++at) {
    const char c = expression[at];
    if (quote == 0) {
      if (c == '\'' || c == '"') quote = c;
    } else if (c == '\\') {
      ++at;
    } else if (c == quote) {
      quote = 0;
    }
  }
  return quote;
}

// A sub-job's `if` may have a value of its caller's row put into it, which must stay a value.
void appendRowData(std::string& expression, const std::string& data, const Expression& reference) {
  const char quote = openQuote(expression);
  if (quote == 0 && data != "true" && data != "false" && !parseJsonNumber(data)) {
    throw Error("a value of a row would become part of the expression; write " + reference.text() + " without $");
  }
  for (const char c : data) {
    if (c == quote || c == '\\') expression += '\\';
    expression += c;
  }
}

std::string expandCondition(const std::string& written, const Scope& scope, Compiler& compiler) {
  std::string expression;
  const Template pieces(written, compiler);
  for (const Template::Part& part : pieces.parts()) {
    const Evaluated result = part.reference ? part.reference->evaluate(scope) : Evaluated();
    if (!part.reference || result.value.isNull()) {
      expression += part.text;
    } else if (result.rowData) {
      appendRowData(expression, textOf(result.value, scope.zone()), *part.reference);
    } else {
      expression += textOf(result.value, scope.zone());
    }
  }
  return expression;
}

}  // namespace

Error Attributes::fault(std::string message) const { return loadError(file_, node_.line, std::move(message)); }

std::string Attributes::text(std::string_view name) const {
  const std::string* const written = node_.attribute(name);
  if (written == nullptr) return {};
  return atLine(file_, node_.line, [&] { return properties_.expand(*written); });
}

bool Attributes::flag(std::string_view name) const {
  const std::string value = text(name);
  const std::optional<bool> truth = value.empty() ? false : parseFlag(value);
  if (!truth) throw fault(std::string(name) + " must be true or false, not " + inQuotes(value));
  return *truth;
}

std::optional<Regex> Attributes::regex(std::string_view name) const {
  const std::string pattern = text(name);
  if (pattern.empty()) return std::nullopt;
  return atLine(file_, node_.line, [&] { return Regex(pattern, {.ignoreCase = true, .dotMatchesLineBreak = true}); });
}

std::optional<Expression> Attributes::condition(Compiler& compiler) const {
  const std::string* const written = node_.attribute("if");
  if (written == nullptr || trimmed(*written).empty()) return std::nullopt;
  return atLine(file_, node_.line, [&] {
    const std::string expression = expandCondition(*written, properties_.scope(), compiler);
    // An empty property is no reason to run the element.
    return compiler.expression(trimmed(expression).empty() ? "false" : expression);
  });
}

const std::string& Attributes::href() const {
  const std::string* const written = node_.attribute("href");
  if (written == nullptr || written->empty()) throw fault("<include> needs an href");
  return *written;
}

Encoding Attributes::encoding() const {
  const std::string name = text("encoding");
  return name.empty() ? Encoding() : atLine(file_, node_.line, [&] { return Encoding::named(name); });
}

const XmlNode* Attributes::fallback() const {
  const auto found = std::ranges::find(node_.children, "fallback", &XmlNode::name);
  return found == node_.children.end() ? nullptr : &*found;
}

}  // namespace scriptella
