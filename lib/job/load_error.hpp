// The error of a job that does not load.
#pragma once

#include <string>
#include <utility>

#include "value/errors.hpp"

namespace scriptella {

inline Error loadError(const std::string& file, int line, std::string message) {
  Error error = typedError(std::move(message), {kLoadErrorType});
  error.diagnostic().file = file;
  error.diagnostic().line = line;
  return error;
}

// Gives what `work` returns. An Error of its that has no place yet becomes a load error at `line`.
template <typename Work>
auto atLine(const std::string& file, int line, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    if (!error.diagnostic().file.empty()) throw;
    throw loadError(file, line, error.what());
  }
}

}  // namespace scriptella
