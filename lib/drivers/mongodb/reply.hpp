// Reading the server's replies, and making errors of them.
#pragma once

#include <bson/bson.h>

#include <cstdint>
#include <optional>
#include <string>

#include "scriptella/errors.hpp"

namespace scriptella::mongodb {

// The number at a dotted path such as `writeErrors.0.index`.
std::optional<std::int64_t> numberAt(const bson_t* reply, const char* path);

// Why a request failed, with the server's message and code; nothing if it did not. `error` is the library's verdict, or
// null if it saw no fault. The result is fatal if nobody knows what the request did: the connection was lost, the
// server broke off, or the write concern was not met.
std::optional<Error> failureOf(const bson_t* reply, const bson_error_t* error);

// Whether the server gives this code for a request as a whole only before it has carried out any of it.
bool isRefusal(const Error& error, bool isMixed);

}  // namespace scriptella::mongodb
