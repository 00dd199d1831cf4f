// Expressions, substitution, programs and properties.
#include "expr/program.hpp"
#include "expr/template.hpp"
#include "fuzz/fuzz.hpp"
#include "job/properties.hpp"
#include "value/text.hpp"

namespace scriptella::fuzz {
namespace {

std::string resultOf(std::string_view text, Traits& traits) {
  Variables variables;
  const Expression expression = variables.compiler.expression(text);
  traits = expression.traits();
  return textOf(expression.evaluate(variables.scope).value, variables.scope.zone());
}

void checkExpression(std::string_view text) {
  Traits traits;
  const auto result = unlessRefused([&] { return resultOf(text, traits); });
  if (!result) return;
  requireUtf8(*result);
  if (traits.readsClock) return;
  // The brackets may take it over the limit of depth.
  const auto bracketed = unlessRefused([&] { return resultOf("(" + std::string(text) + "\n)", traits); });
  if (bracketed) requireSame(*result, *bracketed, "brackets around an expression change nothing");
}

void checkSubstitution(std::string_view text) {
  Variables variables;
  unlessRefused([&] { return surveyText(text, variables.functions); });
  const auto compiled = unlessRefused([&] { return Template(text, variables.compiler); });
  if (!compiled) return;
  std::string joined;
  for (const Template::Part& part : compiled->parts()) joined += part.text;
  requireSame(text, joined, "the parts of a template make up its text");
  requireUtf8(unlessRefused([&] { return compiled->expand(variables.scope); }).value_or(""));
}

void checkProgram(std::string_view text) {
  Variables variables;
  unlessRefused([&] {
    const auto takeRow = [&](const Columns& /*names*/, std::span<const Value> values) {
      for (const Value& value : values) requireUtf8(textOf(value, variables.scope.zone()));
    };
    expr::Program(text, expr::Program::Role::Query, variables.functions).run(variables.scope, takeRow);
    return true;
  });
}

std::string escapedProperty(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (std::string_view("\\=: \t\f#!\r\n").find(c) != std::string_view::npos) escaped += '\\';
    escaped += c == '\n' ? 'n' : c == '\r' ? 'r' : c;
  }
  return escaped;
}

}  // namespace

void expressions(std::string_view input) {
  constexpr std::array kChecks{checkExpression, checkSubstitution, checkProgram};
  const auto check = kChecks[takeChoice(input, kChecks.size())];
  try {
    check(input);
  } catch (const Cancelled&) {
    return;  // Its Budget is spent.
  }
}

void properties(std::string_view input) {
  const auto list = unlessRefused([&] { return parseProperties(input); });
  if (!list) return;
  std::string written;
  for (const auto& [name, value] : *list) written += escapedProperty(name) + "=" + escapedProperty(value) + "\n";
  requireUtf8(written);
  require(parseProperties(written) == *list, "written properties read back", written);
  unlessRefused([&] {
    const HostFunctions functions;
    const JobProperties expanded(nullptr, {}, *list, functions);
    for (const auto& definition : expanded.expand(*list)) requireUtf8(definition.second);
    return true;
  });
}

}  // namespace scriptella::fuzz
