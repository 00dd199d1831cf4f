// The operations of a script or query, checked and compiled. Each renders as a Request.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "driver/script.hpp"
#include "drivers/mongodb/argument.hpp"
#include "drivers/mongodb/request.hpp"

namespace scriptella::mongodb {

class Operation : public Statement {
 public:
  // What an operation can do besides giving rows.
  enum class Reach : std::uint8_t {
    Reads,
    MayWrite,    // A command, or a pipeline with `$out` or `$merge`.
    OnlyWrites,  // It gives no rows.
  };

  // What every operation has.
  struct Heading {
    std::string_view name;
    Setting collection;  // Null for a command.
    Decimals decimals;
  };

  void render(const Scope& scope, Payload& payload) const final;
  [[nodiscard]] std::string_view source() const final { return source_; }
  [[nodiscard]] std::string_view name() const noexcept { return heading_.name; }
  [[nodiscard]] Reach reach() const noexcept { return reach_; }

 protected:
  Operation(Heading heading, Reach reach);

 private:
  // Writes the documents of the request, and says what it does with them.
  virtual Action writeDocuments(BsonWriter& writer, const Scope& scope) const = 0;

  const Heading heading_;
  const Reach reach_;
  std::string source_;
};

// Throws Error for any fault that shows without running them.
std::vector<std::unique_ptr<Operation>> compileOperations(std::string_view text, Compiler& compiler, Decimals decimals);

}  // namespace scriptella::mongodb
