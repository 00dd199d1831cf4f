// Making errors and their messages.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "scriptella/errors.hpp"

namespace scriptella {

constexpr const char* kExpressionErrorType = "scriptella.expression.Expression$EvaluationException";
constexpr const char* kLoadErrorType = "scriptella.configuration.ConfigurationException";

Error typedError(std::string message, std::vector<std::string> types);

// Inside a `catch`: the exception as an Error. Cancelled is thrown on.
Error currentError();

// `text`, cut at a character and followed by "..." if it is longer than `mostBytes`.
std::string excerpt(std::string_view text, std::size_t mostBytes);

// Users' text for a message: 'text', cut if it is long.
std::string inQuotes(std::string_view text);

}  // namespace scriptella
