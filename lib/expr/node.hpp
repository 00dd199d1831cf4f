// The tree that an expression or program compiles to. A node never changes once it is built, so threads share it.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "expr/expression.hpp"
#include "expr/operators.hpp"
#include "expr/scope.hpp"
#include "scriptella/errors.hpp"

namespace scriptella::expr {

class Locals;

// A flag that many threads may raise. Only the first time writes to memory.
class Latch {
 public:
  void raise() noexcept {
    if (!isRaised()) raised_.store(true, std::memory_order_relaxed);
  }
  [[nodiscard]] bool isRaised() const noexcept { return raised_.load(std::memory_order_relaxed); }

 private:
  std::atomic<bool> raised_{false};
};

// What became of a name in all the expressions of one element.
struct NameUse {
  std::string name;
  Latch wasDefined;
  Latch becameNull;  // Because it was undefined.
};

// What the expressions of one element are compiled with. It outlives them.
struct Symbols {
  NameUse& useOf(const std::string& name);
  // The number of a variable that a program may assign, or kNotLocal outside a program.
  int localNumber(const std::string& name);

  static constexpr int kNotLocal = -1;

  const HostFunctions& functions;
  bool inProgram = false;
  std::map<std::string, NameUse, std::less<>> uses{};
  std::map<std::string, int, std::less<>> locals{};
};

// The state of one evaluation.
struct Frame {
  const Scope& scope;
  bool mutates = false;      // Then a record's list or map that goes into another container is shared, not copied.
  Locals* locals = nullptr;  // Only in a program.
  NameUse* lastUndefined = nullptr;  // The latest undefined name that was read.
  bool rowData = false;
};

class Node {
 public:
  Node() = default;
  Node(const Node&) = delete;
  Node& operator=(const Node&) = delete;
  virtual ~Node() = default;

  virtual Value evaluate(Frame& frame) const = 0;
  virtual bool holds(Frame& frame) const { return isTrue(evaluate(frame)); }
  // As an operand of `+`. Sets `joins` if this is a string literal, or a `+` that joined.
  virtual Value evaluateTerm(Frame& frame, bool& /*joins*/) const { return evaluate(frame); }

  // The value of a literal, or null. A list or map is shared by every evaluation, so it must only be read.
  [[nodiscard]] virtual const Value* constant() const { return nullptr; }
  // Whether this is a variable's name, with or without dots.
  [[nodiscard]] virtual bool isName() const { return false; }

  [[nodiscard]] virtual bool isAssignable() const { return false; }
  virtual void assign(Frame& /*frame*/, const Value& /*value*/) const {}
};

using NodePtr = std::unique_ptr<const Node>;
using Nodes = std::vector<NodePtr>;

// `cause` as an expression's error that quotes `source`.
Error quoting(const Error& cause, std::string_view source);

}  // namespace scriptella::expr
