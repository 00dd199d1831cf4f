#include "io/csv/writer.hpp"

#include "io/byte_scan.hpp"
#include "io/csv/parser.hpp"
#include "value/ascii.hpp"
#include "value/errors.hpp"

namespace scriptella {
namespace {

bool holds(std::string_view text, std::string_view character) {
  return !character.empty() && text.find(character) != std::string_view::npos;
}

bool startsWith(std::string_view text, std::string_view character) {
  return !character.empty() && text.starts_with(character);
}

void enclose(Buffer& out, std::size_t start, std::string_view quote) {
  const std::size_t length = out.size() - start;
  char* const text = out.room(2 * quote.size()) - length;
  std::memmove(text + quote.size(), text, length);
  for (std::size_t i = 0; i < quote.size(); ++i) text[i] = text[quote.size() + length + i] = quote[i];
  out.extendTo(text + length + 2 * quote.size());
}

}  // namespace

CsvWriter::CsvWriter(CsvDialect dialect, CsvQuoting quoting) : dialect_(std::move(dialect)), quoting_(quoting) {
  const auto assign = [&](std::string_view character, bool escaped) {
    if (!character.empty()) roles_[static_cast<unsigned char>(character[0])] |= kStructure | (escaped ? kEscaped : 0);
  };
  const bool escapesStructure = dialect_.quote.empty() && !dialect_.escape.empty();
  assign(dialect_.separator, escapesStructure);
  assign("\n", escapesStructure);
  assign("\r", escapesStructure);
  assign(dialect_.quote, true);
  assign(dialect_.escape, true);
}

unsigned CsvWriter::rolesIn(std::string_view text) const {
  unsigned roles = 0;
  for (const char byte : text) roles |= roles_[static_cast<unsigned char>(byte)];
  return roles;
}

// A byte's role is only a hint, since characters of several bytes share their first.
bool CsvWriter::holdsStructure(std::string_view text) const {
  return holds(text, dialect_.separator) || holds(text, dialect_.quote) || holds(text, dialect_.escape) ||
         holds(text, "\n") || holds(text, "\r");
}

bool CsvWriter::needsQuotes(std::string_view text, unsigned roles, Place place) const {
  if (quoting_ == CsvQuoting::All || (roles != 0 && holdsStructure(text))) return true;
  if (place == Place::Only && (trimmed(text).empty() || separatorOfSepLine(text))) return true;
  return quoting_ == CsvQuoting::WhenNeeded && (trimmed(text).size() != text.size() || text.starts_with("\uFEFF"));
}

void CsvWriter::checkUnquoted(std::string_view text, unsigned roles, Place place) const {
  const char* cause = nullptr;
  if (dialect_.escape.empty() && roles != 0 && holdsStructure(text)) {
    cause = " holds the separator or a line break";
  } else if (place == Place::Only && (roles & kEscaped) == 0 && trimmed(text).empty()) {
    cause = " is blank and the only field of its record";
  } else if (place != Place::Inner && text.ends_with('\r')) {
    cause = " ends its record with a carriage return";
  }
  if (cause != nullptr)
    throw Error("the value " + inQuotes(text) + cause + ", which needs quotes, but 'quote' is empty");
}

bool CsvWriter::isEscapedAt(std::string_view rest) const {
  if (startsWith(rest, dialect_.escape) || startsWith(rest, dialect_.quote)) return true;
  return dialect_.quote.empty() && (isLineBreak(rest.front()) || rest.starts_with(dialect_.separator));
}

// Builds the escaped text behind the plain one, and then moves it into its place.
void CsvWriter::escape(Buffer& out, std::size_t start) const {
  const std::string_view mark = dialect_.escape.empty() ? dialect_.quote : dialect_.escape;
  const std::size_t length = out.size() - start;
  char* const escaped = out.room(length * (1 + mark.size()));
  const std::string_view text(escaped - length, length);
  char* end = escaped;
  for (std::size_t i = 0; i < length; ++i) {
    if ((roles_[static_cast<unsigned char>(text[i])] & kEscaped) != 0 && isEscapedAt(text.substr(i))) {
      end += mark.copy(end, mark.size());
    }
    *end++ = text[i];
  }
  std::memmove(escaped - length, escaped, static_cast<std::size_t>(end - escaped));
  out.extendTo(end - length);
}

void CsvWriter::finishField(Buffer& out, std::size_t start, Place place) const {
  const std::string_view text = out.view().substr(start);
  const unsigned roles = rolesIn(text);
  if (dialect_.quote.empty()) checkUnquoted(text, roles, place);
  const bool quoted = !dialect_.quote.empty() && needsQuotes(text, roles, place);
  if ((roles & kEscaped) != 0) escape(out, start);
  if (quoted) enclose(out, start, dialect_.quote);
}

void CsvWriter::appendRecord(Buffer& out, std::span<const Value> fields) const {
  // Then a field without a byte that has a role is written as it is, so one pass both copies and checks it.
  const bool mayCopy = quoting_ == CsvQuoting::Minimal && fields.size() > 1 && dialect_.separator.size() == 1;
  const char separator = dialect_.separator.front();
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const std::string_view text = fields[i].chars();
    char* next = out.room(text.size() + 1);
    unsigned roles = 0;
    for (const char byte : text) roles |= roles_[static_cast<unsigned char>(*next++ = byte)];
    const bool isLast = i + 1 == fields.size();
    if (mayCopy && roles == 0) {
      *next = separator;
      out.extendTo(isLast ? next : next + 1);
      continue;
    }
    appendField(out, text, placeOf(i, fields.size()));
    if (!isLast) appendSeparator(out);
  }
}

}  // namespace scriptella
