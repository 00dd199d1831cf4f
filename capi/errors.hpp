// Where exceptions stop: each becomes a status and, if the caller wants one, an error.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "scriptella/errors.hpp"
#include "scriptella/scriptella.h"

struct scriptella_error {
  explicit scriptella_error(scriptella::Diagnostic from);
  scriptella_error(const scriptella_error&) = delete;
  scriptella_error& operator=(const scriptella_error&) = delete;

  const scriptella::Diagnostic diagnostic;
  const std::string text;
  const std::vector<const char*> types, codes, rows;
  const scriptella_diagnostic lent;
  bool ownedByReport = false;
};

namespace scriptella::capi {

// An error that has a status of its own.
class StatusError : public Error {
 public:
  StatusError(scriptella_status status, Diagnostic diagnostic) : Error(std::move(diagnostic)), status_(status) {}
  [[nodiscard]] scriptella_status status() const noexcept { return status_; }

 private:
  scriptella_status status_;
};

[[noreturn]] void misuse(std::string message);

// `pointer`, which must not be null.
template <typename T>
T* required(T* pointer, const char* name) {
  if (pointer == nullptr) misuse(std::string("'") + name + "' is NULL");
  return pointer;
}

// Characters with a length, whose pointer may be null only if there are none.
inline std::string_view charsOf(const char* chars, std::size_t length, const char* name) {
  return length == 0 ? std::string_view("") : std::string_view(required(chars, name), length);
}

// Text that becomes part of a job's values, and so must be UTF-8.
std::string utf8Of(const char* text, const char* name);

// Fills the zeroed `known` from a caller's struct that starts with its size, and may be older or newer.
void copySized(void* known, std::size_t knownSize, const void* given);
template <typename T>
T sized(const T* given, const char* name) {
  T known{};
  copySized(&known, sizeof known, required(given, name));
  return known;
}

inline const char* nullIfEmpty(const std::string& text) noexcept { return text.empty() ? nullptr : text.c_str(); }

// Inside a `catch`.
scriptella_status currentStatus(scriptella_error** error) noexcept;

template <typename Work>
scriptella_status guarded(scriptella_error** error, Work work) noexcept {
  if (error != nullptr) *error = nullptr;
  try {
    work();
    return SCRIPTELLA_OK;
  } catch (...) {
    return currentStatus(error);
  }
}

}  // namespace scriptella::capi
