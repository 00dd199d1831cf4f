#include "drivers/csv/template_fields.hpp"

#include <algorithm>

#include "expr/template.hpp"
#include "value/ascii.hpp"
#include "value/errors.hpp"

namespace scriptella {
namespace {

std::size_t afterBlanks(std::string_view line, std::size_t at) {
  return std::min(line.find_first_not_of(" \t", at), line.size());
}

// Both leave `at` on the next comma, or at the end.
std::string plainField(std::string_view line, std::size_t& at) {
  const std::size_t start = at;
  while (at < line.size() && line[at] != ',') {
    at += line[at] == '$' ? std::max<std::size_t>(referenceLength(line, at), 1) : 1;
  }
  return std::string(line.substr(start, at - start));
}

std::string quotedField(std::string_view line, std::size_t& at) {
  std::string field;
  for (;;) {
    const std::size_t close = line.find('"', at + 1);
    if (close == std::string_view::npos) throw Error("a quote never closes in the line " + inQuotes(trimmed(line)));
    field += line.substr(at + 1, close - at - 1);
    at = close + 1;
    if (at == line.size() || line[at] != '"') break;
    field += '"';
  }
  at = afterBlanks(line, at);
  if (at < line.size() && line[at] != ',') {
    throw Error("text follows a closing quote in the line " + inQuotes(trimmed(line)) +
                "; double the quotes inside a quoted field, and separate fields with commas");
  }
  return field;
}

}  // namespace

std::vector<std::string> templateFieldsOf(std::string_view line, bool trim) {
  std::vector<std::string> fields;
  for (std::size_t at = 0; at <= line.size(); ++at) {
    const bool quoted = line.substr(afterBlanks(line, at)).starts_with('"');
    if (quoted) at = afterBlanks(line, at);
    const std::string field = quoted ? quotedField(line, at) : plainField(line, at);
    fields.emplace_back(trim ? trimmed(field) : field);
  }
  return fields;
}

}  // namespace scriptella
