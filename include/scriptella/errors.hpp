// The one error type, and what it says. Both are plain values: copy them and pass them between threads freely.
#pragma once

#include <exception>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "scriptella/export.hpp"

namespace scriptella {

// Everything known about a failure. Each layer fills in the part that it knows. It may quote data, though never a
// connection's password, so it is not part of a report's JSON.
struct SCRIPTELLA_EXPORT Diagnostic {
  std::string message;             // The cause: `error.message` in a handler.
  std::vector<std::string> types;  // The names that `<onerror type>` matches. The first is `error.type`.
  std::vector<std::string> codes;  // What `<onerror codes>` matches.
  std::optional<std::string> sqlState;
  std::optional<int> vendorCode;
  std::string statement;        // The statement that failed, with `?` for each parameter.
  std::string statementOrigin;  // Its `FILE:LINE`, if it came from a file other than the job.

  std::string file;  // The job file.
  int line = 0;      // Of the element's start tag, or 0.
  std::string element;
  std::vector<std::string> rows;  // The current row of each enclosing query, outermost first.
  std::string subJob;             // If a sub-job failed, where in it.

  // All of it for people: `load.etl.xml:12: /etl/query[1]/script[1]: row 700: CAUSE (CODE)`, then the statement.
  [[nodiscard]] std::string text() const;
};

// What drivers and functions throw. Any other std::exception from a host becomes one, with its `what()`.
class SCRIPTELLA_EXPORT Error : public std::exception {
 public:
  explicit Error(std::string message);
  explicit Error(Diagnostic diagnostic);

  [[nodiscard]] const char* what() const noexcept override { return diagnostic_->message.c_str(); }
  [[nodiscard]] const Diagnostic& diagnostic() const noexcept { return *diagnostic_; }
  // Copies of an Error share the diagnostic.
  [[nodiscard]] Diagnostic& diagnostic() noexcept { return *diagnostic_; }

  // A fatal error fails the job whatever `onerror` and `new-tx` say: a lost transaction, a failed write to a file.
  Error& markFatal() noexcept {
    fatal_ = true;
    return *this;
  }
  [[nodiscard]] bool isFatal() const noexcept { return fatal_; }

 private:
  std::shared_ptr<Diagnostic> diagnostic_;
  bool fatal_ = false;
};

// Unwinds a job that was cancelled. A driver lets it pass.
class SCRIPTELLA_EXPORT Cancelled : public std::exception {
 public:
  [[nodiscard]] const char* what() const noexcept override { return "the job was cancelled"; }
};

}  // namespace scriptella
