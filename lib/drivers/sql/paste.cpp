#include "drivers/sql/paste.hpp"

#include <algorithm>

#include "value/errors.hpp"
#include "value/text.hpp"

namespace scriptella::sql {
namespace {

// Doubles each `first` and `second` in what was appended from `start` on.
void doubleInPlace(Buffer& sql, std::size_t start, char first, char second) {
  const auto isSpecial = [=](char c) { return c == first || c == second; };
  const auto extra = static_cast<std::size_t>(std::ranges::count_if(sql.view().substr(start), isSpecial));
  if (extra == 0) return;
  char* from = sql.room(extra);
  char* to = from + extra;
  sql.extendTo(to);
  while (to != from) {
    *--to = *--from;
    if (isSpecial(*from)) *--to = *from;
  }
}

bool isNumber(std::string_view text) {
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  const Token token = tokenAt(text, 0, Dialect::Sqlite, Reading::Finished);
  return token.kind == TokenKind::Number && token.text.size() == text.size();
}

bool isRunOfWords(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char c) { return isWordChar(c) || c == '.'; });
}

bool isOneQuoted(std::string_view text, Dialect dialect) {
  if (!text.starts_with('\'') && !text.starts_with('"')) return false;
  const Token token = tokenAt(text, 0, dialect, Reading::Finished);
  return !token.unclosed && token.text.size() == text.size();
}

// Whether PostgreSQL might read backslashes as escapes in a string that follows `before`.
bool mayEscape(std::string_view before) {
  before = trimmed(before);
  return !before.empty() && std::string_view("eE&'").find(before.back()) != std::string_view::npos;
}

// The value of one reference, which is row data, at the end of the SQL.
class RowData {
 public:
  RowData(Buffer& sql, std::size_t start, const Expression& reference, const Place& place, Dialect dialect)
      : sql_(sql), start_(start), reference_(reference), place_(place), dialect_(dialect) {}

  void makeSafe() {
    switch (place_.kind) {
      case Place::Kind::String:
        return doubleInPlace(sql_, start_, '\'', '\'');
      case Place::Kind::EscapeString:
        return doubleInPlace(sql_, start_, '\'', '\\');
      case Place::Kind::QuotedName:
        return escapeName();
      case Place::Kind::DollarString:
        if (closesDollarString()) refuse("would end the string " + place_.opening);
        [[fallthrough]];
      case Place::Kind::Bare:
        return requireOneToken();
    }
  }

 private:
  [[nodiscard]] std::string_view value() const { return sql_.view().substr(start_); }
  [[nodiscard]] std::string_view before() const { return sql_.view().substr(0, start_); }

  void escapeName() {
    const char quote = place_.opening.front();
    if (quote != '[') return doubleInPlace(sql_, start_, quote, quote);
    if (value().find(']') != std::string_view::npos) refuse("cannot stand between [ and ]");
  }

  // Also with the characters on either side of it.
  [[nodiscard]] bool closesDollarString() const {
    const std::string& tag = place_.opening;
    const std::size_t overlap = before().ends_with(tag) ? 0 : std::min(start_, tag.size() - 1);
    return (std::string(sql_.view().substr(start_ - overlap)) + '$').find(tag) != std::string::npos;
  }

  void requireOneToken() {
    if (isRunOfWords(value())) return;
    if (isNumber(value())) return separateSign();
    const bool hasEscapes =
        dialect_ == Dialect::PostgreSql && value().find('\\') != std::string_view::npos && mayEscape(before());
    if (!isOneQuoted(value(), dialect_) || place_.inNestedQuotes || hasEscapes) {
      refuse("is not a single name, number or quoted text, so it could change the statement");
    }
  }

  // A sign must not join the operator before it: `--` would start a comment.
  void separateSign() {
    constexpr std::string_view kJoining = "-+~!@#%^&|`?<>=*/";
    const bool isSigned = value().front() == '-' || value().front() == '+';
    if (!isSigned || start_ == 0 || kJoining.find(before().back()) == std::string_view::npos) return;
    sql_.append(' ');
    std::rotate(sql_.data() + start_, sql_.data() + sql_.size() - 1, sql_.data() + sql_.size());
  }

  [[noreturn]] void refuse(const std::string& reason) const {
    const std::string& name = reference_.text();
    const std::string braced = reference_.isName() ? name : "{" + name + "}";
    throw Error("the value " + inQuotes(value()) + " of $" + braced + " " + reason + "; bind it with ?" + braced);
  }

  Buffer& sql_;
  const std::size_t start_;
  const Expression& reference_;
  const Place& place_;
  const Dialect dialect_;
};

void pasteNull(Buffer& sql, std::string_view written, const Place& place) {
  if (place.kind == Place::Kind::QuotedName) {
    throw Error(std::string(written) + " is null, so it cannot be part of a quoted name");
  }
  if (place.isWholeLiteral && !sql.empty() && isWordChar(sql.view().back())) sql.append(' ');
  if (place.isWholeLiteral || place.kind == Place::Kind::Bare || place.kind == Place::Kind::DollarString) {
    sql.append("NULL");
  }
}

}  // namespace

bool paste(Buffer& sql, const Expression& reference, std::string_view written, const Place& place, const Syntax& syntax,
           const Scope& scope) {
  const Evaluated result = reference.substitute(scope);
  if (!result.unresolved && result.value.isNull()) {
    pasteNull(sql, written, place);
    return true;
  }
  if (place.isWholeLiteral) sql.append(place.opening);
  if (result.unresolved) {
    sql.append(written);
  } else {
    const std::size_t start = sql.size();
    appendText(sql, result.value, scope.zone());
    if (result.rowData && !syntax.pastesRaw) RowData(sql, start, reference, place, syntax.dialect).makeSafe();
  }
  if (place.isWholeLiteral) sql.append('\'');
  return !result.unresolved;
}

}  // namespace scriptella::sql
