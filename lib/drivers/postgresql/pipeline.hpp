// Commands that are sent without waiting for each one's answer. The server runs them in order and skips all after the
// first that fails. Answers are read while commands are still being sent, so neither side can block the other, and
// the rows that a statement returns are dropped one by one.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "drivers/postgresql/parameters.hpp"
#include "drivers/postgresql/session.hpp"

namespace scriptella::postgresql {

// The savepoint that lets the driver undo a failed statement.
constexpr const char* kSetGuard = "SAVEPOINT scriptella_statement";
constexpr const char* kReleaseGuard = "RELEASE scriptella_statement";
// Rolling back alone would leave the savepoint, and every failure would nest one deeper.
constexpr const char* kUndoToGuard = "ROLLBACK TO scriptella_statement; RELEASE scriptella_statement";

// The session is in pipeline mode from construction until `finish`.
class Pipeline {
 public:
  struct Outcome {
    std::size_t succeeded = 0;  // Of the commands, less those added with `control`.
    std::uint64_t affectedRows = 0;
    std::optional<Error> error;
    Result description;  // From `describe`.
  };

  explicit Pipeline(Session& session);

  // One of the driver's own commands. Its failure is fatal.
  void control(const char* sql);
  // A NUL must follow `sql`.
  void execute(std::string_view sql);
  void execute(std::string_view sql, std::span<const Oid> types, const Arguments& arguments);
  void execute(const std::string& name, const Arguments& arguments);
  void prepare(const std::string& name, const std::string& sql, std::span<const Oid> types);
  void describe(const std::string& name);

  // What is known so far. Once there is an error, nothing more would run.
  [[nodiscard]] const Outcome& outcome() const noexcept { return outcome_; }
  // Waits for all answers.
  Outcome finish();

 private:
  enum class Command : std::uint8_t { Control, Statement, Description, Sync };

  void add(int wasQueued, Command command, std::size_t bytes);
  void readArrived();
  void take(Result result);

  Session& session_;
  std::vector<Command> commands_;
  std::size_t answered_ = 0;
  bool awaitsFirstResult_ = true;
  // Without memory libpq may drop an answer and stay busy for ever, and only errno tells of it.
  bool lackedMemory_ = false;
  std::size_t unsentBytes_ = 0;
  Outcome outcome_;
};

}  // namespace scriptella::postgresql
