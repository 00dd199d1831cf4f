// A program of the jexl driver: statements, loops and variables. One thread uses it, for one run at a time.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include "expr/expression.hpp"

namespace scriptella::expr {

class Program {
 public:
  enum class Role { Script, Query };
  // Takes the variables that have been assigned when the program calls `query.next()`.
  using RowHandler = std::function<void(const Columns&, std::span<const Value>)>;

  // Throws Error for bad syntax and for what needs a JVM.
  Program(std::string_view source, Role role, const HostFunctions& functions);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program();

  // Errors quote the failing expression. What `rows` throws passes unchanged.
  void run(const Scope& scope, const RowHandler& rows = {});

 private:
  struct Compiled;
  std::unique_ptr<Compiled> compiled_;
};

}  // namespace scriptella::expr
