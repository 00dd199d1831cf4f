// Expressions, compiled once and evaluated for each row.
//
// Threads: an expression whose traits are all false, `readsClock` aside, may be evaluated on several threads at once.
// Lifetime: a result may borrow from the scope's rows and from the expression. It never borrows from `etl.globals` or
// from a list or map that is counted by reference, since those may change while it is in use.
// Errors have the type kExpressionErrorType, quote the expression and name the cause.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "expr/scope.hpp"
#include "scriptella/value.hpp"

namespace scriptella {

using HostFunctions = std::map<std::string, std::function<Value(std::span<const Value>)>, std::less<>>;

// What evaluating may do besides reading variables.
struct Traits {
  bool mutates = false;  // Assigns, or calls a method that changes a list or map.
  bool usesGlobals = false;
  bool callsHost = false;
  bool readsClock = false;

  Traits& operator|=(const Traits& other) {
    mutates |= other.mutates;
    usesGlobals |= other.usesGlobals;
    callsHost |= other.callsHost;
    readsClock |= other.readsClock;
    return *this;
  }
};

struct Evaluated {
  Value value;
  bool unresolved = false;  // It is null, and an undefined name was read.
  bool rowData = false;     // A value of a row, `error` or `etl.globals` was read.
};

class Expression {
 public:
  [[nodiscard]] Evaluated evaluate(const Scope& scope) const;
  // The truth of the result, as `if` needs it.
  [[nodiscard]] bool holds(const Scope& scope) const;
  // As a `?` parameter: an unresolved one is null, and is noted for the compiler's `alwaysUndefined`.
  [[nodiscard]] Value bind(const Scope& scope) const;
  // As a `$` reference. Under records with optional keys it is never unresolved: `${...}` is then null and noted,
  // and `$name` is an error, unless it starts with a digit or a dot.
  [[nodiscard]] Evaluated substitute(const Scope& scope) const;

  // As written, without `$`, `?` or braces.
  [[nodiscard]] const std::string& text() const;
  // Whether it is just a variable's name: `$a.b` or `${a.b}`.
  [[nodiscard]] bool isName() const;
  [[nodiscard]] const Traits& traits() const;

  // A condition that a command computes in its own way. It has no text.
  static Expression condition(std::function<bool(const Scope&)> test, Traits traits);

 private:
  friend class Compiler;
  struct Compiled;
  std::shared_ptr<const Compiled> compiled_;
};

// Compiles the expressions of one element. It outlives them.
class Compiler {
 public:
  explicit Compiler(const HostFunctions& functions);
  Compiler(const Compiler&) = delete;
  Compiler& operator=(const Compiler&) = delete;
  ~Compiler();

  // Throws Error for bad syntax and for what needs a JVM.
  Expression expression(std::string_view text);
  // The name of `$name` or `?name`.
  Expression variable(std::string_view name);

  // The names that `bind` and `substitute` noted as undefined, and never found defined.
  [[nodiscard]] std::vector<std::string> alwaysUndefined() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// The index of the `}` that matches the `{` at `text[open]`, passing over string literals; npos if there is none.
std::size_t findClosingBrace(std::string_view text, std::size_t open) noexcept;

// The traits of every `${...}` and `?{...}` in `text`, whatever the driver. Throws Error for one that needs a JVM;
// those that do not parse are passed over, since they may not be expressions at all.
Traits surveyText(std::string_view text, const HostFunctions& functions);
// The same for a program of the jexl driver.
Traits surveyProgram(std::string_view program, const HostFunctions& functions);

// The value of `error` in a handler: it has the members of an error, and its text is `TYPE: MESSAGE`.
struct Diagnostic;
Value errorVariable(const Diagnostic& diagnostic);

}  // namespace scriptella
