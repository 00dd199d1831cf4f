// Jobs that nobody has to write. Each function checks its options and returns an executor, so reports, progress, dry
// runs and cancellation work as for any job. Relative paths start at the working directory of the call.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "scriptella/errors.hpp"
#include "scriptella/executor.hpp"
#include "scriptella/export.hpp"

namespace scriptella {

// Why a command has no job to run. Its message names options as the command line spells them.
class SCRIPTELLA_EXPORT CommandError : public Error {
 public:
  enum class Reason { BadOptions, MissingInput };

  CommandError(Reason reason, std::string message) : Error(std::move(message)), reason_(reason) {}
  [[nodiscard]] Reason reason() const noexcept { return reason_; }

 private:
  Reason reason_;
};

// `scriptella copy` (docs/copy.md). Empty text means that the option is not given.
struct CopyOptions {
  std::string source, target;  // A path, a URL, or `-`.
  std::string from, to;        // The format of `-`: json, jsonl, csv or tsv.
  std::string table;
  std::string query;
  // What to do with a table that exists; at most one of the three.
  bool append = false;
  bool replace = false;
  std::vector<std::string> key;
  bool flatten = false;
  Properties in, out;  // Connection properties of the source and the target.
  // If set, a run hands it the job's XML and copies nothing.
  std::function<void(std::string_view xml)> printJob;
};

// Throws CommandError.
SCRIPTELLA_EXPORT EtlExecutor copyJob(CopyOptions options, Properties properties = {});
// The XML of that job, for which it reads the whole source. Throws CommandError or EtlExecutorException.
SCRIPTELLA_EXPORT std::string copyJobText(CopyOptions options, Properties properties = {});

// `scriptella flatten` (docs/flatten.md).
struct FlattenOptions {
  std::string input;   // A path, a pattern, or `-`.
  std::string output;  // Empty for standard output.
  std::string path;
  std::string format;  // json or jsonl; by default from the name.
  std::string delimiter = ",";
  std::string separator = ".";
  std::optional<std::uint64_t> maxFields;
};

// Throws CommandError.
SCRIPTELLA_EXPORT EtlExecutor flattenJob(FlattenOptions options, Properties properties = {});

// `scriptella execute-sql` (docs/cli.md).
struct ExecuteSqlOptions {
  std::string file;
  std::string url, user, password, driver;  // As the attributes of a connection, and expanded like them.
  bool substitution = true;
};

// Throws CommandError.
SCRIPTELLA_EXPORT EtlExecutor executeSqlJob(ExecuteSqlOptions options, Properties properties = {});

}  // namespace scriptella
