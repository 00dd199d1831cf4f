#include "driver/lines/regex_template.hpp"

#include "value/text.hpp"

namespace scriptella {

RegexTemplate::Expanded RegexTemplate::expand(const Scope& scope) {
  std::string pattern;
  for (const Template::Part& part : template_.parts()) {
    const Evaluated result = part.reference ? part.reference->substitute(scope) : Evaluated{.unresolved = true};
    if (result.unresolved) {
      pattern += part.text;
      continue;
    }
    const bool isLiteral = result.rowData && part.reference && part.reference->isName();
    if (isLiteral && result.value.isNull()) return {};
    const std::string text = textOf(result.value, scope.zone());
    pattern += isLiteral ? Regex::quote(text) : text;
  }
  if (pattern.empty()) return {.isEmpty = true};
  if (pattern != lastPattern_) {
    lastRegex_ = Regex(pattern, options_);
    lastPattern_ = std::move(pattern);
  }
  return {.regex = lastRegex_};
}

}  // namespace scriptella
