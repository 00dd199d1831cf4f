#include "drivers/postgresql/errors.hpp"

#include <algorithm>

#include "drivers/sql/sql_connection.hpp"
#include "value/ascii.hpp"

namespace scriptella::postgresql {
namespace {

constexpr std::size_t kStateLength = 5;

// The SQLSTATE in `FATAL:  28P01: text`, or nothing.
std::string_view stateIn(std::string_view line) {
  const std::size_t gap = line.find(":  ");
  if (gap == std::string_view::npos) return {};
  const std::string_view rest = line.substr(gap + 3);
  if (rest.size() <= kStateLength + 1 || rest[kStateLength] != ':') return {};
  const std::string_view code = rest.substr(0, kStateLength);
  return std::ranges::all_of(code, [](char c) { return isDigit(c) || isLetter(c); }) ? code : std::string_view();
}

}  // namespace

Error sqlError(std::string message, std::string_view sqlState) {
  Diagnostic diagnostic;
  diagnostic.message = std::move(message);
  diagnostic.types = sql::sqlErrorTypes("org.postgresql.util.PSQLException", sqlState.starts_with("23"));
  diagnostic.codes.emplace_back(sqlState);
  diagnostic.sqlState = sqlState;
  return Error(std::move(diagnostic));
}

std::string_view fieldOf(const PGresult* result, int field) noexcept {
  const char* const text = PQresultErrorField(result, field);
  return text != nullptr ? text : "";
}

std::string messageOf(const PGresult* result) {
  std::string message(fieldOf(result, PG_DIAG_SEVERITY_NONLOCALIZED));
  message.append(": ").append(fieldOf(result, PG_DIAG_MESSAGE_PRIMARY));
  const auto addLine = [&](const char* label, int field) {
    const std::string_view text = fieldOf(result, field);
    if (!text.empty()) message.append(label).append(text);
  };
  addLine("\n  Detail: ", PG_DIAG_MESSAGE_DETAIL);
  addLine("\n  Hint: ", PG_DIAG_MESSAGE_HINT);
  return message;
}

Error errorOf(const PGresult* result) {
  const std::string_view sqlState = fieldOf(result, PG_DIAG_SQLSTATE);
  if (sqlState.empty()) return connectionLost(PQresultErrorMessage(result));
  Error error = sqlError(messageOf(result), sqlState);
  if (fieldOf(result, PG_DIAG_SEVERITY_NONLOCALIZED) != "ERROR") error.markFatal();
  return error;
}

Error connectError(std::string_view verboseMessage) {
  std::string message;
  std::string_view sqlState = state::kCannotConnect;
  while (!verboseMessage.empty()) {
    const std::size_t end = std::min(verboseMessage.find('\n'), verboseMessage.size() - 1) + 1;
    std::string_view line = verboseMessage.substr(0, end);
    verboseMessage.remove_prefix(end);
    if (line.starts_with("LOCATION:")) continue;
    if (const std::string_view code = stateIn(line); !code.empty()) {
      sqlState = code;
      const auto start = static_cast<std::size_t>(code.data() - line.data());
      message.append(line.substr(0, start - 1));
      line.remove_prefix(start + kStateLength + 2);
    }
    message.append(line);
  }
  return sqlError(std::string(trimmed(message)), sqlState);
}

Error connectionLost(std::string_view cause) {
  cause = trimmed(cause);
  const std::string firstLine(cause.substr(0, cause.find('\n')));
  return sqlError("the connection to PostgreSQL was lost: " + firstLine, state::kConnectionLost).markFatal();
}

Error outcomeUnknown(std::string_view what, const Error& cause) {
  std::string message = "the result of ";
  message.append(what).append(" is unknown, so check the database before running the job again: ").append(cause.what());
  return sqlError(std::move(message), state::kOutcomeUnknown).markFatal();
}

Error nulError() { return sqlError(R"(ERROR: invalid byte sequence for encoding "UTF8": 0x00)", state::kBadCharacter); }

void refuseNul(std::string_view text) {
  if (text.find('\0') != std::string_view::npos) throw nulError();
}

}  // namespace scriptella::postgresql
