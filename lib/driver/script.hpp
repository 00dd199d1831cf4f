// Scripts of built-in drivers. A statement runs in two steps: rendering makes an effect from a row, perhaps ahead of
// time and on another thread, and CompiledConnection::apply carries it out.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "expr/scope.hpp"
#include "value/buffer.hpp"

namespace scriptella {

class CompiledConnection;
class Statement;

// Where statements render to. It holds other effects too, so only append, and keep no pointer into it.
struct Payload {
  Buffer bytes;
  // They may own their data, or borrow from the scope or the statement. No lists or maps: those may change later.
  std::vector<Value> values;
};

// What one rendering appended.
struct Effect {
  [[nodiscard]] std::string_view bytes() const noexcept { return {firstByte, byteCount}; }
  [[nodiscard]] std::span<const Value> values() const noexcept { return {firstValue, valueCount}; }

  const Statement* statement = nullptr;
  const char* firstByte = nullptr;
  const Value* firstValue = nullptr;
  std::uint32_t byteCount = 0;
  std::uint32_t valueCount = 0;
};

// An effect of that size, whose pointers are yet to be set. Throws Error if it is too large.
Effect effectOf(const Statement& statement, std::size_t byteCount, std::size_t valueCount);

class Statement {
 public:
  virtual ~Statement() = default;

  // Reads nothing that `apply` changes, and may run on several threads at once. If it throws, the statement has failed
  // and what it appended is dropped.
  virtual void render(const Scope& scope, Payload& payload) const = 0;
  // As written, for the debug log.
  [[nodiscard]] virtual std::string_view source() const = 0;
};

// An element's counts for the report. Add to them as work succeeds, so that they are true after a failure.
struct Tally {
  std::uint64_t statements = 0;
  std::uint64_t affectedRows = 0;
};

// One execution of a script or handler.
struct ScriptCall {
  CompiledConnection& connection;
  const Scope& scope;
  Tally& tally;
  bool recoverable;  // A handler or `new-tx` may let the job go on after a failure.
};

class PreparedScript {
 public:
  virtual ~PreparedScript() = default;

  // The plain path. By default it renders and applies `statements` one by one.
  virtual void run(const ScriptCall& call);

  // If there are any and `rendersAhead` is set, the engine may render and apply them in place of calling `run`.
  std::vector<std::unique_ptr<Statement>> statements;
  bool rendersAhead = true;  // Clear it if rendering reads a file.
};

}  // namespace scriptella
