#include "driver/lines/output_template.hpp"

#include "expr/template.hpp"
#include "value/text.hpp"

namespace scriptella {

OutputTemplate::OutputTemplate(std::string_view text, Compiler& compiler, const Formats& formats) {
  const Template compiled(text, compiler);
  for (const Template::Part& part : compiled.parts()) {
    if (!part.reference) {
      ending_ += part.text;
      continue;
    }
    const bool isName = part.reference->isName();
    const Format& format = isName ? formats.of(part.reference->text()) : formats.defaults();
    references_.push_back({std::exchange(ending_, {}), part.text, *part.reference,
                           isName && !format.writesPlainly() ? &format : nullptr, &format.nullString});
  }
  isOneReference_ = compiled.parts().size() == 1 && !isConstant();
}

Kind OutputTemplate::append(Buffer& out, const Scope& scope) const {
  if (isOneReference_) return appendValue(out, references_.front(), scope);
  for (const Reference& reference : references_) {
    out.append(reference.before);
    appendValue(out, reference, scope);
  }
  out.append(ending_);
  return Kind::Text;
}

Kind OutputTemplate::appendValue(Buffer& out, const Reference& reference, const Scope& scope) {
  const Evaluated result = reference.expression.substitute(scope);
  const Value& value = result.value;
  const std::optional<std::string>& nullString = *reference.nullString;
  if (result.unresolved && !nullString) {
    out.append(reference.written);
    return Kind::Text;
  }
  if (reference.format != nullptr) {
    try {
      reference.format->append(out, value, scope.zone());
    } catch (const Error& error) {
      throw Error("cannot write " + reference.written + ": " + error.what());
    }
  } else if (value.isText()) {
    out.append(value.chars());
  } else if (!value.isNull()) {
    appendText(out, value, scope.zone());
  } else if (nullString) {
    out.append(*nullString);
  }
  return value.isNull() && nullString ? Kind::Text : value.kind();
}

}  // namespace scriptella
