// The server's errors, and libpq's, as errors of a job.
#pragma once

#include <libpq-fe.h>

#include <string>
#include <string_view>

#include "scriptella/errors.hpp"

namespace scriptella::postgresql {

// The SQLSTATEs that the driver raises or acts on.
namespace state {
constexpr std::string_view kNoData = "02000";
constexpr std::string_view kCannotConnect = "08001";
constexpr std::string_view kConnectionLost = "08006";
constexpr std::string_view kOutcomeUnknown = "08007";
constexpr std::string_view kNotSupported = "0A000";
constexpr std::string_view kBadCharacter = "22021";
constexpr std::string_view kUniqueViolation = "23505";
constexpr std::string_view kInsideTransaction = "25001";
constexpr std::string_view kTransactionFailed = "25P02";
constexpr std::string_view kCannotEndTransaction = "2D000";
constexpr std::string_view kSyntaxError = "42601";
constexpr std::string_view kTypeMismatch = "42804";
constexpr std::string_view kTypeInconsistent = "42P08";
constexpr std::string_view kTypeUndecided = "42P18";
constexpr std::string_view kTooManyArguments = "54023";
constexpr std::string_view kStatementCancelled = "57014";
}  // namespace state

Error sqlError(std::string message, std::string_view sqlState);
inline bool hasState(const Error& error, std::string_view sqlState) { return error.diagnostic().sqlState == sqlState; }

// One of the PG_DIAG fields of an error or notice, or nothing.
std::string_view fieldOf(const PGresult* result, int field) noexcept;
// `ERROR: text`, then any `Detail:` and `Hint:` on further lines.
std::string messageOf(const PGresult* result);
// The error of a failed statement. It is fatal if the session has ended with it.
Error errorOf(const PGresult* result);

// From libpq's account of a failed attempt to connect, written at its verbose level.
Error connectError(std::string_view verboseMessage);
Error connectionLost(std::string_view cause);
// Says that `what` may or may not have taken effect, since `cause` ended the session.
Error outcomeUnknown(std::string_view what, const Error& cause);

// PostgreSQL's text cannot hold U+0000, and libpq would cut it there.
Error nulError();
void refuseNul(std::string_view text);

}  // namespace scriptella::postgresql
