#include "drivers/mongodb/reply.hpp"

#include <mongoc/mongoc.h>

#include <algorithm>
#include <array>

#include "value/utf8.hpp"

namespace scriptella::mongodb {
namespace {

// A host that cannot be reached, a shutdown, an election, a killed operation.
constexpr std::array kBrokenOffCodes{6, 7, 89, 91, 189, 262, 9001, 10107, 11600, 11601, 11602, 13435, 13436};

// Unauthorized, TypeMismatch, Overflow, InvalidBSON, CommandNotFound, CommandNotSupported, a missing or unknown field.
constexpr std::array<std::string_view, 8> kRefusalCodes{"13", "14", "15", "22", "59", "115", "40414", "40415"};
// BadValue, FailedToParse, InvalidLength, IllegalOperation, InvalidOptions, InvalidNamespace, BSONObjectTooLarge.
// With a mixed request, one of these can come after some of its writes.
constexpr std::array<std::string_view, 7> kUniformRefusalCodes{"2", "9", "16", "20", "72", "73", "10334"};

bool find(const bson_t* reply, const char* path, bson_iter_t& found) {
  bson_iter_t fields;
  return reply != nullptr && bson_iter_init(&fields, reply) && bson_iter_find_descendant(&fields, path, &found);
}

// A message may quote a key that was cut in the middle of a character.
std::string validText(std::string_view bytes) { return std::string(bytes.substr(0, validUtf8Prefix(bytes))); }

// The error that the fields `errmsg` and `code` under `prefix` describe.
std::optional<Error> errorAt(const bson_t* reply, const std::string& prefix) {
  bson_iter_t text;
  if (!find(reply, (prefix + "errmsg").c_str(), text) || !BSON_ITER_HOLDS_UTF8(&text)) return std::nullopt;
  Error error(validText(bson_iter_utf8(&text, nullptr)));
  if (const auto code = numberAt(reply, (prefix + "code").c_str())) {
    error.diagnostic().codes.push_back(std::to_string(*code));
    if (std::ranges::count(kBrokenOffCodes, *code) != 0) error.markFatal();
  }
  return error;
}

Error libraryError(const bson_error_t& cause) {
  Error error(validText(cause.message));
  if (cause.domain == MONGOC_ERROR_SERVER) {
    error.diagnostic().codes.push_back(std::to_string(cause.code));
    if (std::ranges::count(kBrokenOffCodes, static_cast<int>(cause.code)) != 0) error.markFatal();
  } else if (cause.domain == MONGOC_ERROR_STREAM || cause.domain == MONGOC_ERROR_SERVER_SELECTION ||
             cause.domain == MONGOC_ERROR_PROTOCOL) {
    error.diagnostic().message.insert(0, "the connection to MongoDB was lost: ");
    error.markFatal();
  }
  return error;
}

}  // namespace

std::optional<std::int64_t> numberAt(const bson_t* reply, const char* path) {
  bson_iter_t number;
  if (!find(reply, path, number) || !BSON_ITER_HOLDS_NUMBER(&number)) return std::nullopt;
  return bson_iter_as_int64(&number);
}

std::optional<Error> failureOf(const bson_t* reply, const bson_error_t* error) {
  for (const char* prefix : {"writeConcernError.", "writeConcernErrors.0."}) {
    if (std::optional<Error> unmet = errorAt(reply, prefix)) {
      unmet->diagnostic().message.insert(0, "the write concern was not met: ");
      return unmet->markFatal();
    }
  }
  if (std::optional<Error> refused = errorAt(reply, "writeErrors.0.")) return refused;
  if (numberAt(reply, "nErrors").value_or(0) > 0) {  // The reply of `bulkWrite`.
    return errorAt(reply, "cursor.firstBatch.0.")
        .value_or(Error("the server did not say which write failed").markFatal());
  }
  if (error == nullptr) return std::nullopt;
  // The library cuts a message at 503 bytes, so the reply's own is better.
  std::optional<Error> inReply = error->domain == MONGOC_ERROR_SERVER ? errorAt(reply, "") : std::nullopt;
  return inReply ? *inReply : libraryError(*error);
}

bool isRefusal(const Error& error, bool isMixed) {
  const std::vector<std::string>& codes = error.diagnostic().codes;
  if (codes.empty()) return false;
  return std::ranges::count(kRefusalCodes, codes.front()) != 0 ||
         (!isMixed && std::ranges::count(kUniformRefusalCodes, codes.front()) != 0);
}

}  // namespace scriptella::mongodb
