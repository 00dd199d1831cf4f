// Scripts on the plain path: error handlers, retries and `new-tx`.
#include <algorithm>

#include "engine/runner.hpp"
#include "value/errors.hpp"

namespace scriptella {
namespace {

bool has(const std::vector<std::string>& words, std::string_view word) {
  return std::ranges::find(words, word) != words.end();
}

bool matchesMessage(const Regex& pattern, const Diagnostic& error) {
  // Java Scriptella's message for every SQL error, which jobs written for it match.
  return pattern.isFoundIn(error.message) ||
         (has(error.types, "java.sql.SQLException") && pattern.isFoundIn("Unable to execute statement"));
}

bool matches(const Handler& handler, const Diagnostic& error) {
  const auto isType = [&](const std::string& type) {
    return handler.type.has_value() && handler.type->isFoundIn(type);
  };
  const auto isCode = [&](const std::string& code) { return has(error.codes, code); };
  return (handler.codes.empty() || std::ranges::any_of(handler.codes, isCode)) &&
         (!handler.type || std::ranges::any_of(error.types, isType)) &&
         (!handler.message || matchesMessage(*handler.message, error));
}

}  // namespace

void Runner::runScript(Node& script, const Scope& scope) {
  if (script.element.newTransaction) return runIsolated(script, scope);
  std::optional<Error> error = attempt(script, scope);
  if (error) error = handle(script, scope, *error);
  if (error) throw Error(*error);
  ++script.successes;
}

void Runner::runIsolated(Node& script, const Scope& scope) {
  CompiledConnection& connection = script.connection();
  connection.beginIsolated();
  std::optional<Error> error = attempt(script, scope);
  if (error) error = handle(script, scope, *error);
  if (!error) {
    connection.keepIsolated();
    ++script.successes;
    return;
  }
  if (error->isFatal()) throw Error(*error);
  connection.undoIsolated();
  monitor_.log(LogLevel::Warning, error->diagnostic().text());
  ++script.failures;
}

void Runner::recover(Node& script, const Scope& scope, Error error) {
  const Stopwatch::Turn turn(stopwatch_, script.workingNanos);
  ++script.failures;
  const std::optional<Error> left = handle(script, scope, located(std::move(error), script, script.body.link(), scope));
  if (left) throw Error(*left);
  --script.failures;
  ++script.successes;
}

std::optional<Error> Runner::attempt(Node& script, const Scope& scope) {
  const bool recoverable = script.element.newTransaction || !script.handlers.empty();
  try {
    script.body.runScript({script.connection(), scope, script.tally, recoverable});
    return std::nullopt;
  } catch (...) {
    return located(currentError(), script, script.body.link(), scope);
  }
}

std::optional<Error> Runner::attemptHandler(Node& script, std::size_t handler, const Scope& scope, const Error& error) {
  Body& body = script.handlers[handler];
  if (body.isBlank()) return std::nullopt;
  try {
    const Value variable = errorVariable(error.diagnostic());
    CompiledConnection& connection = &body.link() == &script.body.link() ? script.connection() : body.link().shared();
    body.runScript({connection, scope.nested(errorColumns_, &variable, 1), script.tally, true});
    return std::nullopt;
  } catch (...) {
    return located(currentError(), script, body.link(), scope);
  }
}

// Gives the error that no handler took, if there is one.
std::optional<Error> Runner::handle(Node& script, const Scope& scope, Error error) {
  const std::vector<Handler>& handlers = script.element.handlers;
  std::vector<bool> used(handlers.size());
  while (!error.isFatal()) {
    std::size_t next = 0;
    while (next < handlers.size() && (used[next] || !matches(handlers[next], error.diagnostic()))) ++next;
    if (next == handlers.size()) break;
    used[next] = true;
    monitor_.checkpoint();
    if (debugging_) monitor_.log(LogLevel::Debug, "onerror: " + error.diagnostic().text());
    std::optional<Error> later = attemptHandler(script, next, scope, error);
    if (!later && handlers[next].retry) later = attempt(script, scope);
    if (!later) return std::nullopt;
    error = *later;
  }
  return error;
}

}  // namespace scriptella
