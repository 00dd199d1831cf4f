// What the command line asks for.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "scriptella/commands.hpp"

namespace scriptella::cli {

enum class Command { Jobs, ExecuteSql, Flatten, Copy };

// The command line is rejected. The message names the option.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct CommandLine {
  Command command = Command::Jobs;
  std::vector<std::string> operands;  // Without the command's own word.

  bool help = false, version = false, check = false, writeTemplate = false;
  bool quiet = false, debug = false, noStatistics = false, dryRun = false;
  std::optional<std::uint64_t> progressNanos;
  std::string report;
  Properties properties;

  // Of the command that was chosen, with its operands.
  ExecuteSqlOptions executeSql;
  FlattenOptions flatten;
  CopyOptions copy;
  bool printJob = false;
};

// Throws UsageError. It looks at no file.
CommandLine parseCommandLine(std::span<const char* const> arguments);

}  // namespace scriptella::cli
