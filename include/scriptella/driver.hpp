// Drivers and expression functions: how a host adds its own.
//
// Threads: a connection, and a function, is called only on the thread that executes the job.
// Lifetime: every reference and value that a method is given is valid until it returns (see Value::owned).
// Errors: throw Error. The executor adds the job line, the element and the row.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "scriptella/errors.hpp"
#include "scriptella/export.hpp"
#include "scriptella/value.hpp"

namespace scriptella {

class RunContext;

// A `<connection>`, with the job's properties expanded. It outlives the connection that is opened from it.
struct SCRIPTELLA_EXPORT ConnectionConfig {
  std::string id, url, user, password;                          // Empty if absent.
  std::vector<std::pair<std::string, std::string>> properties;  // In document order, each name once.
  std::string jobFolder;                                        // Absolute.
  bool dryRun = false;
  // When a job runs in several shares: "url", and the names of the properties, that depend on `partition.index`.
  std::vector<std::string> variesByShare;
  RunContext* run = nullptr;  // For the built-in drivers.

  // The property, or null.
  [[nodiscard]] const std::string* find(std::string_view name) const;
  // The property or its default. Text of the wrong kind throws an Error that names the property.
  [[nodiscard]] std::string text(std::string_view name, std::string_view otherwise = {}) const;
  [[nodiscard]] bool flag(std::string_view name, bool otherwise) const;
  [[nodiscard]] std::uint64_t count(std::string_view name, std::uint64_t otherwise) const;
  // `url` as a file path; a relative one starts at the job's folder.
  [[nodiscard]] std::string path() const;
};

// One execution of a script or query.
class SCRIPTELLA_EXPORT Call {
 public:
  // The element's content, as written.
  [[nodiscard]] virtual std::string_view text() const = 0;
  // `text` with `$name` and `${expression}` replaced.
  [[nodiscard]] virtual std::string substitute(std::string_view text) = 0;
  [[nodiscard]] virtual Value evaluate(std::string_view expression) = 0;
  // The variable, or nothing if it is undefined.
  [[nodiscard]] virtual std::optional<Value> variable(std::string_view name) = 0;
  // The innermost query's row: the record itself, or a map of the columns. Null outside a query.
  [[nodiscard]] virtual Value row() = 0;
  // The value as `$name` would write it.
  [[nodiscard]] virtual std::string textOf(const Value& value) = 0;
  // Adds to the report's counts.
  virtual void count(std::uint64_t statements, std::uint64_t affectedRows) = 0;
  // Call it during long work. It reports progress, and throws Cancelled if the job was cancelled.
  virtual void checkpoint() = 0;

 protected:
  ~Call() = default;
};

// Takes a query's rows. The nested elements have run when `emit` returns; let whatever it throws pass.
class SCRIPTELLA_EXPORT RowSink {
 public:
  // Names the columns of the rows that follow. Names match in any ASCII case, and by number from 1.
  virtual void setColumns(std::vector<std::string> names) = 0;
  virtual void emit(std::span<const Value> columns) = 0;
  // Rows that are like JSON records: each is `row`, and a map's keys are variables. Many at once go faster.
  virtual void emitRecords(std::span<const Value> records) = 0;
  void emitRecord(const Value& record) { emitRecords({&record, 1}); }

 protected:
  ~RowSink() = default;
};

// An open connection. Override what the driver supports; `script` and `query` fail by default.
// A job ends with `commit` or `rollback` (after a failed commit, both), and then `close`.
class SCRIPTELLA_EXPORT Connection {
 public:
  Connection() = default;
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  virtual ~Connection() = default;

  virtual void script(Call& call);
  virtual void query(Call& call, RowSink& rows);
  virtual void commit() {}
  virtual void rollback() {}
  virtual void close() {}
};

struct Driver {
  std::string name;  // As in `driver="..."`.
  std::function<std::unique_ptr<Connection>(const ConnectionConfig&)> open;

  std::vector<std::string> aliases{};
  // Select the driver when `driver` is absent. In lower case; a compression suffix is ignored.
  std::vector<std::string> urlPrefixes{}, urlSuffixes{};
  // Added to the type names of its errors.
  std::vector<std::string> errorTypes{};
  // Otherwise the report gives a count of zero statements as unknown.
  bool countsStatements = false;
  // The driver promises to keep nothing when ConnectionConfig::dryRun is set. Otherwise a dry run refuses it.
  bool supportsDryRun = false;
  // Commits after all the databases have.
  bool publishesFiles = false;
  // Its scripts may change any list or map that they can see, so rows are never prepared ahead of them.
  bool changesVariables = false;
  // Its elements hold programs of the expression language, not text with `${...}` in it.
  bool runsPrograms = false;
};

// A host's expression function. It may return a borrowed value only if that borrows from an argument.
using Function = std::function<Value(std::span<const Value> arguments)>;

// The drivers and functions that a job may use. It is a value: copies are independent, and share the callbacks.
class SCRIPTELLA_EXPORT Registry {
 public:
  // A registry with the built-in drivers. The default constructor makes an empty one.
  static Registry builtIn();

  // Replaces any driver of that name.
  void addDriver(Driver driver);
  // `name` is as a job calls it: `ns:f`. Throws Error for a malformed name or a built-in namespace.
  void addFunction(const std::string& name, Function function);
  // Has the connection with this id use `driver`, whatever the job says. The job need not declare it.
  void replaceConnection(const std::string& id, Driver driver);

  [[nodiscard]] const std::vector<std::shared_ptr<const Driver>>& drivers() const noexcept { return drivers_; }
  [[nodiscard]] const std::map<std::string, Function, std::less<>>& functions() const noexcept { return functions_; }
  [[nodiscard]] const std::map<std::string, std::shared_ptr<const Driver>>& replacedConnections() const noexcept {
    return replacedConnections_;
  }

 private:
  std::vector<std::shared_ptr<const Driver>> drivers_;
  std::map<std::string, Function, std::less<>> functions_;
  std::map<std::string, std::shared_ptr<const Driver>> replacedConnections_;
};

}  // namespace scriptella
