#include "expr/template.hpp"

#include "value/ascii.hpp"
#include "value/text.hpp"

namespace scriptella {

std::size_t referenceLength(std::string_view text, std::size_t dollar) noexcept {
  std::size_t end = dollar + 1;
  if (end < text.size() && text[end] == '{') {
    const std::size_t close = findClosingBrace(text, end);
    const bool isExpression =
        close != std::string_view::npos && !trimmed(text.substr(end + 1, close - end - 1)).empty();
    return isExpression ? close + 1 - dollar : 0;
  }
  while (end < text.size() && isNameChar(text[end])) ++end;
  return end == dollar + 1 ? 0 : end - dollar;
}

Template::Template(std::string_view text, Compiler& compiler) {
  std::size_t literalStart = 0;
  const auto endLiteralAt = [&](std::size_t end) {
    if (end > literalStart)
      parts_.push_back({std::string(text.substr(literalStart, end - literalStart)), std::nullopt});
  };
  for (std::size_t dollar = text.find('$'); dollar != std::string_view::npos; dollar = text.find('$', dollar + 1)) {
    const std::string_view written = text.substr(dollar, referenceLength(text, dollar));
    if (written.empty()) continue;
    endLiteralAt(dollar);
    parts_.push_back({std::string(written), written[1] == '{'
                                                ? compiler.expression(written.substr(2, written.size() - 3))
                                                : compiler.variable(written.substr(1))});
    literalStart = dollar + written.size();
    dollar = literalStart - 1;
  }
  endLiteralAt(text.size());
}

std::string Template::expand(const Scope& scope, bool* rowData) const {
  Buffer out;
  for (const Part& part : parts_) {
    const Evaluated result = part.reference ? part.reference->evaluate(scope) : Evaluated();
    if (result.value.isNull()) {
      out.append(part.text);
      continue;
    }
    appendText(out, result.value, scope.zone());
    if (rowData != nullptr && result.rowData) *rowData = true;
  }
  return out.str();
}

}  // namespace scriptella
